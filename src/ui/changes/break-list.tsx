import { useState, type ReactElement } from 'react';
import { breaksText, breakText, type CatalogBreak } from '../../core/diff/breaks';
import { More, PAGE } from './change-list';
import styles from './change-list.module.css';

/** Which of the changes between two catalogs break clients. */
export function BreakList({ breaks }: { breaks: CatalogBreak[] }): ReactElement {
  const [limit, setLimit] = useState(PAGE);
  return (
    <ul className={styles.list} aria-label="Breaking changes">
      <li className={styles.verdict} data-breaks={breaks.length > 0 || undefined}>
        {breaksText(breaks)}
      </li>
      {breaks.slice(0, limit).map((found, index) => (
        <li key={index} className={styles.change} data-break>
          <span className={styles.sign} aria-hidden>
            !
          </span>
          <span>
            <b>{found.entry}</b> {breakText(found)}
          </span>
        </li>
      ))}
      <More
        count={Math.max(breaks.length - limit, 0)}
        noun="more change"
        onShow={() => setLimit(limit + PAGE)}
      />
    </ul>
  );
}
