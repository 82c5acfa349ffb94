import { X } from 'lucide-react';
import type { ComponentProps, ReactElement } from 'react';
import type { ConnectionView } from '../../core/engine/connections/view';
import { joined } from '../../core/model/phrases';
import { useCompanion } from '../../state/connections/companion';
import { disconnect } from '../../state/connections/connect';
import { setFailed } from '../../state/connections/join-companion';
import { useActiveConnection, useConnections } from '../../state/engine/queries';
import { useView } from '../../state/view';
import { ConnectionMark } from '../../ui/format/badges';
import styles from './connection-chips.module.css';

export function ConnectionChips(): ReactElement {
  const active = useActiveConnection();
  const failedServers = useView((view) => view.failedServers);
  const open = useConnections().filter(({ phase }) => phase !== 'failed' && phase !== 'closed');
  return (
    <ul aria-label="Connections" className={styles.chips}>
      {open.map((connection) => (
        <Chip key={connection.id} connection={connection} isActive={connection.id === active?.id} />
      ))}
      {failedServers.map(([name, failed]) => (
        <li key={name} className={styles.chip} data-phase="lost">
          <button
            type="button"
            className={styles.pick}
            title="Show why"
            onClick={() => useView.setState({ failedTarget: undefined, ...failed })}
          >
            <span className={styles.name}>{name}</span>
            <span className={styles.protocol}>failed</span>
          </button>
          <CloseButton name={name} onClick={() => setFailed(name, undefined)} />
        </li>
      ))}
    </ul>
  );
}

function CloseButton({ name, ...props }: ComponentProps<'button'> & { name: string }): ReactElement {
  return (
    <button type="button" className={styles.close} aria-label={`Close ${name}`} {...props}>
      <X size={12} />
    </button>
  );
}

function statusText({ phase, identity, route, isObserved }: ConnectionView): string {
  if (phase === 'connecting') return 'detecting…';
  if (phase === 'recorded') return 'recorded';
  if (phase !== 'connected') return phase === 'lost' ? 'lost' : 'trying again…';
  return joined(
    identity && `${identity.protocol.toUpperCase()} ${identity.version}`,
    isObserved ? 'tap' : identity?.transport === 'stdio' ? 'stdio' : route,
  );
}

function Chip({ connection, isActive }: { connection: ConnectionView; isActive: boolean }): ReactElement {
  const { id, ordinal, address, phase } = connection;
  // Several entries of a config may run the same server.
  const name =
    useCompanion(({ hello }) => hello?.targets.find((target) => target.address === address)?.name) ??
    connection.name;
  return (
    <li className={styles.chip} data-phase={phase}>
      <button
        type="button"
        className={styles.pick}
        aria-pressed={isActive}
        disabled={phase === 'connecting'}
        title={address}
        onClick={() => useView.setState({ connection: id })}
      >
        <ConnectionMark ordinal={ordinal} />
        <span className={styles.name}>{name}</span>
        <span className={styles.protocol}>{statusText(connection)}</span>
      </button>
      <CloseButton
        name={name}
        title="Close this connection. Its rows stay."
        onClick={() => void disconnect(id)}
      />
    </li>
  );
}
