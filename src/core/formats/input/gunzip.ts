import type { Bytes } from './peek';

/** Gzip can grow a thousandfold, so this also bounds what is held at once. */
const SLICE_BYTES = 16_384;

export const isGzip = (head: Uint8Array): boolean => head[0] === 0x1f && head[1] === 0x8b;

/** Gives all that can be unpacked. A stream that fails drops its queue, so this keeps the queue empty. */
export async function* gunzip(source: Bytes, onDamage: () => void): AsyncGenerator<Uint8Array> {
  const { readable, writable } = new DecompressionStream('gzip');
  const writer = writable.getWriter();
  const reader = readable.getReader();
  const ready: Uint8Array[] = [];
  let isDamaged = false;
  const fail = (): void => void (isDamaged = true);
  const drained = (async () => {
    for (let next = await reader.read(); !next.done; next = await reader.read()) ready.push(next.value);
  })().catch(fail);
  // After trailing bytes, Node ends the output and never settles another write.
  let hasEnded = false;
  let wake = (): void => {};
  void drained.then(() => ((hasEnded = true), wake()));
  const settled = (step: Promise<void>): Promise<void> =>
    new Promise((resolve) => {
      wake = resolve;
      void step.catch(fail).then(resolve);
      if (hasEnded) resolve();
    });

  try {
    for await (const slice of slices(source)) {
      await settled(writer.write(slice));
      while (ready.length > 0) yield ready.shift()!;
      if (hasEnded) break;
    }
    await settled(writer.close());
    await drained;
    if (isDamaged) onDamage();
    yield* ready;
  } finally {
    reader.cancel().catch(fail);
  }
}

/**
 * Node loses the output of the write that fails. So writes start small and grow with what has been read,
 * and the last, which fails when the data ends too soon, is one byte.
 */
async function* slices(source: Bytes): AsyncGenerator<Uint8Array<ArrayBuffer>> {
  let size = 8;
  for await (const chunk of source) {
    const last = chunk.length - 1;
    for (let start = 0; start < last;) {
      yield new Uint8Array(chunk.subarray(start, Math.min((start += size), last)));
      size = Math.min(size + Math.ceil(size / 32), SLICE_BYTES);
    }
    if (last >= 0) yield Uint8Array.of(chunk[last]!);
  }
}
