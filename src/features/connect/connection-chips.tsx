import { X } from 'lucide-react';
import type { ReactElement } from 'react';
import type { ConnectionView } from '../../core/engine/connection-view';
import { joined } from '../../core/model/phrases';
import { disconnect } from '../../state/connect';
import { useActiveConnection, useConnections } from '../../state/queries';
import { useView } from '../../state/view';
import { ConnectionMark } from '../../ui/badges';
import styles from './connection-chips.module.css';

export function ConnectionChips(): ReactElement {
  const active = useActiveConnection();
  const open = useConnections().filter(({ phase }) => phase !== 'failed' && phase !== 'closed');
  return (
    <ul aria-label="Connections" className={styles.chips}>
      {open.map((connection) => (
        <Chip key={connection.id} connection={connection} isActive={connection.id === active?.id} />
      ))}
    </ul>
  );
}

function standing({ phase, identity, route, isObserved }: ConnectionView): string {
  if (phase === 'connecting') return 'detecting…';
  if (phase !== 'connected') return phase === 'lost' ? 'lost' : 'trying again…';
  return joined(
    identity && `${identity.protocol.toUpperCase()} ${identity.version}`,
    isObserved ? 'tap' : route,
  );
}

function Chip({ connection, isActive }: { connection: ConnectionView; isActive: boolean }): ReactElement {
  const { id, ordinal, name, address, phase } = connection;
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
        <span className={styles.protocol}>{standing(connection)}</span>
      </button>
      <button
        type="button"
        className={styles.close}
        aria-label={`Close ${name}`}
        title="Close this connection. Its rows stay."
        onClick={() => void disconnect(id)}
      >
        <X size={12} />
      </button>
    </li>
  );
}
