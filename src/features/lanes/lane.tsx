import { Ban, Check, CircleHelp, Ellipsis, Hand, KeyRound, Play, X, type LucideIcon } from 'lucide-react';
import type { MouseEvent, ReactElement } from 'react';
import type { LaneView } from '../../core/engine/overviews/lanes';
import type { State } from '../../core/model/operations/states';
import { counted, duration } from '../../core/model/phrases';
import { revealRow } from '../../state/view';
import { ConnectionMark } from '../../ui/format/badges';
import { toneOf } from '../../ui/format/tone';
import styles from './lane.module.css';
import type { TimeAxis } from './time-axis';
import { Track } from './track';

export const LANE_HEIGHT = 24;
/** A click within this distance of a tick or a mark selects its row. */
const REACH_PIXELS = 5;

export const laneId = (index: number): string => `lane-${index}`;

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

interface LaneProps {
  lane: LaneView;
  axis: TimeAxis;
  index: number;
  total: number;
  isSelected: boolean;
}

export function Lane({ lane, axis, index, total, isSelected }: LaneProps): ReactElement {
  const { title, state, from, until, eventCount, actions, ticks, firstRow } = lane;
  const Icon = ICONS[state];
  const description = [
    title,
    state,
    duration(until - from),
    counted(eventCount, 'event'),
    ...actions.map(({ kind }) => kind),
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
      id={laneId(index)}
      role="option"
      aria-label={description}
      aria-selected={isSelected}
      aria-posinset={index + 1}
      aria-setsize={total}
      className={styles.lane}
      onClick={select}
    >
      <div className={styles.name} title={description}>
        <ConnectionMark ordinal={lane.connectionOrdinal} />
        <span className={styles.title}>{title}</span>
        <Icon size={12} style={toneOf(state)} />
      </div>
      <Track lane={lane} axis={axis} />
    </div>
  );
}
