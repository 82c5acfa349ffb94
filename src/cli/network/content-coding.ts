import { Transform } from 'node:stream';
import { setImmediate as nextTurn } from 'node:timers/promises';
import {
  constants,
  createBrotliCompress,
  createBrotliDecompress,
  createDeflate,
  createGzip,
  createUnzip,
} from 'node:zlib';
import { Decompress } from 'fzstd';
import type { Header } from '../../core/capture/records';

/** The largest window that HTTP allows (RFC 9659). */
const MAX_ZSTD_WINDOW = 8 << 20;
/** fzstd works on the main thread, so it is given little at a time. */
const ZSTD_SLICE_BYTES = 1024;

export const DECOMPRESSORS = new Map<string, () => Transform>([
  ['gzip', createUnzip],
  ['deflate', createUnzip],
  ['br', createBrotliDecompress],
  ['zstd', createZstdDecompress],
]);

/** Each flushes after every write, so that no event of a stream is held back. */
export const COMPRESSORS = new Map<string, () => Transform>([
  ['gzip', () => createGzip({ flush: constants.Z_SYNC_FLUSH })],
  ['deflate', () => createDeflate({ flush: constants.Z_SYNC_FLUSH })],
  ['br', () => createBrotliCompress({ flush: constants.BROTLI_OPERATION_FLUSH })],
]);

/** How a body is compressed, such as `gzip` or `gzip, br`. Empty if it is not. */
export function codingOf(headers: Header[]): string {
  return headers
    .filter(([name]) => name.toLowerCase() === 'content-encoding')
    .flatMap(([, value]) => value.toLowerCase().split(','))
    .map((coding) => coding.trim().replace(/^x-/, ''))
    .filter((coding) => coding !== '' && coding !== 'identity')
    .join(', ');
}

/** Node has no zstd before version 22. */
function createZstdDecompress(): Transform {
  const decoder = new Decompress((bytes) => {
    // fzstd has no option for this, and would move a window of up to 2 GB for every block.
    const frame = (decoder as unknown as { s?: { w?: Uint8Array } }).s;
    if ((frame?.w?.length ?? 0) > MAX_ZSTD_WINDOW) throw new Error('its window is over 8 MB');
    if (bytes.length > 0) stream.push(Buffer.from(bytes));
  });
  async function decode(bytes: Buffer, isLast: boolean): Promise<void> {
    for (let start = 0; start < bytes.length && !stream.destroyed; start += ZSTD_SLICE_BYTES) {
      decoder.push(bytes.subarray(start, start + ZSTD_SLICE_BYTES));
      await nextTurn();
    }
    if (isLast) decoder.push(bytes, true);
  }
  const stream: Transform = new Transform({
    transform: (bytes: Buffer, _encoding, done) => void decode(bytes, false).then(() => done(), done),
    flush: (done) => void decode(Buffer.alloc(0), true).then(() => done(), done),
  });
  return stream;
}
