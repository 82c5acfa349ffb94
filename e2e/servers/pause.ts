import { setTimeout as sleep } from 'node:timers/promises';

/** Waits `ms`. Gives false, at once, if the signal fires first. */
export function pause(ms: number, signal: AbortSignal): Promise<boolean> {
  return sleep(ms, true, { signal }).catch(() => false);
}
