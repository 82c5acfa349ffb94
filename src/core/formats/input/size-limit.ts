import { LIMITS } from '../../model/limits';
import { byteSize } from '../../model/phrases';
import { UsageError } from '../../net/usage-error';
import { FORMAT } from '../capture-file/versions';
import { isGzip } from './gunzip';
import { openFile, type OpenFile } from './open-file';
import { peek, type Bytes } from './peek';

/** Deflate cannot compress by more than this factor. */
const MAX_GZIP_RATIO = 1032;

/** Escapes and base64 make the file of a full capture larger than its bytes, and it must still open. */
const limitFor = ({ members }: OpenFile): number => LIMITS.captureBytes * (members.format === FORMAT ? 2 : 1);

const tooLarge = (limit: number): UsageError =>
  new UsageError(
    `The file holds over ${byteSize(limit)}, and a capture holds at most ${byteSize(LIMITS.captureBytes)}. Split it into smaller files.`,
  );

/** Streams a file's content, and throws once that passes the limit for its format. */
export async function* withinLimit(file: OpenFile): AsyncGenerator<Uint8Array> {
  const limit = limitFor(file);
  let size = 0;
  for await (const chunk of file.bytes) {
    if ((size += chunk.length) > limit) throw tooLarge(limit);
    yield chunk;
  }
}

/**
 * Refuses a file that is too large before any of it is parsed or kept. A gzipped one has to be unpacked for that: the
 * size in its last four bytes wraps at 4 GiB, and is missing if the file is cut off.
 */
export async function requireWithinLimit(size: number, read: () => Bytes): Promise<void> {
  if (size * MAX_GZIP_RATIO <= LIMITS.captureBytes) return;
  const packed = await peek(read(), 2);
  const file = await openFile(packed.bytes);
  try {
    if (size > limitFor(file)) throw tooLarge(limitFor(file));
    if (isGzip(packed.head)) for await (const _chunk of withinLimit(file));
  } finally {
    await file.close();
  }
}
