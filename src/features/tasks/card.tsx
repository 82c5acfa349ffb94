import { ChevronDown, ChevronRight } from 'lucide-react';
import { memo, type ReactElement } from 'react';
import type { CardView } from '../../core/engine/operations/index';
import { partsText } from '../../core/model/operations/content';
import { isActive, isUnfinished } from '../../core/model/operations/states';
import { duration, oneLine } from '../../core/model/phrases';
import { useScratch } from '../../state/drafts/drafts';
import { revealRow } from '../../state/view';
import { IconButton } from '../../ui/controls/button';
import { Badge, ConnectionMark } from '../../ui/format/badges';
import { PartList } from '../../ui/format/part-list';
import styles from './card.module.css';
import { Controls, Offers } from './controls';
import { History } from './history';
import { ExpiredQuestion } from './question-view';
import { ActionLog, Output, ProgressBar, Trail, Wait } from './status';

/** An operation's state, output and controls. One that has ended can be folded. */
export const Card = memo(function Card({
  card,
  isNewest,
  isSelected,
}: {
  card: CardView;
  isNewest: boolean;
  isSelected: boolean;
}): ReactElement {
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
