import { RotateCw, X } from 'lucide-react';
import { useState, type ComponentProps, type ReactElement } from 'react';
import type { ConnectionView } from '../../core/engine/connections/view';
import { joined } from '../../core/model/phrases';
import { useWorkspace } from '../../state/captures';
import { useCompanion, watchedPathsOf } from '../../state/connections/companion';
import { disconnect, ignoreConnectError, restart, targetOf } from '../../state/connections/connect';
import { setFailed } from '../../state/connections/join-companion';
import { useActiveConnection, useConnections } from '../../state/engine/queries';
import { useView } from '../../state/view';
import { CommandButton } from '../../ui/commands/command-button';
import { useCommandHandlers, type CommandHandlers } from '../../ui/commands/registry';
import { ConnectionMark } from '../../ui/format/badges';
import styles from './connection-chips.module.css';

const restartHandler = ({ id, isProcess, isObserved }: ConnectionView, name: string): CommandHandlers => ({
  'connect.restart': {
    title: `${isProcess ? 'Restart' : 'Reconnect'} ${name}`,
    subject: id,
    isDisabled: isObserved,
    run: () => restart(id).catch(ignoreConnectError),
  },
});

export function ConnectionChips(): ReactElement {
  const active = useActiveConnection();
  const failedServers = useView((view) => view.failedServers);
  const [dismissed, setDismissed] = useState<string[]>([]);
  const capture = useWorkspace(({ id }) => id);
  const showsTaps = useCompanion(({ tapCapture }) => tapCapture === capture);
  const all = useConnections();
  // One server of many that has crashed must not just vanish. Its chip stays until its tap is started again.
  const isMissed = ({ id, ordinal, isNamed }: ConnectionView): boolean =>
    showsTaps &&
    isNamed &&
    !dismissed.includes(`${capture} ${id}`) &&
    all.findLast((other) => other.ordinal === ordinal)?.id === id;
  const shown = all
    .filter(
      (connection) =>
        connection.phase !== 'failed' && (connection.phase !== 'closed' || isMissed(connection)),
    )
    .sort((one, other) => one.ordinal - other.ordinal);
  function close(id: string): void {
    setDismissed([...dismissed, `${capture} ${id}`]);
    void disconnect(id);
  }
  useCommandHandlers(active ? restartHandler(active, active.name) : {});
  return (
    <ul aria-label="Connections" className={styles.chips}>
      {shown.map((connection) => (
        <Chip
          key={connection.id}
          connection={connection}
          isActive={connection.id === active?.id}
          onClose={() => close(connection.id)}
        />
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

function statusText({ phase, identity, route, isObserved, isProcess }: ConnectionView): string {
  if (phase === 'connecting') return 'detecting…';
  if (phase === 'recorded') return 'recorded';
  if (phase === 'closed') return 'ended';
  if (phase === 'reconnecting') return isProcess ? 'starting…' : 'reconnecting…';
  if (phase !== 'connected') return isProcess ? 'stopped' : 'lost';
  return joined(
    identity && `${identity.protocol.toUpperCase()} ${identity.version}`,
    isObserved ? 'tap' : isProcess ? 'stdio' : route,
  );
}

interface ChipProps {
  connection: ConnectionView;
  isActive: boolean;
  onClose: () => void;
}

function Chip({ connection, isActive, onClose }: ChipProps): ReactElement {
  const { id, ordinal, address, caller, phase, isProcess, isObserved } = connection;
  const companion = useCompanion();
  // Several entries of a config may run the same server.
  const target = targetOf(id) ?? companion.hello?.targets.find((named) => named.address === address);
  const name = target?.name ?? connection.name;
  const paths = watchedPathsOf(connection, companion);
  const watching = paths && `watching ${paths.join(', ')}`;
  const usualStatus = phase === 'recorded' ? '' : statusText({ ...connection, phase: 'connected' });
  useCommandHandlers(restartHandler(connection, name), id);
  return (
    <li className={styles.chip} data-phase={phase}>
      <button
        type="button"
        className={styles.pick}
        aria-pressed={isActive}
        disabled={phase === 'connecting' || phase === 'closed'}
        title={joined(address, caller && `called by ${caller}`, watching)}
        onClick={() => useView.setState({ connection: id })}
      >
        <ConnectionMark ordinal={ordinal} />
        <span className={styles.name}>{name}</span>
        {target?.environment && <span className={styles.environment}>{target.environment}</span>}
        <span className={styles.protocol} data-usual={usualStatus}>
          {statusText(connection)}
        </span>
        {connection.isInsecure && (
          <span
            className={styles.insecure}
            title="The server’s certificate is not checked, since wirelens was run with --insecure."
          >
            insecure
          </span>
        )}
        {watching && <span className={styles.watching}>· {watching}</span>}
      </button>
      {!isObserved && isProcess && (
        <CommandButton command="connect.restart" target={id} className={styles.restart}>
          <RotateCw size={12} />
          Restart
        </CommandButton>
      )}
      {!isObserved && !isProcess && phase !== 'recorded' && (
        <CommandButton command="connect.restart" target={id} className={styles.restart} icon={RotateCw} />
      )}
      <CloseButton name={name} title="Close this connection. Its rows stay." onClick={onClose} />
    </li>
  );
}
