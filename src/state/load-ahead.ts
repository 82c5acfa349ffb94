/** When the code for the user's next step is fetched: ahead of need, but never in the way of the step before. */
import { create } from 'zustand';
import { engine } from './engine/client';

/** A tab that is hidden paints nothing, and a tap has no form. */
const AT_THE_LATEST_MS = 4000;

/** Whether the user has a form to fill in, which gives the first call's code the time to load. */
export const useIsComposing = create(() => false);

export const whenComposing = new Promise<void>((resolve) => useIsComposing.subscribe(() => resolve()));

const startComposing = (): void => useIsComposing.setState(true, true);
setTimeout(startComposing, AT_THE_LATEST_MS);

const nextPaint = (): Promise<void> =>
  new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));

export const afterFirstScreen = nextPaint();

/** Call it when a form for a call or a message is mounted. */
export function expectCall(): void {
  // The page itself reports code that fails to load.
  void nextPaint()
    .then(startComposing)
    .then(() => engine.expectResult())
    .catch(() => {});
}

/** Call it as the user types an address. Nothing is sent to it. */
export function expectConnection(address: string): void {
  // Half an address is no error yet.
  if (address) engine.expectServer(address).catch(() => {});
}
