import type { ReactElement } from 'react';
import type { Finding } from '../../core/model/findings';
import styles from './detail.module.css';

const MAX_SHOWN = 50;

export function Findings({ findings }: { findings: Finding[] }): ReactElement | undefined {
  if (findings.length === 0) return undefined;
  return (
    <ul aria-label="Findings" className={styles.findings}>
      {findings.slice(0, MAX_SHOWN).map(({ level, message, path, fix }, index) => (
        <li key={index} data-level={level}>
          <b>{level}</b> {path && <code>{path}</code>} {message} <span className={styles.muted}>{fix}</span>
        </li>
      ))}
      {findings.length > MAX_SHOWN && <li>and {findings.length - MAX_SHOWN} more</li>}
    </ul>
  );
}
