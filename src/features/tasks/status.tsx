/** The parts of a card that tell how an operation is going. */
import { Fragment, type ReactElement } from 'react';
import type { CardView } from '../../core/engine/operations/index';
import { ACTION_LABELS, type Action } from '../../core/model/operations/action';
import type { Excerpt } from '../../core/model/operations/content';
import type { Progress } from '../../core/model/operations/operation';
import { isUnfinished } from '../../core/model/operations/states';
import { counted, duration } from '../../core/model/phrases';
import { revealRow } from '../../state/view';
import { Badge } from '../../ui/format/badges';
import { PartList } from '../../ui/format/part-list';
import { SCROLLABLE } from '../../ui/keyboard/conventions';
import styles from './card.module.css';

const LATEST_STEPS = 6;
const LATEST_ACTIONS = 3;
const NOTABLE_SILENCE_MS = 5000;

export function Trail({ card: { trail, until } }: { card: CardView }): ReactElement {
  const steps = trail.slice(-LATEST_STEPS);
  return (
    <div className={styles.trail}>
      {steps.length < trail.length && '… ›'}
      {steps.map(({ state, at, word }, index) => (
        <Fragment key={index}>
          {index > 0 && '›'}
          <Badge word={state} title={word && `On the wire: ${word}`}>
            {state === 'working' && ` ${duration((steps[index + 1]?.at ?? until) - at)}`}
          </Badge>
        </Fragment>
      ))}
    </div>
  );
}

export function ProgressBar({ progress: { done, total } }: { progress: Progress }): ReactElement {
  return (
    <div className={styles.progress}>
      <progress aria-label="Progress" max={total} value={total ? done : undefined} />
      {total ? `${done} of ${total}` : done}
    </div>
  );
}

/** Nothing times out, so the user is shown how long nothing has happened. */
export function Wait({
  card: { state, isQueued, idleFor, isLive },
}: {
  card: CardView;
}): ReactElement | undefined {
  if (!isLive && isUnfinished(state))
    return <p className={styles.summary}>This was its state when the recording stopped.</p>;
  if (state === 'submitted' && isQueued)
    return <p className={styles.summary}>Not sent yet: it is queued behind other requests.</p>;
  return idleFor > NOTABLE_SILENCE_MS ? (
    <p className={styles.summary}>Silent for {duration(idleFor)}. There is no time limit.</p>
  ) : undefined;
}

export function Output({ output, isVerbatim }: { output: Excerpt; isVerbatim: boolean }): ReactElement {
  const { parts, omitted, cutAt } = output;
  const note = omitted > 0 && (
    <p className={styles.note}>{counted(omitted, 'more character')} in the timeline’s rows</p>
  );
  return (
    <div className={styles.output} {...SCROLLABLE} data-grows={cutAt === 'start'}>
      <div>
        {cutAt === 'start' && note}
        <PartList parts={parts} isVerbatim={isVerbatim} />
        {cutAt === 'end' && note}
      </div>
    </div>
  );
}

export function ActionLog({ actions }: { actions: Action[] }): ReactElement {
  return (
    <ul className={styles.actions}>
      {actions.slice(-LATEST_ACTIONS).map(({ id, kind, outcome, detail, row }) => (
        <li key={id}>
          <span className={styles.kind}>{ACTION_LABELS[kind]}</span> <Badge word={outcome} /> {detail}{' '}
          <button type="button" onClick={() => revealRow(row)}>
            Show row
          </button>
        </li>
      ))}
    </ul>
  );
}
