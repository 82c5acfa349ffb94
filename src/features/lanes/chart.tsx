import { useEffect, useEffectEvent, useRef, type KeyboardEvent, type ReactElement } from 'react';
import type { LaneWindow } from '../../core/engine/overviews/lanes';
import type { TimeRange } from '../../core/engine/overviews/time-range';
import { isUnfinished } from '../../core/model/operations/states';
import { useScratch } from '../../state/drafts/drafts';
import { engine } from '../../state/engine/client';
import { useLanes, useSelectedPlace } from '../../state/engine/overview-queries';
import { revealRow, useView } from '../../state/view';
import { placesFor } from '../../ui/keyboard/conventions';
import { useListWindow } from '../../ui/layout/use-list-window';
import { useSize } from '../../ui/layout/use-size';
import { Controls, filterTo, zoomTo } from './controls';
import { Lane, LANE_HEIGHT, laneId } from './lane';
import styles from './lanes.module.css';
import { Ruler } from './ruler';
import { panned, timeAxis, withRoomAfter } from './time-axis';
import { useGestures } from './use-gestures';

const TICK_PIXELS = 3;
const FIRST_RANGE = { from: 0, to: 1000 };

/** Only lanes that have ended ask for room, so the axis still grows in steps under running work. */
function readableRange({ range, lanes }: LaneWindow, width: number): TimeRange {
  const ended = lanes.filter(({ state, until }) => !isUnfinished(state) && until <= range.to);
  return withRoomAfter(range, Math.max(range.from, ...ended.map(({ until }) => until)), width);
}

export function Chart(): ReactElement {
  const surface = useRef<HTMLElement>(null);
  const plot = useRef<HTMLDivElement>(null);
  const scroller = useRef<HTMLDivElement>(null);
  const { width } = useSize(plot);

  // Once the user has zoomed or panned, nothing moves by itself.
  const [held, hold] = useScratch<TimeRange | undefined>('lanes range', undefined);
  const list = useListWindow(scroller, { itemHeight: LANE_HEIGHT, followsEnd: !held });
  const { isFollowing } = list;
  const window = useLanes({
    offset: isFollowing ? 'tail' : list.offset,
    limit: list.limit,
    range: held,
    columns: Math.ceil(width / TICK_PIXELS) || 1,
  });
  const { total = 0, offset = 0, lanes = [] } = window ?? {};
  const range = held ?? (window ? readableRange(window, width) : FIRST_RANGE);
  const axis = timeAxis(range, width);
  const { dragged, handlers } = useGestures({ surface, plot, range, onMove: hold, onPick: filterTo });
  list.setTotal(total);

  const place = useSelectedPlace();
  const selected = place?.operation;
  const revealed = useView((view) => view.revealed);
  const isReady = total > 0;
  const showSelection = useEffectEvent(() => {
    if (!place || !isReady || place.row !== useView.getState().selectedRow) return;
    if (selected) list.reveal(selected.index);
    if (held && (place.at < held.from || place.at > held.to))
      hold(panned(held, place.at - (held.from + held.to) / 2));
  });
  useEffect(() => showSelection(), [place, revealed, isReady]);

  function follow(): void {
    hold(undefined);
    list.toEnd();
  }

  async function step(places: number): Promise<void> {
    const row = useView.getState().selectedRow;
    // Asked afresh, since keys can repeat faster than the selection is painted.
    const index = row === undefined ? undefined : (await engine.placeOf(row))?.operation?.index;
    const next = await engine.laneStep(
      index ?? (places < 0 ? list.first + list.count : list.first - 1),
      places,
    );
    if (next !== undefined) revealRow(next);
  }

  function onKeyDown(event: KeyboardEvent): void {
    const places = placesFor(event.key, list.count);
    if (places !== undefined) void step(places);
    else if (event.key === 'Enter') void zoomTo(hold, width);
    else return;
    event.preventDefault();
  }

  return (
    <section ref={surface} aria-label="Lanes" tabIndex={-1} className={styles.lanes} {...handlers}>
      <Controls
        range={range}
        width={width}
        pivot={place?.at}
        isFollowing={isFollowing}
        onMove={hold}
        onFollow={follow}
      />
      <Ruler plot={plot} axis={axis} dragged={dragged} cursor={place?.at} />
      <div
        ref={scroller}
        role="listbox"
        aria-label="Operations"
        aria-activedescendant={
          lanes.some(({ id }) => id === selected?.id) ? laneId(selected!.index) : undefined
        }
        tabIndex={0}
        className={styles.scroller}
        onScroll={list.onScroll}
        onKeyDown={onKeyDown}
        onDoubleClick={() => void zoomTo(hold, width)}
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
