import { ChevronDown, ChevronRight } from 'lucide-react';
import { Fragment, type KeyboardEvent, type MouseEvent, type ReactElement } from 'react';
import type { CardView } from '../../core/engine/operations';
import { prettyPrint } from '../../core/json/text';
import type { Action } from '../../core/model/operations/action';
import { partText, type Excerpt } from '../../core/model/operations/content';
import type { Progress } from '../../core/model/operations/operation';
import { isActive, isFailure, isUnfinished } from '../../core/model/operations/states';
import { counted, duration, oneLine } from '../../core/model/phrases';
import { proseLine } from '../../core/model/summaries';
import { useIsPartial } from '../../state/captures';
import { useWantedTurn } from '../../state/conversation';
import { useScratch } from '../../state/drafts/drafts';
import { revealRow, showResult } from '../../state/view';
import { IconButton, LinkButton } from '../../ui/controls/button';
import { Badge, ConnectionMark } from '../../ui/format/badges';
import { PartList } from '../../ui/format/part-list';
import { SteppedInLine } from '../../ui/format/stepped-in';
import { SCROLLABLE } from '../../ui/keyboard/conventions';
import { memoByValue } from '../../ui/layout/memo-by-value';
import { Answering } from './answering';
import { CardTools } from './card-tools';
import styles from './card.module.css';
import { Offers, UnsentReply } from './controls';
import { ExpiredQuestion } from './question-view';

interface CardProps {
  card: CardView;
  isNewest: boolean;
  isSelected: boolean;
}

/** What is clicked for its own sake, and so must not move the timeline or bring Result forward. */
const CONTROLS = 'a, button, form, audio';

/** An operation's arguments, state, output and controls. Once it has ended it is compact, and can be unfolded. */
export const Card = memoByValue(function Card({ card, isNewest, isSelected }: CardProps): ReactElement {
  const { id, title, state, trail, until, argumentsLine, request } = card;
  const [isUnfolded, setUnfolded] = useScratch<boolean>(`${id} unfolded`, false);
  const hasEnded = !isUnfinished(state);
  const isOpen = !hasEnded || isUnfolded;
  const elapsed = duration(until - trail[0]!.at);

  function onClick({ target }: MouseEvent): void {
    if (!(target as Element).closest(CONTROLS)) selectCard(card);
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.target !== event.currentTarget || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key === 'Enter' || event.key === ' ') selectCard(card);
    else if (event.key === 'ArrowRight' || event.key === 'ArrowLeft') setUnfolded(event.key === 'ArrowRight');
    else return;
    event.preventDefault();
  }

  return (
    // oxlint-disable-next-line jsx-a11y/no-noninteractive-element-interactions -- as a button, a card named cancel_order would pass for Cancel
    <article
      aria-label={title}
      data-state={state}
      aria-current={isSelected || undefined}
      data-operation={id}
      // oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- the arrow keys reach the others
      tabIndex={isSelected ? 0 : -1}
      className={hasEnded ? styles.ended : styles.unfinished}
      onClick={onClick}
      onKeyDown={onKeyDown}
    >
      <header className={styles.header}>
        <ConnectionMark ordinal={card.connectionOrdinal} />
        <h3 title={title} className={card.isAgent ? undefined : styles.name} data-uri={title.includes('://')}>
          <bdi>{title}</bdi>
        </h3>
        <span className={styles.elapsed}>
          {isOpen || state === 'completed' ? elapsed : <Badge word={state} title={`After ${elapsed}`} />}
        </span>
        {hasEnded && (
          <IconButton
            icon={isOpen ? ChevronDown : ChevronRight}
            label={isOpen ? 'Fold' : 'Unfold'}
            className={styles.fold}
            onClick={() => setUnfolded(!isOpen)}
          />
        )}
      </header>
      <div className={styles.gist}>
        <div>
          {argumentsLine && (
            <p className={styles.arguments} title={argumentsLine} data-wraps={isOpen}>
              {argumentsLine}
            </p>
          )}
          {!isOpen && (
            <p className={styles.firstLine}>
              {card.summary && `${card.summary}\n`}
              {startOfOutput(card)}
            </p>
          )}
        </div>
        {hasEnded && isSelected && request && <CardTools {...request} />}
      </div>
      <Body card={card} isOpen={isOpen} isNewest={isNewest} />
    </article>
  );
});

