import { Inflate, Z_OK, Z_SYNC_FLUSH } from 'pako';
import type { Bytes } from './peek';

/** Gzip can grow a thousandfold, so unpacking in slices bounds what is held at once. */
const SLICE_BYTES = 16_384;

export const isGzip = (head: Uint8Array): boolean => head[0] === 0x1f && head[1] === 0x8b;

async function* slices(source: Bytes): AsyncGenerator<Uint8Array> {
  for await (const chunk of source)
    for (let start = 0; start < chunk.length; start += SLICE_BYTES)
      yield chunk.subarray(start, start + SLICE_BYTES);
}

/**
 * Yields everything that can be unpacked, and then calls `onDamage` if the data was cut off or damaged. The platform's
 * DecompressionStream will not do, since it discards the output that is waiting when it fails.
 */
export async function* gunzip(source: Bytes, onDamage: () => void): AsyncGenerator<Uint8Array> {
  const output: Uint8Array[] = [];
  let inflate: Inflate | undefined;
  for await (const slice of slices(source)) {
    // `cat a.gz b.gz` is valid gzip too.
    if (!inflate || inflate.ended) inflate = inflateInto(output);
    const isIntact = inflate.push(slice, Z_SYNC_FLUSH);
    yield* output.splice(0);
    if (!isIntact) break;
  }
  if (!inflate?.ended || inflate.err !== Z_OK) onDamage();
}

function inflateInto(output: Uint8Array[]): Inflate {
  const inflate = new Inflate();
  inflate.onData = (bytes) => output.push(bytes);
  // After an error, what came just before it is still in pako's buffer.
  inflate.onStart = (stream) =>
    (inflate.onEnd = () => output.push(stream.output.subarray(0, stream.next_out)));
  return inflate;
}
