import { ArrowRightToLine, ListFilter, ZoomIn, ZoomOut } from 'lucide-react';
import type { ReactElement } from 'react';
import type { TimeRange } from '../../core/engine/overviews/time-range';
import { engine } from '../../state/engine/client';
import { useView } from '../../state/view';
import { CommandButton } from '../../ui/commands/command-button';
import { useCommandHandlers } from '../../ui/commands/registry';
import styles from './lanes.module.css';
import { panned, withRoomAfter, zoomed } from './time-axis';
import { rangeIn, withRange } from './time-term';

export function filterTo(range: TimeRange | undefined): void {
  useView.setState(({ filter }) => ({ filter: withRange(filter, range) }));
}

/** Zooms to the selected operation, with room for its outcome label. */
export async function zoomTo(onMove: (range: TimeRange) => void, width: number): Promise<void> {
  const row = useView.getState().selectedRow;
  const operation = row === undefined ? undefined : (await engine.placeOf(row))?.operation;
  if (!operation) return;
  const span = Math.max(operation.until - operation.from, 1);
  const end = operation.from + span;
  onMove(withRoomAfter({ from: Math.max(operation.from - span * 0.05, 0), to: end }, end, width));
}

interface ControlsProps {
  range: TimeRange;
  width: number;
  /** The time of the selected row, which a zoom keeps in place. */
  pivot: number | undefined;
  isFollowing: boolean;
  onMove: (range: TimeRange) => void;
  onFollow: () => void;
}

export function Controls({
  range,
  width,
  pivot,
  isFollowing,
  onMove,
  onFollow,
}: ControlsProps): ReactElement {
  const { from, to } = range;
  const hasRange = useView(({ filter }) => rangeIn(filter) !== undefined);
  const centre = pivot !== undefined && from <= pivot && pivot <= to ? pivot : (from + to) / 2;
  const zoom = (factor: number) => () => onMove(zoomed(range, factor, centre));
  const pan = (share: number) => () => onMove(panned(range, (to - from) * share));

  useCommandHandlers({
    'lanes.zoomIn': { run: zoom(1 / 2) },
    'lanes.zoomOut': { run: zoom(2) },
    'lanes.panLeft': { run: pan(-1 / 4) },
    'lanes.panRight': { run: pan(1 / 4) },
    // The button is a toggle, while the key always returns to the latest lanes.
    'lanes.follow': { run: (source) => (source === 'button' && isFollowing ? onMove(range) : onFollow()) },
    'lanes.zoomToSelection': { isDisabled: pivot === undefined, run: () => zoomTo(onMove, width) },
    'lanes.filterToView': { run: () => filterTo(range) },
    'lanes.clearRange': { isDisabled: !hasRange, run: () => filterTo(undefined) },
  });

  return (
    <div className={styles.controls}>
      <CommandButton command="lanes.zoomOut" icon={ZoomOut} variant="quiet" data-repeatable />
      <CommandButton
        command="lanes.zoomIn"
        icon={ZoomIn}
        variant="quiet"
        data-repeatable
        title="Zoom in (+, or Ctrl+wheel). Shift+drag pans."
      />
      <CommandButton
        command={hasRange ? 'lanes.clearRange' : 'lanes.filterToView'}
        icon={ListFilter}
        variant="quiet"
        aria-label="Time range"
        aria-pressed={hasRange}
        title={hasRange ? 'Clear the time range' : 'Filter to the time in view, or drag over a range'}
      />
      <CommandButton command="lanes.follow" variant="quiet" aria-pressed={isFollowing}>
        <ArrowRightToLine size={13} />
        Live
      </CommandButton>
    </div>
  );
}
