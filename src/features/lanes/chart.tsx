import { ArrowRightToLine, ListFilter, ZoomIn, ZoomOut } from 'lucide-react';
import { useEffect, useEffectEvent, useRef, type KeyboardEvent, type ReactElement, type Ref } from 'react';
import type { RowPlace } from '../../core/engine/operations';
import type { LaneQuery, LaneWindow } from '../../core/engine/overviews/lanes';
import type { TimeRange } from '../../core/engine/overviews/time-range';
import { isUnfinished } from '../../core/model/operations/states';
import { duration } from '../../core/model/phrases';
import { useScratch } from '../../state/drafts/drafts';
import { engine } from '../../state/engine/client';
import { useEngine, useSelectedPlace } from '../../state/engine/queries';
import { LIVE } from '../../state/engine/query-client';
import { revealRow, useView } from '../../state/view';
import { CommandButton } from '../../ui/commands/command-button';
import { useCommandHandlers, type CommandSource } from '../../ui/commands/registry';
import { stepsFor } from '../../ui/keyboard/conventions';
import { useListWindow } from '../../ui/layout/use-list-window';
import { useSize } from '../../ui/layout/use-size';
import { Lane, LANE_HEIGHT, laneId } from './lane';
import styles from './lanes.module.css';
import { marksOf, panned, timeAxis, withRoomAfter, zoomed, type TimeAxis } from './time-axis';
import { rangeIn, withRange } from './time-term';
import { useGestures } from './use-gestures';

const TICK_PIXELS = 3;
const FIRST_RANGE = { from: 0, to: 1000 };

/**
 * Leaves room for the outcome label after each lane that has ended. Running lanes are ignored, so the axis still
 * grows in steps.
 */
function readableRange({ range, lanes }: LaneWindow, width: number): TimeRange {
  const ended = lanes.filter(({ state, until }) => !isUnfinished(state) && until <= range.to);
  return withRoomAfter(range, Math.max(range.from, ...ended.map(({ until }) => until)), width);
}

function filterTo(range: TimeRange | undefined): void {
  useView.setState(({ filter }) => ({ filter: withRange(filter, range) }));
}

/** The engine is asked each time, since keys can repeat faster than the selection is painted. */
async function selectedOperation(): Promise<RowPlace['operation']> {
  const row = useView.getState().selectedRow;
  return row === undefined ? undefined : (await engine.placeOf(row))?.operation;
}

