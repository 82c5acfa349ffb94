import type { ReactElement } from 'react';
import { bySeverity } from '../../core/model/checks/findings';
import { useUnmuted } from '../../state/drafts/muting';
import { useFindings } from '../../state/engine/queries';
import { LevelMark } from '../../ui/format/badges';
import styles from './findings.module.css';

/** The title of the Findings tab, which shows before the tab's own code has loaded. */
export function FindingCounts(): ReactElement {
  const findings = useUnmuted(useFindings().tallies);
  const [worst] = findings.toSorted(bySeverity);
  return (
    <span className={styles.counts}>
      Findings
      {worst && <LevelMark level={worst.level} />}
      {worst && findings.length}
    </span>
  );
}
