import { ChevronDown, ChevronRight } from 'lucide-react';
import { Fragment, memo, useState, type ReactElement } from 'react';
import type { CardView } from '../../core/engine/operations';
import { ACTION_LABELS, type Action } from '../../core/model/operations/action';
import { partsText, type Excerpt } from '../../core/model/operations/content';
import type { Progress } from '../../core/model/operations/operation';
import { isActive, isUnfinished } from '../../core/model/operations/states';
import { counted, duration, oneLine } from '../../core/model/phrases';
import { useScratch } from '../../state/drafts/drafts';
import { engine } from '../../state/engine/client';
import { useEngine } from '../../state/engine/queries';
import { revealRow } from '../../state/view';
import { IconButton, LinkButton } from '../../ui/controls/button';
import { Badge, ConnectionMark } from '../../ui/format/badges';
import { Facts } from '../../ui/format/facts';
import { PartList } from '../../ui/format/part-list';
import { SCROLLABLE } from '../../ui/keyboard/conventions';
import styles from './card.module.css';
import { Controls, Offers } from './controls';
import { ExpiredQuestion } from './question-view';

interface CardProps {
  card: CardView;
  isNewest: boolean;
  isSelected: boolean;
}

/** An operation's state, output and controls. One that has ended can be folded. */
export const Card = memo(function Card({ card, isNewest, isSelected }: CardProps): ReactElement {
  const { id, title, state, trail, until, output, actions } = card;
  const [folding, setFolding] = useScratch(`${id} folding`, isNewest ? 'open' : 'folded');
  const canFold = !isUnfinished(state);
  const isOpen = !canFold || folding === 'open';
  return (
    <article
      aria-label={title}
      data-state={state}
      aria-current={isSelected || undefined}
      data-operation={id}
      className={styles.card}
    >
      <header className={styles.header}>
        <ConnectionMark ordinal={card.connectionOrdinal} />
        {/* oxlint-disable-next-line jsx-a11y/click-events-have-key-events, jsx-a11y/no-noninteractive-element-interactions -- the lanes select by keyboard */}
        <h3 title={title} onClick={() => card.firstRow !== undefined && revealRow(card.firstRow)}>
          {title}
        </h3>
        {!isOpen && <Badge word={state} />}
        <span className={styles.elapsed}>{duration(until - trail[0]!.at)}</span>
        {canFold && (
          <IconButton
            icon={isOpen ? ChevronDown : ChevronRight}
            label={isOpen ? 'Fold' : 'Unfold'}
            className={styles.fold}
            onClick={() => setFolding(isOpen ? 'folded' : 'open')}
          />
        )}
      </header>
      {isOpen ? (
        <div className={styles.body}>
          <Trail card={card} />
          {isActive(state) && card.progress && <ProgressBar progress={card.progress} />}
          <Wait card={card} />
          {state !== 'completed' && card.activity && <p className={styles.summary}>{card.activity}</p>}
          {output.parts.length + output.omitted > 0 && <Output output={output} isVerbatim={!card.isAgent} />}
          {card.turnCount > 1 && <History card={card} />}
          {card.expiredQuestion && !card.question && (
            <ExpiredQuestion operation={id} question={card.expiredQuestion} />
          )}
          {actions.length > 0 && <ActionLog actions={actions} />}
          {card.offers.length > 0 && <Offers card={card} />}
          {Object.keys(card.controls.effects).length > 0 ? (
            <Controls card={card} isNewest={isNewest} />
          ) : (
            card.question && <PartList parts={card.question.parts} />
          )}
        </div>
      ) : (
        <p className={styles.summary}>{summary(card)}</p>
      )}
    </article>
  );
});

function summary({ output, actions }: CardView): string {
  const parts = output.cutAt === 'start' ? output.parts.slice(-1) : output.parts;
  return oneLine(partsText(parts)) || actions.at(-1)?.detail || 'No output';
}

/** A task's conversation, each message once. */
function History({ card }: { card: CardView }): ReactElement {
  const [isOpen, setIsOpen] = useState(false);
  return (
    <details className={styles.history} onToggle={(event) => setIsOpen(event.currentTarget.open)}>
      <summary>History, {counted(card.turnCount, 'message')}</summary>
      {isOpen && <Turns card={card} />}
    </details>
  );
}

function Turns({ card: { id, turnCount, taskId, contextId } }: { card: CardView }): ReactElement {
  const turns = useEngine(['history', id, turnCount], () => engine.history(id)) ?? [];
  return (
    <div className={styles.output} {...SCROLLABLE}>
      <Facts
        facts={[
          ['Task', taskId],
          ['Context', contextId],
        ]}
      />
      <Facts
        facts={turns.map(({ from, parts }, index) => [
          from === 'client' ? 'User' : 'Agent',
          <PartList key={index} parts={parts} />,
        ])}
      />
    </div>
  );
}

const LATEST_STEPS = 6;
const LATEST_ACTIONS = 3;
const NOTABLE_SILENCE_MS = 5000;

function Trail({ card: { trail, until } }: { card: CardView }): ReactElement {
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

function ProgressBar({ progress: { done, total } }: { progress: Progress }): ReactElement {
  return (
    <div className={styles.progress}>
      <progress aria-label="Progress" max={total} value={total ? done : undefined} />
      {total ? `${done} of ${total}` : done}
    </div>
  );
}

/** Nothing times out, so the user is shown how long nothing has happened. */
function Wait({ card: { state, isQueued, idleFor, isLive } }: { card: CardView }): ReactElement | undefined {
  if (!isLive && isUnfinished(state))
    return <p className={styles.summary}>This was its state when the recording stopped.</p>;
  if (state === 'submitted' && isQueued)
    return <p className={styles.summary}>Not sent yet: it is queued behind other requests.</p>;
  return idleFor > NOTABLE_SILENCE_MS ? (
    <p className={styles.summary}>Silent for {duration(idleFor)}. There is no time limit.</p>
  ) : undefined;
}

function Output({ output, isVerbatim }: { output: Excerpt; isVerbatim: boolean }): ReactElement {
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

function ActionLog({ actions }: { actions: Action[] }): ReactElement {
  return (
    <ul className={styles.actions}>
      {actions.slice(-LATEST_ACTIONS).map(({ id, kind, outcome, detail, row }) => (
        <li key={id}>
          <span className={styles.kind}>{ACTION_LABELS[kind]}</span> <Badge word={outcome} /> {detail}{' '}
          <LinkButton onClick={() => revealRow(row)}>Show row</LinkButton>
        </li>
      ))}
    </ul>
  );
}