/** The Lanes tab: one bar for each operation, on a time axis that can be zoomed and panned. */
export function Chart(): ReactElement {
  const surface = useRef<HTMLElement>(null);
  const plot = useRef<HTMLDivElement>(null);
  const scroller = useRef<HTMLDivElement>(null);
  const { width } = useSize(plot);

  // Once the user has zoomed or panned, nothing moves by itself.
  const [fixedRange, fixRange] = useScratch<TimeRange | undefined>('lanes range', undefined);
  const list = useListWindow(scroller, { itemHeight: LANE_HEIGHT, followsEnd: !fixedRange });
  const { isFollowing } = list;
  const query: LaneQuery = {
    offset: isFollowing ? 'tail' : list.offset,
    limit: list.limit,
    range: fixedRange,
    columns: Math.ceil(width / TICK_PIXELS) || 1,
  };
  const window = useEngine(
    [LIVE, 'lanes', query],
    () => engine.lanes(query),
    ({ isMoving }) => isMoving,
  );
  const { total = 0, offset = 0, lanes = [] } = window ?? {};
  const range = fixedRange ?? (window ? readableRange(window, width) : FIRST_RANGE);
  const axis = timeAxis(range, width);
  const { dragged, handlers } = useGestures({ surface, plot, range, onMove: fixRange, onPick: filterTo });
  list.setTotal(total);

  const place = useSelectedPlace();
  const selected = place?.operation;
  const revealed = useView((view) => view.revealed);
  const isReady = total > 0;
  const showSelection = useEffectEvent(() => {
    if (!place || !isReady || place.row !== useView.getState().selectedRow) return;
    if (selected) void engine.laneOf(selected.id).then((index) => index !== undefined && list.reveal(index));
    if (fixedRange && (place.at < fixedRange.from || place.at > fixedRange.to))
      fixRange(panned(fixedRange, place.at - (fixedRange.from + fixedRange.to) / 2));
  });
  useEffect(() => showSelection(), [place, revealed, isReady]);

  function follow(source: CommandSource): void {
    // The button is a toggle, while the key always returns to the latest lanes.
    if (source === 'button' && isFollowing) return fixRange(range);
    fixRange(undefined);
    list.toEnd();
  }

  async function zoomToSelection(): Promise<void> {
    const operation = await selectedOperation();
    if (!operation) return;
    const span = Math.max(operation.until - operation.from, 1);
    const end = operation.from + span;
    fixRange(withRoomAfter({ from: Math.max(operation.from - span * 0.05, 0), to: end }, end, width));
  }

  // A zoom keeps the selected row's time in place, if that is in view.
  const pivot =
    place && range.from <= place.at && place.at <= range.to ? place.at : (range.from + range.to) / 2;
  const panStep = (range.to - range.from) / 4;
  const hasRange = useView(({ filter }) => rangeIn(filter) !== undefined);
  useCommandHandlers({
    'lanes.zoomIn': { run: () => fixRange(zoomed(range, 1 / 2, pivot)) },
    'lanes.zoomOut': { run: () => fixRange(zoomed(range, 2, pivot)) },
    'lanes.panLeft': { run: () => fixRange(panned(range, -panStep)) },
    'lanes.panRight': { run: () => fixRange(panned(range, panStep)) },
    'lanes.follow': { run: follow },
    'lanes.zoomToSelection': { isDisabled: !place, run: zoomToSelection },
    'lanes.filterToView': { run: () => filterTo(range) },
    'lanes.clearRange': { isDisabled: !hasRange, run: () => filterTo(undefined) },
  });

  async function step(steps: number): Promise<void> {
    const operation = await selectedOperation();
    const index = operation && (await engine.laneOf(operation.id));
    const next = await engine.laneStep(
      index ?? (steps < 0 ? list.first + list.count : list.first - 1),
      steps,
    );
    if (next !== undefined) revealRow(next);
  }

  function onKeyDown(event: KeyboardEvent): void {
    const steps = stepsFor(event.key, list.count);
    if (steps !== undefined) void step(steps);
    else if (event.key === 'Enter') void zoomToSelection();
    else return;
    event.preventDefault();
  }

  return (
    <section
      ref={surface}
      aria-label="Lanes"
      tabIndex={-1}
      data-nested={window?.hasNesting || undefined}
      className={styles.lanes}
      {...handlers}
    >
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
      <Ruler plot={plot} axis={axis} dragged={dragged} cursor={place?.at} />
      <div
        ref={scroller}
        role="listbox"
        aria-label="Operations"
        aria-activedescendant={lanes.some(({ id }) => id === selected?.id) ? laneId(selected!.id) : undefined}
        tabIndex={0}
        className="list-scroller"
        onScroll={list.onScroll}
        onKeyDown={onKeyDown}
        onDoubleClick={() => void zoomToSelection()}
      >
        <div role="presentation" style={list.styleFrom(offset)}>
          {lanes.map((lane, index) => (
            <Lane
              key={lane.id}
              lane={lane}
              axis={axis}
              index={offset + index}
              total={total}
              isSelected={lane.id === selected?.id}
            />
          ))}
        </div>
      </div>
    </section>
  );
}

interface RulerProps {
  plot: Ref<HTMLDivElement>;
  axis: TimeAxis;
  dragged: TimeRange | undefined;
  /** The time of the selected row. */
  cursor: number | undefined;
}

/** Draws what spans all lanes: the time marks, the filter's range and the selected row's time. */
function Ruler({ plot, axis, dragged, cursor }: RulerProps): ReactElement {
  const filter = useView((view) => view.filter);
  const band = dragged ?? rangeIn(filter);
  const { place, width } = axis;
  return (
    <div aria-hidden className={styles.ruler}>
      <div ref={plot} data-from={axis.from} data-to={axis.to} className={styles.plot}>
        {marksOf(axis).map(({ at, label }) => (
          <span key={label} className={styles.mark} style={{ left: place(at) }}>
            {width - place(at) > label.length * 6.5 && label}
          </span>
        ))}
        {band && (
          <div
            className={styles.band}
            style={{ left: place(band.from), width: place(band.to) - place(band.from) }}
          >
            {dragged && <span>{duration(dragged.to - dragged.from)}</span>}
          </div>
        )}
        {cursor !== undefined && <div className={styles.cursor} style={{ left: place(cursor) }} />}
      </div>
    </div>
  );
}
