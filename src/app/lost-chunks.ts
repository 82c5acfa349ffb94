import { create } from 'zustand';
import { LOST_CHUNK } from './watched-worker';

export type Loss = 'redeployed' | 'host gone' | 'unexplained';

/** Why a part of the page's code did not load, once one has not. */
export const useLoss = create<Loss | undefined>(() => undefined);

/** The entry script's name is a hash of the whole build. */
async function explainLoss(): Promise<Loss> {
  const entry = document.querySelector('script[type="module"][src]')!.getAttribute('src')!;
  try {
    const page = await fetch(location.pathname, { cache: 'no-cache', signal: AbortSignal.timeout(5000) });
    if (!page.ok) return 'host gone';
    return (await page.text()).includes(entry) ? 'unexplained' : 'redeployed';
  } catch {
    return 'host gone';
  }
}

export function followLostChunks(): void {
  let isAsking = false;
  let hasNewLoss = false;

  // Chunks fail by the dozen, so one question is out at a time. Its answer may be too old for a loss that came after it.
  async function explainLosses(): Promise<void> {
    isAsking = true;
    while (hasNewLoss) {
      hasNewLoss = false;
      useLoss.setState(await explainLoss(), true);
    }
    isAsking = false;
  }

  addEventListener(LOST_CHUNK, () => {
    hasNewLoss = true;
    if (!isAsking) void explainLosses();
  });
}
