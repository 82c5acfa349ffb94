import { useState, type ReactElement } from 'react';
import type { CardView } from '../../core/engine/operations/index';
import { counted } from '../../core/model/phrases';
import { useHistory } from '../../state/engine/queries';
import { Facts } from '../../ui/format/facts';
import { PartList } from '../../ui/format/part-list';
import { SCROLLABLE } from '../../ui/keyboard/conventions';
import styles from './card.module.css';

/** A task's conversation, each message once. */
export function History({ card }: { card: CardView }): ReactElement {
  const [isOpen, setIsOpen] = useState(false);
  return (
    <details className={styles.history} onToggle={(event) => setIsOpen(event.currentTarget.open)}>
      <summary>History, {counted(card.turnCount, 'message')}</summary>
      {isOpen && <Turns card={card} />}
    </details>
  );
}

function Turns({ card: { id, turnCount, taskId, contextId } }: { card: CardView }): ReactElement {
  const turns = useHistory(id, turnCount);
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
