import type { ReactElement } from 'react';
import type { Statement } from '../../core/audit/report';
import { showRow } from '../../state/view';
import styles from './audit.module.css';

const MAX_LINKS = 8;

/** How something is known, with a link to each row that shows it. */
export function Basis({ of: { basis, rows } }: { of: Pick<Statement, 'basis' | 'rows'> }): ReactElement {
  return (
    <span className={styles.basis} data-basis={basis}>
      <span>{basis}</span>
      {rows.slice(0, MAX_LINKS).map((row, index) => (
        <button key={index} type="button" aria-label={`Show row ${row + 1}`} onClick={() => showRow(row)}>
          #{row + 1}
        </button>
      ))}
      {rows.length > MAX_LINKS && '…'}
    </span>
  );
}
