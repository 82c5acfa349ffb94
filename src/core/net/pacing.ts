import type { Clock } from './ports';

const WORK_SLICE_MS = 8;

/** A source that never makes its reader wait would keep every command out, so this takes breaks. */
export async function* paced<T>(source: AsyncIterable<T> | Iterable<T>, clock: Clock): AsyncGenerator<T> {
  let sliceEnd = clock.now() + WORK_SLICE_MS;
  for await (const item of source) {
    yield item;
    if (clock.now() < sliceEnd) continue;
    await clock.nextTask();
    sliceEnd = clock.now() + WORK_SLICE_MS;
  }
}