/** Shows a card's result, its turn in the conversation, and its request in the timeline. */
export function selectCard({ id, firstRow }: CardView): void {
  showResult(id);
  useWantedTurn.setState(id, true);
  if (firstRow !== undefined) revealRow(firstRow);
}

/** Far more than a line shows, since scripts read a card's text. */
const START_CHARACTERS = 2000;

function startOfOutput({ output, state, activity, actions, isAgent }: CardView): string {
  const texts = output.parts.map((part) => {
    if (part.type === 'data') return prettyPrint(part.json);
    return isAgent ? proseLine(partText(part), START_CHARACTERS) : partText(part);
  });
  // After a failure, the last part is the reason.
  if (isFailure(state) || state === 'unknown') texts.unshift(...texts.splice(-1));
  // An agent may repeat its artifact as its last message.
  const start =
    oneLine((isAgent ? [...new Set(texts)] : texts).join(' '), START_CHARACTERS) ||
    (state === 'completed' ? '' : activity);
  return start || (actions.length > 0 ? '' : 'No output');
}

/** A compact card still shows the outcome of the user's last action, and whatever is left to do. */
function Body({ card, isOpen, isNewest }: Omit<CardProps, 'isSelected'> & { isOpen: boolean }): ReactElement {
  const { id, state, output, actions, question, expiredQuestion, steppedIn } = card;
  return (
    <div className={styles.body}>
      {steppedIn && (
        <div className={isOpen ? undefined : styles.steppedIn}>
          <SteppedInLine text={steppedIn.text} onShow={() => revealRow(steppedIn.row)} />
        </div>
      )}
      {isOpen && (
        <>
          <Trail card={card} />
          {isActive(state) && card.progress && <ProgressBar progress={card.progress} />}
          <Wait card={card} />
          {state !== 'completed' && card.activity && <p className={styles.summary}>{card.activity}</p>}
          {output.parts.length + output.omitted > 0 && <Output output={output} isVerbatim={!card.isAgent} />}
        </>
      )}
      {expiredQuestion && !question && (isOpen || isNewest) && (
        <ExpiredQuestion operation={id} question={expiredQuestion} />
      )}
      {actions.length > 0 && <ActionLog actions={actions} isOpen={isOpen} />}
      {card.isAgent && <UnsentReply card={card} />}
      {card.offers.length > 0 && <Offers card={card} />}
      {(question ?? Object.keys(card.controls.effects).length > 0) && (
        <Answering card={card} isNewest={isNewest} />
      )}
    </div>
  );
}

const LATEST_STEPS = 6;
const LATEST_ACTIONS = 3;
const NOTABLE_SILENCE_MS = 5000;

function Trail({ card: { trail, until } }: { card: CardView }): ReactElement {
  // Every operation starts as submitted, so that step makes room for later ones.
  const notable = trail.length > 2 ? trail.slice(1) : trail;
  const steps = notable.slice(-LATEST_STEPS);
  return (
    <div className={styles.trail}>
      {steps.length < notable.length && '… ›'}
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
function Wait({ card }: { card: CardView }): ReactElement | undefined {
  const { state, isQueued, idleFor, isLive, doubt } = card;
  if (useIsPartial()) return undefined;
  if (!isLive && isUnfinished(state))
    return <p className={styles.summary}>This was its state when the recording stopped.</p>;
  if (state === 'submitted' && isQueued)
    return <p className={styles.summary}>Not sent yet: it is queued behind other requests.</p>;
  if (doubt) return <p className={styles.summary}>{doubt}</p>;
  return idleFor > NOTABLE_SILENCE_MS ? (
    <p className={styles.summary}>Silent for {duration(idleFor)}. There is no time limit.</p>
  ) : undefined;
}

function Output({ output, isVerbatim }: { output: Excerpt; isVerbatim: boolean }): ReactElement {
  const { parts, omitted, cutAt } = output;
  const note = omitted > 0 && <p className={styles.note}>{counted(omitted, 'more character')} in Result</p>;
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

function ActionLog({ actions, isOpen }: { actions: Action[]; isOpen: boolean }): ReactElement {
  return (
    <ul className={styles.actions}>
      {actions.slice(isOpen ? -LATEST_ACTIONS : -1).map(({ id, label, outcome, detail, row }) => (
        <li key={id} className={isOpen ? undefined : 'one-line'} title={detail}>
          <span className={styles.kind}>{label}</span> <Badge word={outcome} /> {detail}{' '}
          {isOpen && <LinkButton onClick={() => revealRow(row)}>Show row</LinkButton>}
        </li>
      ))}
    </ul>
  );
}
