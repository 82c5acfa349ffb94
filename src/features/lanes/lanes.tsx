import type { ReactElement } from 'react';
import type { LaneView } from '../../core/engine/operations';
import { isUnfinished } from '../../core/model/states';
import { useLanes } from '../../state/queries';
import { revealRow } from '../../state/view';
import { ConnectionMark } from '../../ui/badges';
import { toneOf } from '../../ui/tone';
import styles from './lanes.module.css';
import { timeAxis, type TimeAxis } from './time-axis';

const LANES = 5;

export function LaneCount(): string | false {
  const { lanes = [], total = 0 } = useLanes(LANES) ?? {};
  return total > lanes.length && `${lanes.length} of ${total} operations, the unfinished and the latest`;
}

export function Lanes(): ReactElement {
  const { lanes = [] } = useLanes(LANES) ?? {};
  const axis = timeAxis(lanes[0]?.trail[0]!.at ?? 0, Math.max(0, ...lanes.map(({ until }) => until)));
  return (
    <section aria-label="Lanes" className={styles.lanes}>
      {lanes.length === 0 && (
        <p className={styles.empty}>Each call or task that you send gets a lane here.</p>
      )}
      <div aria-hidden className={styles.axis}>
        {lanes.length > 0 &&
          axis.marks.map(({ at, label }) => (
            <span key={at} style={{ left: `${axis.place(at)}%` }}>
              {label}
            </span>
          ))}
      </div>
      {lanes.map((lane) => (
        <Lane key={lane.id} lane={lane} axis={axis} />
      ))}
    </section>
  );
}

function Lane({ lane, axis }: { lane: LaneView; axis: TimeAxis }): ReactElement {
  const { title, trail, until, ticks, actions, firstRow } = lane;
  return (
    <div className={styles.lane}>
      <button
        type="button"
        className={styles.name}
        title={title}
        onClick={() => firstRow !== undefined && revealRow(firstRow)}
      >
        <ConnectionMark ordinal={lane.connectionOrdinal} />
        <span>{title}</span>
      </button>
      <div aria-hidden className={styles.track}>
        {trail.map(({ state, at }, index) => {
          const left = axis.place(at);
          const width = axis.place(trail[index + 1]?.at ?? until) - left;
          return (
            <div
              key={index}
              className={styles.span}
              title={state}
              style={{ ...toneOf(state), left: `${left}%`, width: `${width}%` }}
            >
              {isUnfinished(state) && <span>{state}</span>}
            </div>
          );
        })}
        <svg className={styles.ticks} viewBox="0 0 100 1" preserveAspectRatio="none">
          <path d={ticks.map((at) => `M${axis.place(at).toFixed(2)} 0v1`).join('')} />
        </svg>
        {actions.map(({ id, kind, at, row }, index) => {
          const left = axis.place(at);
          const room = (actions[index + 1] ? axis.place(actions[index + 1]!.at) : 100) - left;
          return (
            <button
              type="button"
              tabIndex={-1}
              key={id}
              className={styles.action}
              title={kind}
              style={{ left: `${left}%`, maxWidth: `${room}%` }}
              onClick={() => revealRow(row)}
            >
              <span>{kind}</span>
            </button>
          );
        })}
      </div>
    </div>
  );
}
