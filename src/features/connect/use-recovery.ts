import { useEffect, useRef } from 'react';
import type { ConnectionView } from '../../core/engine/connection-view';
import { parseAddress } from '../../core/net/address';
import { isAt } from '../../state/connect';
import { setFailed } from '../../state/join-companion';
import { useConnections } from '../../state/queries';
import { forgetRefusals } from '../../state/use-command';
import { useView, type Failed } from '../../state/view';

export const dismissFailure = (): void => useView.setState({ failure: undefined });

function isAbout({ failedTarget }: Failed, connection: ConnectionView): boolean {
  try {
    return !!failedTarget && isAt(connection, parseAddress(failedTarget.address).href);
  } catch {
    // It failed because it is no address.
    return false;
  }
}

/** Once a server is reached, by whatever way, takes back all that says that it cannot be. */
export function useRecovery(): void {
  const connections = useConnections();
  const phases = useRef(new Map<string, ConnectionView['phase']>());
  useEffect(() => {
    for (const connection of connections) {
      const before = phases.current.get(connection.id);
      if (connection.phase !== 'connected' || before === 'connected') continue;
      const view = useView.getState();
      for (const [name, failed] of view.failedServers)
        if (isAbout(failed, connection)) setFailed(name, undefined);
      // A new connection took the banner down as it began. One that shows now is of a later attempt.
      if (before === undefined || before === 'connecting') continue;
      if (isAbout(view, connection)) dismissFailure();
      forgetRefusals();
    }
    phases.current = new Map(connections.map(({ id, phase }) => [id, phase]));
  }, [connections]);
}
