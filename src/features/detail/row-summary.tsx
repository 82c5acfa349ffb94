import type { ReactElement } from 'react';
import type { RowContext } from '../../core/engine/rows/detail';
import { revealRow } from '../../state/view';
import { Badge } from '../../ui/format/badges';
import { Facts, type Fact } from '../../ui/format/facts';
import { SCROLLABLE } from '../../ui/keyboard/conventions';
import styles from './detail.module.css';

/** Shown for a row without a payload: what happened, and its related rows. */
export function RowSummary({ context: { row, action, links } }: { context: RowContext }): ReactElement {
  const related = links.map(({ relation, row: link }): Fact => [
    relation,
    <button key={link.row} type="button" className={styles.link} onClick={() => revealRow(link.row)}>
      <code>{link.label}</code> {link.summary}
    </button>,
  ]);
  const outcome = action && (
    <>
      <Badge word={action.outcome} /> {action.detail}
    </>
  );
  return (
    <div className={styles.body} {...SCROLLABLE}>
      <h3>{row.label}</h3>
      <p>{row.summary || 'It has no body.'}</p>
      <Facts facts={[['Connection', row.connectionName], ['Outcome', outcome], ...related]} />
    </div>
  );
}
