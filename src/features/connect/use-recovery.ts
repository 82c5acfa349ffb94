import { useEffect, useRef } from 'react';
import type { ConnectionView } from '../../core/engine/connections/view';
import { connectionsAt } from '../../state/connections/connect';
import { setFailed } from '../../state/connections/join-companion';
import { useConnections } from '../../state/engine/queries';
import { forgetRefusals } from '../../state/engine/use-runner';
import { useView, type Failed } from '../../state/view';

export const dismissFailure = (): void => useView.setState({ failure: undefined });

const isAbout = async ({ failedTarget }: Failed, { id }: ConnectionView): Promise<boolean> =>
  !!failedTarget && (await connectionsAt(failedTarget.address)).some((connection) => connection.id === id);

async function takeBackFailures(connection: ConnectionView, isNew: boolean): Promise<void> {
  const view = useView.getState();
  if (!isNew) forgetRefusals();
  for (const [name, failed] of view.failedServers)
    if (await isAbout(failed, connection)) setFailed(name, undefined);
  // A new connection took the banner down as it began. One that shows now is of a later attempt.
  if (!isNew && (await isAbout(view, connection)) && useView.getState().failure === view.failure)
    dismissFailure();
}

/** Once a server is reached, by whatever way, takes back all that says that it cannot be. */
export function useRecovery(): void {
  const connections = useConnections();
  const phases = useRef(new Map<string, ConnectionView['phase']>());
  useEffect(() => {
    for (const connection of connections) {
      const before = phases.current.get(connection.id);
      if (connection.phase === 'connected' && before !== 'connected')
        void takeBackFailures(connection, before === undefined || before === 'connecting');
    }
    phases.current = new Map(connections.map(({ id, phase }) => [id, phase]));
  }, [connections]);
}
