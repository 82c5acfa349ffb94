import {
  Ban,
  Check,
  ChevronLeft,
  ChevronRight,
  CircleHelp,
  CornerDownRight,
  Ellipsis,
  Hand,
  KeyRound,
  Play,
  X,
  type LucideIcon,
} from 'lucide-react';
import type { CSSProperties, MouseEvent, ReactElement } from 'react';
import type { LaneView } from '../../core/engine/overviews/lanes';
import { isUnfinished, type State } from '../../core/model/operations/states';
import { counted, duration, joined } from '../../core/model/phrases';
import { revealRow } from '../../state/view';
import { ConnectionMark, toneOf } from '../../ui/format/badges';
import styles from './lane.module.css';
import type { TimeAxis } from './time-axis';

export const LANE_HEIGHT = 24;
/** A click within this distance of a tick or a mark selects its row. */
const REACH_PIXELS = 5;

export const laneId = (operation: string): string => `lane-${operation}`;

const ICONS: Record<State, LucideIcon> = {
  submitted: Ellipsis,
  working: Play,
  'input-required': Hand,
  'auth-required': KeyRound,
  completed: Check,
  failed: X,
  canceled: Ban,
  rejected: X,
  unknown: CircleHelp,
};

const BASES = { trace: 'by traceparent', time: 'inferred from timing' };
/** Deeper lanes are indented no further, so that their names stay in view. */
const MAX_INDENT = 6;

interface LaneProps {
  lane: LaneView;
  axis: TimeAxis;
  index: number;
  total: number;
  isSelected: boolean;
}

export function Lane({ lane, axis, index, total, isSelected }: LaneProps): ReactElement {
  const { title, state, from, until, eventCount, actions, ticks, firstRow, depth, parent } = lane;
  const Icon = ICONS[state];
  const description = [
    title,
    state,
    duration(until - from),
    counted(eventCount, 'event'),
    ...actions.map(({ label }) => label.toLowerCase()),
    ...(parent ? [`caused by ${parent.title}`, BASES[parent.by]] : []),
  ].join(', ');

  function select({ clientX, currentTarget }: MouseEvent): void {
    const x = clientX - currentTarget.lastElementChild!.getBoundingClientRect().left;
    const distance = ({ at }: { at: number }): number => Math.abs(axis.place(at) - x);
    const [near] = [actions, ticks].flatMap((marks) =>
      marks
        .filter((mark) => x >= 0 && distance(mark) <= REACH_PIXELS)
        .sort((a, b) => distance(a) - distance(b)),
    );
    const row = near?.row ?? firstRow;
    if (row !== undefined) revealRow(row);
  }

  return (
    // oxlint-disable-next-line jsx-a11y/click-events-have-key-events, jsx-a11y/interactive-supports-focus -- the list holds the focus and takes the keys
    <div
      id={laneId(lane.id)}
      role="option"
      aria-label={description}
      aria-selected={isSelected}
      aria-posinset={index + 1}
      aria-setsize={total}
      data-depth={depth}
      className={styles.lane}
      onClick={select}
    >
      <div className={styles.name} title={description}>
        {parent && (
          <CornerDownRight
            size={12}
            className={styles.branch}
            style={{ '--indent': Math.min(depth, MAX_INDENT) - 1 } as CSSProperties}
          />
        )}
        <ConnectionMark ordinal={lane.connectionOrdinal} />
        <span className={styles.title}>{title}</span>
        {parent?.by === 'time' && <span className={styles.inferred}>inferred</span>}
        <Icon size={12} style={toneOf(state)} />
      </div>
      <Track lane={lane} axis={axis} />
    </div>
  );
}

/** Estimates a label's width with its padding. A label is shown whole or not at all. */
const widthOf = (word: string): number => word.length * 6 + 12;

/** An operation along the axis: its states, its events, and what the user did. */
function Track({ lane, axis }: { lane: LaneView; axis: TimeAxis }): ReactElement {
  const { trail, from, until, ticks } = lane;
  const { place, width } = axis;
  const starts = [0, width, place(until), ...[...trail, ...lane.actions].map(({ at }) => place(at))];
  // An action's label goes after its mark, or before it if a new state begins there.
  const actions = lane.actions.map((action) => {
    const x = place(action.at);
    const needed = widthOf(action.label);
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
        const next =
          actions.find(({ x, side }) => x > left + 1 || (side === 'after' && x >= left))?.left ?? width;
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
      {actions.map(({ row, label, outcome, x, side }) => (
        <div
          key={row}
          className={styles.action}
          title={joined(label.toLowerCase(), outcome)}
          style={{ left: x }}
        >
          {side && <span data-side={side}>{label.toLowerCase()}</span>}
        </div>
      ))}
    </div>
  );
}
