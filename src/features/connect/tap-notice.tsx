import type { ReactElement } from 'react';
import { useWorkspace } from '../../state/captures';
import { useCompanion } from '../../state/connections/companion';
import { showTaps } from '../../state/connections/taps';
import { useConnections } from '../../state/engine/queries';
import { useRunner } from '../../state/engine/use-runner';
import { OfferButton } from '../../ui/commands/offers';
import { Problem } from '../../ui/layout/pane';
import { Strip } from '../../ui/layout/strip';

/** Says when the taps are not reaching this capture, which would otherwise look like taps with no traffic. */
export function TapNotice(): ReactElement | undefined {
  const { phase, taps, tapCapture, movedTo, willResume } = useCompanion();
  const shown = useWorkspace(({ id }) => id);
  const tapped = useConnections().filter(({ isObserved }) => isObserved);
  const { run, error, isRunning } = useRunner();
  if (movedTo !== undefined && phase === 'paired') {
    return (
      <Strip>
        The taps have moved to the companion at {new URL(movedTo).host}.
        <OfferButton onClick={() => location.assign(movedTo)}>Go there</OfferButton>
      </Strip>
    );
  }
  if (tapCapture === undefined || isRunning) return undefined;
  if (tapCapture !== shown) {
    const count = taps.filter((tap) => tap.isRunning).length;
    if (phase !== 'paired' || taps.length === 0) return undefined;
    return (
      <Strip>
        {count === 0 && 'The companion has the rows of taps that have ended.'}
        {count > 0 &&
          `${count === 1 ? 'The tap is' : `${count} taps are`} still recording, but not into this capture.`}{' '}
        Showing the rows closes this capture, which stays under Captures.
        <OfferButton onClick={() => run(showTaps)}>
          {taps.length === 1 ? 'Show the tap' : 'Show the taps'}
        </OfferButton>
        <Problem>{error}</Problem>
      </Strip>
    );
  }
  if (phase === 'stopped') {
    const starter = taps[0]?.address.startsWith('stdio:') ? 'its client has' : 'you have';
    const ended =
      tapped.length === 1
        ? 'The tap has ended. Its rows are kept.'
        : 'The taps have ended. Their rows are kept.';
    return (
      <Strip>
        {tapped.some((tap) => tap.phase === 'connected')
          ? 'The companion has stopped. Traffic still passes.'
          : ended}{' '}
        {willResume
          ? 'Leave this page open: it goes on by itself when a tap, or wirelens, serves this address again.'
          : `If ${starter} started it again, open the new address that it printed.`}
      </Strip>
    );
  }
  const stopped = tapped.findLast(({ diagnosis }) => diagnosis);
  const name = tapped.length > 1 ? `${stopped?.name}: ` : '';
  return (
    stopped && <Strip isWarning>{`${name}${stopped.diagnosis!.cause} ${stopped.diagnosis!.action}`}</Strip>
  );
}
