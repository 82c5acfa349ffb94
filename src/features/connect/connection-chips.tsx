import { X } from 'lucide-react';
import type { ReactElement } from 'react';
import type { ConnectionView } from '../../core/engine/connection-view';
import { engine } from '../../state/engine';
import { useActiveConnection, useConnections } from '../../state/queries';
import { useView } from '../../state/view';
import { ConnectionMark } from '../../ui/badges';
import styles from './connection-chips.module.css';

const TRANSPORT_NAMES: Record<string, string> = { 'streamable-http': 'HTTP', 'json-rpc': 'JSON-RPC' };

export function ConnectionChips(): ReactElement {
  const active = useActiveConnection();
  const open = useConnections().filter(({ phase }) => phase === 'connecting' || phase === 'connected');
  return (
    <ul aria-label="Connections" className={styles.chips}>
      {open.map((connection) => (
        <Chip key={connection.id} connection={connection} isActive={connection.id === active?.id} />
      ))}
    </ul>
  );
}

function Chip({ connection, isActive }: { connection: ConnectionView; isActive: boolean }): ReactElement {
  const { id, ordinal, name, address, identity } = connection;
  return (
    <li className={styles.chip}>
      <button
        type="button"
        className={styles.pick}
        aria-pressed={isActive}
        disabled={!identity}
        title={address}
        onClick={() => useView.setState({ connection: id })}
      >
        <ConnectionMark ordinal={ordinal} />
        <span className={styles.name}>{identity ? name : new URL(address).host}</span>
        <span className={styles.protocol}>
          {identity
            ? `${identity.protocol.toUpperCase()} ${identity.version} · ${TRANSPORT_NAMES[identity.transport]}`
            : 'detecting…'}
        </span>
      </button>
      <button
        type="button"
        className={styles.close}
        aria-label={`Close ${name}`}
        title="Close this connection. Its rows stay."
        onClick={() => void engine.disconnect(id)}
      >
        <X size={12} />
      </button>
    </li>
  );
}
