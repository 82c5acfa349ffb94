import { LIMITS } from '../../model/limits';
import { byteSize } from '../../model/phrases';
import { UsageError } from '../../net/usage-error';
import { FORMAT } from '../capture-file/versions';
import { gunzip, isGzip } from './gunzip';
import { OPENING_BYTES, openingOf, type Opening } from './opening';
import { peek, type Bytes } from './peek';
import { plainBytes } from './plain-bytes';

/** Deflate can do no better. */
const MAX_GZIP_RATIO = 1032;

/** Escapes and base64 make the file of a full capture larger than its bytes, and it must still open. */
const limitFor = ({ members }: Opening): number => LIMITS.captureBytes * (members.format === FORMAT ? 2 : 1);

const tooLarge = (limit: number): UsageError =>
  new UsageError(
    `The file holds over ${byteSize(limit)}, and a capture holds at most ${byteSize(LIMITS.captureBytes)}.`,
  );

/** Throws once more has come than a file that opens like this may hold. */
export async function* withinLimit(bytes: Bytes, opening: Opening): AsyncGenerator<Uint8Array> {
  const limit = limitFor(opening);
  let size = 0;
  for await (const chunk of bytes) {
    if ((size += chunk.length) > limit) throw tooLarge(limit);
    yield chunk;
  }
}

/** Refuses a file that is too large before any of it is parsed or kept. Only unpacking shows the size of a gzipped one. */
export async function requireWithinLimit(
  size: number,
  read: () => Bytes,
  unpack = (bytes: Bytes): Bytes => gunzip(bytes, () => {}),
): Promise<void> {
  if (size * MAX_GZIP_RATIO <= LIMITS.captureBytes) return;
  const packed = await peek(read(), 2);
  const file = await peek(plainBytes(packed.bytes, []), OPENING_BYTES);
  await file.close();
  const limit = limitFor(openingOf(file));
  let unpacked = 0;
  try {
    if (size <= limit && isGzip(packed.head))
      for await (const { length } of unpack(read())) if ((unpacked += length) > limit) break;
  } catch {
    // Damage is for the reader to report, with all that came before it.
  }
  if (Math.max(size, unpacked) > limit) throw tooLarge(limit);
}
