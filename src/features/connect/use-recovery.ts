import { useEffect, useRef } from 'react';
import type { ConnectionView } from '../../core/engine/connections/view';
import { connectionsAt } from '../../state/connections/connect';
import { setFailed } from '../../state/connections/join-companion';
import { useConnections } from '../../state/engine/queries';
import { clearRunnerErrors } from '../../state/engine/use-runner';
import { useView, type Failed } from '../../state/view';

export const dismissFailure = (): void => useView.setState({ failure: undefined });

const isAbout = async ({ failedTarget }: Failed, { id }: ConnectionView): Promise<boolean> =>
  !!failedTarget && (await connectionsAt(failedTarget.address)).some((connection) => connection.id === id);

async function clearFailures(connection: ConnectionView, isNew: boolean): Promise<void> {
  const view = useView.getState();
  if (!isNew) clearRunnerErrors();
  for (const [name, failed] of view.failedServers)
    if (await isAbout(failed, connection)) setFailed(name, undefined);
  // A new connection dismissed the banner when it began, so a banner that shows now is from a later attempt.
  if (!isNew && (await isAbout(view, connection)) && useView.getState().failure === view.failure)
    dismissFailure();
}

/** Clears the errors about a server once a connection to it succeeds. */
export function useRecovery(): void {
  const connections = useConnections();
  const phases = useRef(new Map<string, ConnectionView['phase']>());
  useEffect(() => {
    for (const connection of connections) {
      const before = phases.current.get(connection.id);
      if (connection.phase === 'connected' && before !== 'connected')
        void clearFailures(connection, before === undefined || before === 'connecting');
    }
    phases.current = new Map(connections.map(({ id, phase }) => [id, phase]));
  }, [connections]);
}
