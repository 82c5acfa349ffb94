import type { ReactElement } from 'react';
import { bySeverity, type Finding } from '../../core/model/checks/findings';
import { FindingText } from '../../ui/finding-text';
import styles from './detail.module.css';

const MAX_SHOWN = 50;

export function Findings({ findings }: { findings: Finding[] }): ReactElement | undefined {
  if (findings.length === 0) return undefined;
  return (
    <ul aria-label="Findings of this row" className={styles.findings}>
      {findings
        .toSorted(bySeverity)
        .slice(0, MAX_SHOWN)
        .map((finding, index) => (
          <FindingText key={index} finding={finding} />
        ))}
      {findings.length > MAX_SHOWN && <li>and {findings.length - MAX_SHOWN} more</li>}
    </ul>
  );
}
