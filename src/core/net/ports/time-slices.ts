import type { Clock } from './index';

/** How long the engine works before it lets waiting commands, such as a Cancel, be heard. */
export const WORK_SLICE_MS = 8;

/** Returns the test of whether that slice of work is over. */
export function startSlice(clock: Clock): () => boolean {
  const end = clock.now() + WORK_SLICE_MS;
  return () => clock.now() >= end;
}

/** Returns what long work awaits now and then. It takes a break only once a slice is over. */
export function pauses(clock: Clock): () => Promise<void> {
  let mustPause = startSlice(clock);
  return async () => {
    if (!mustPause()) return;
    await clock.nextTask();
    mustPause = startSlice(clock);
  };
}

/** A source that never makes its reader wait would keep every command out, so this takes breaks. */
export async function* paced<T>(source: AsyncIterable<T> | Iterable<T>, clock: Clock): AsyncGenerator<T> {
  let mustPause = startSlice(clock);
  for await (const item of source) {
    yield item;
    if (!mustPause()) continue;
    await clock.nextTask();
    mustPause = startSlice(clock);
  }
}
