import type { ReactElement } from 'react';
import { byteSize, counted } from '../../core/model/phrases';
import { useWorkspace } from '../../state/captures';
import { useTotals } from '../../state/engine/queries';
import { CompanionStatus } from './companion-status';
import { KeyHints } from './key-hints';
import styles from './status-bar.module.css';

export function StatusBar(): ReactElement {
  const { rows = 0, bytes = 0, openRequests = 0, isChecking } = useTotals() ?? {};
  const { isStored, isLookingBack, isPartial, problem } = useWorkspace();
  return (
    <footer className={styles.bar}>
      <span>
        {counted(rows, 'row')} · {byteSize(bytes)}
      </span>
      <span>
        {problem
          ? 'Not being kept'
          : isPartial
            ? 'Opening…'
            : (rows > 0 && !isStored) || isLookingBack
              ? 'Keeping…'
              : 'Kept in this browser'}
      </span>
      <span title="Requests whose response has not finished. Idle processes, sockets and listening streams are not counted.">
        {counted(openRequests, 'open request')}
      </span>
      {isChecking && (
        <span title="A large message is shown first, and checked next. Reports wait for that.">
          Checks are catching up…
        </span>
      )}
      <KeyHints />
      <CompanionStatus />
    </footer>
  );
}
