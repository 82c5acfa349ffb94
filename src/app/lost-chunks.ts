import { create } from 'zustand';
import { LOST_CHUNK } from './watched-worker';

export type ChunkFailure = 'redeployed' | 'host gone' | 'unexplained';

/** Why a lazily loaded chunk failed to load. It is undefined until one does. */
export const useChunkFailure = create<ChunkFailure | undefined>(() => undefined);

/** Fetches index.html again. The entry script's name holds a hash of the build, so a new name means a new deployment. */
async function diagnose(): Promise<ChunkFailure> {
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
  let isChecking = false;
  let hasNewFailure = false;

  // Chunks fail by the dozen, so only one check runs at a time. A failure during a check needs another afterwards.
  async function checkUntilCurrent(): Promise<void> {
    isChecking = true;
    while (hasNewFailure) {
      hasNewFailure = false;
      useChunkFailure.setState(await diagnose(), true);
    }
    isChecking = false;
  }

  addEventListener(LOST_CHUNK, () => {
    hasNewFailure = true;
    if (!isChecking) void checkUntilCurrent();
  });
}
