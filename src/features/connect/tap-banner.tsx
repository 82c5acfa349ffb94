import type { ReactElement } from 'react';
import { useWorkspace } from '../../state/captures';
import { useCompanion } from '../../state/companion';
import { watchTap } from '../../state/join-companion';
import { useCommand } from '../../state/use-command';
import { Button } from '../../ui/button';
import { Problem } from '../../ui/pane';
import { Strip } from '../../ui/strip';

/** Without it, another capture would look like a tap that has gone quiet. */
export function TapBanner(): ReactElement | undefined {
  const tap = useCompanion(({ phase, hello }) => (phase === 'paired' ? hello?.tap : undefined));
  const shown = useWorkspace(({ id }) => id);
  const tapped = useCompanion(({ tapCapture }) => tapCapture);
  const { run, error, isRunning } = useCommand();
  if (!tap || tapped === undefined || tapped === shown || isRunning) return undefined;
  return (
    <Strip>
      The tap is still recording, but not into this capture.
      <Button onClick={() => run(() => watchTap(tap))}>Show the tap</Button>
      <Problem>{error}</Problem>
    </Strip>
  );
}
