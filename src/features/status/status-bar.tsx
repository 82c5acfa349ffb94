import type { ReactElement } from 'react';
import { byteSize, counted } from '../../core/model/phrases';
import { useTotals } from '../../state/queries';
import { CompanionStatus } from './companion-status';
import styles from './status-bar.module.css';

export function StatusBar(): ReactElement {
  const { rows = 0, bytes = 0, openRequests = 0 } = useTotals() ?? {};
  return (
    <footer className={styles.bar}>
      <span>
        {counted(rows, 'row')} · {byteSize(bytes)}
      </span>
      <span>Kept until this tab is closed or reloaded</span>
      <span>{counted(openRequests, 'open request')}</span>
      <CompanionStatus />
    </footer>
  );
}
