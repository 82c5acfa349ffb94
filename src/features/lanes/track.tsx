import { ChevronLeft, ChevronRight } from 'lucide-react';
import type { ReactElement } from 'react';
import type { LaneView } from '../../core/engine/overviews/lanes';
import { isUnfinished } from '../../core/model/operations/states';
import { duration, joined } from '../../core/model/phrases';
import { toneOf } from '../../ui/format/tone';
import styles from './lane.module.css';
import type { TimeAxis } from './time-axis';

/** Estimates a label's width with its padding. A label is shown whole or not at all. */
const widthOf = (word: string): number => word.length * 6 + 12;

/** An operation along the axis: its states, its events, and what the user did. */
export function Track({ lane, axis }: { lane: LaneView; axis: TimeAxis }): ReactElement {
  const { trail, from, until, ticks } = lane;
  const { place, width } = axis;
  const starts = [0, width, place(until), ...[...trail, ...lane.actions].map(({ at }) => place(at))];
  // An action's label goes after its mark, or before it if a new state begins there.
  const actions = lane.actions.map((action) => {
    const x = place(action.at);
    const needed = widthOf(action.kind);
    const isClear = (left: number, right: number): boolean =>
      !starts.some((start) => left < start && start < right);
    const isAlone = !trail.some(({ at }) => at >= action.at && place(at) < x + 1);
    const isLast = !lane.actions.some(({ at }) => at > action.at && place(at) < x + 2 * needed);
    const side =
      isAlone && isLast && isClear(x, x + needed)
        ? 'after'
        : isClear(x - needed, x - 1)
          ? 'before'
          : undefined;
    return { ...action, x, side, left: side === 'before' ? x - needed : x };
  });

  return (
    <div aria-hidden className={styles.track}>
      {until < axis.from && <ChevronLeft size={13} className={styles.earlier} />}
      {from > axis.to && <ChevronRight size={13} className={styles.later} />}
      {trail.map(({ state, at }, index) => {
        const end = trail[index + 1]?.at ?? until;
        if (end < axis.from || at > axis.to) return undefined;
        const [left, right] = [place(at), place(end)];
        const isLast = index === trail.length - 1 && !isUnfinished(state);
        const next = actions.find(({ x }) => x > left + 1)?.left ?? width;
        const room = Math.min(isLast ? width : right, next, width) - Math.max(left, 0);
        const words = isLast ? [joined(state, duration(until - from)), state] : [state];
        return (
          <div
            key={index}
            className={styles.span}
            title={state}
            style={{ ...toneOf(state), left, width: right - left }}
          >
            <span style={{ marginLeft: Math.max(-left, 0) }}>
              {words.find((word) => widthOf(word) <= room)}
            </span>
          </div>
        );
      })}
      <svg className={styles.ticks}>
        <path d={ticks.map(({ at }) => `M${Math.floor(place(at)) + 0.5} 0v4`).join('')} />
      </svg>
      {actions.map(({ row, kind, outcome, x, side }) => (
        <div key={row} className={styles.action} title={joined(kind, outcome)} style={{ left: x }}>
          {side && <span data-side={side}>{kind}</span>}
        </div>
      ))}
    </div>
  );
}
