import { ChevronRight, X } from 'lucide-react';
import { useState, type ReactElement } from 'react';
import type { CatalogChanges } from '../../../core/engine/compare/restarts';
import { engine } from '../../../state/engine/client';
import { useConnections, useEngine } from '../../../state/engine/queries';
import { IconButton } from '../../../ui/controls/button';
import { ConnectionMark } from '../../../ui/format/badges';
import { SCROLLABLE } from '../../../ui/keyboard/conventions';
import styles from './changes.module.css';
import { BreakList, ChangeList } from './lists';

const NAMED_ENTRIES = 5;

/** A line for each server whose catalog changed with its latest restart. A click opens the detail. */
export function CatalogStrip(): ReactElement {
  const connections = useConnections();
  const versions = connections.map(({ catalogVersion, phase }) => [catalogVersion, phase]);
  const restarts = useEngine(['catalog changes', versions], () => engine.catalogChanges());
  return (
    <div aria-live="polite">
      {restarts?.map((restart) => (
        <Restart key={restart.row} {...restart} isOneOfSeveral={connections.length > 1} />
      ))}
    </div>
  );
}

function Restart(props: CatalogChanges & { isOneOfSeveral: boolean }): ReactElement | undefined {
  const [isDismissed, setIsDismissed] = useState(false);
  if (isDismissed) return undefined;
  const { summary, changes, breaks, connectionName, connectionOrdinal, isOneOfSeveral } = props;
  const entries = changes.groups
    .map(({ title, changes: [first] }) => title ?? first!.place)
    .filter((entry) => entry !== 'server');
  const names = entries.slice(0, NAMED_ENTRIES).map((entry) => entry.slice(entry.indexOf(' ') + 1));
  return (
    <div className={styles.catalog}>
      <details>
        <summary className={styles.strip} data-changed>
          <ChevronRight size={13} />
          {isOneOfSeveral && <ConnectionMark ordinal={connectionOrdinal} name={connectionName} />}
          <span>Since the restart:</span> <span className={styles.summary}>{summary}</span>{' '}
          {breaks.length > 0 && <span className={styles.breaks}>{breaks.length} breaking</span>}{' '}
          <code className={styles.names}>
            {names.join(', ')}
            {entries.length > NAMED_ENTRIES && '…'}
          </code>
        </summary>
        <div aria-live="off" {...SCROLLABLE}>
          {breaks.length > 0 && <BreakList breaks={breaks} />}
          <ChangeList list={changes} />
        </div>
      </details>
      <IconButton icon={X} label="Hide this line" onClick={() => setIsDismissed(true)} />
    </div>
  );
}
