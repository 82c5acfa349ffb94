import type { ReactElement } from 'react';
import { useWorkspace } from '../../state/captures';
import { useCompanion } from '../../state/companion';
import { watchTap } from '../../state/join-companion';
import { useConnections } from '../../state/queries';
import { useCommand } from '../../state/use-command';
import { Button } from '../../ui/button';
import { Problem } from '../../ui/pane';
import { Strip } from '../../ui/strip';

/** Without it, a tap that has ended, or another capture, would look like a tap that has gone quiet. */
export function TapBanner(): ReactElement | undefined {
  const { phase, hello, tapCapture } = useCompanion();
  const shown = useWorkspace(({ id }) => id);
  const stop = useConnections().find(({ isObserved }) => isObserved)?.diagnosis;
  const { run, error, isRunning } = useCommand();
  const tap = hello?.tap;
  if (!tap || tapCapture === undefined || isRunning) return undefined;
  if (tapCapture !== shown) {
    return phase === 'paired' ? (
      <Strip>
        The tap is still recording, but not into this capture.
        <Button onClick={() => run(() => watchTap(tap))}>Show the tap</Button>
        <Problem>{error}</Problem>
      </Strip>
    ) : undefined;
  }
  if (phase === 'stopped') {
    const starter = tap.address.startsWith('stdio:') ? 'its client has' : 'you have';
    return (
      <Strip>
        The tap has ended, and its rows stay. If {starter} started it again, open the new address that it
        printed.
      </Strip>
    );
  }
  return stop && <Strip isWarning>{`${stop.cause} ${stop.action}`}</Strip>;
}
