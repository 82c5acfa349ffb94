import { ArrowRightToLine, ListFilter, ZoomIn, ZoomOut } from 'lucide-react';
import type { ReactElement } from 'react';
import type { TimeRange } from '../../core/engine/overviews/time-range';
import { useActions } from '../../state/actions';
import { engine } from '../../state/engine/client';
import { useView } from '../../state/view';
import { Button } from '../../ui/controls/button';
import styles from './lanes.module.css';
import { panned, withRoomAfter, zoomed } from './time-axis';
import { rangeIn, withRange } from './time-term';

export function filterTo(range: TimeRange | undefined): void {
  useView.setState(({ filter }) => ({ filter: withRange(filter, range) }));
}

/** To the selected operation, with room for the word of its last state. */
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

  useActions('Lanes', [
    { title: 'Zoom in', keys: '+', run: zoom(1 / 2) },
    { title: 'Zoom out', keys: '-', run: zoom(2) },
    { title: 'Pan to earlier', keys: '[', run: pan(-1 / 4) },
    { title: 'Pan to later', keys: ']', run: pan(1 / 4) },
    { title: 'Fit the lanes and follow the live edge', keys: '0', run: onFollow },
    {
      title: 'Zoom to the selected operation',
      keys: 'z',
      isDisabled: pivot === undefined,
      run: () => zoomTo(onMove, width),
    },
    { title: 'Filter to the time in view', run: () => filterTo(range) },
    { title: 'Clear the time range', isDisabled: !hasRange, run: () => filterTo(undefined) },
  ]);

  return (
    <div className={styles.controls}>
      <Button variant="quiet" aria-label="Zoom out" data-repeatable title="Zoom out (-)" onClick={zoom(2)}>
        <ZoomOut size={14} />
      </Button>
      <Button
        variant="quiet"
        aria-label="Zoom in"
        data-repeatable
        title="Zoom in (+), or Ctrl and the wheel. Shift and a drag pans."
        onClick={zoom(1 / 2)}
      >
        <ZoomIn size={14} />
      </Button>
      <Button
        variant="quiet"
        aria-label="Time range"
        aria-pressed={hasRange}
        title={hasRange ? 'Clear the time range' : 'Filter to the time in view, or drag over a range'}
        onClick={() => filterTo(hasRange ? undefined : range)}
      >
        <ListFilter size={14} />
      </Button>
      <Button
        variant="quiet"
        aria-pressed={isFollowing}
        title="Fit the latest lanes, and keep up with them (0)"
        onClick={isFollowing ? () => onMove(range) : onFollow}
      >
        <ArrowRightToLine size={13} />
        Live
      </Button>
    </div>
  );
}
