/** Every text file is UTF-8, or UTF-16 with a byte-order mark, as PowerShell's `>` writes it. Nothing is guessed. */
import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { encodeUtf8, NO_BYTES } from '../../framing/bytes';
import { UsageError } from '../../net/usage-error';
import { peek, type Bytes } from './peek';

export const NOT_TEXT =
  'The file is not UTF-8, or UTF-16 with a byte-order mark. Save it as UTF-8, and try again.';

const UTF8_MARK_BYTES = 3;

/** It drops the byte-order mark, and throws on bytes that are not valid. */
const decoderFor = (start: Uint8Array): TextDecoder =>
  new TextDecoder(getBOMEncoding(start) ?? 'utf-8', { fatal: true });

function tryDecode(decoder: TextDecoder, bytes: Uint8Array, stream: boolean): string | undefined {
  try {
    return decoder.decode(bytes, { stream });
  } catch {
    return undefined;
  }
}

/** Decodes a whole file, such as a config. */
export function decodeTextFile(bytes: Uint8Array): string {
  const text = tryDecode(decoderFor(bytes), bytes, false);
  // No text holds NUL, and UTF-16 without its mark would otherwise pass for UTF-8.
  return text === undefined || text.includes('\0') ? refuse() : text;
}

/**
 * Streams a file as UTF-8 without a byte-order mark. UTF-8 passes unchecked, so that its reader can say which line is
 * not valid and still show the rest. If UTF-16 is cut off inside a character, that character is dropped.
 */
export async function* asUtf8(source: Bytes): AsyncGenerator<Uint8Array> {
  const { head, bytes } = await peek(source, UTF8_MARK_BYTES);
  const decoder = decoderFor(head);
  let skipped = getBOMEncoding(head) === 'utf-8' ? UTF8_MARK_BYTES : 0;
  for await (const chunk of bytes) {
    if (decoder.encoding === 'utf-8') yield chunk.subarray(skipped);
    else yield encodeUtf8(tryDecode(decoder, chunk, true) ?? refuse());
    skipped = 0;
  }
}

/** Returns a function that takes a stream's chunks in turn, and says whether each continues it as valid UTF-8. */
export function utf8Check(): (chunk: Uint8Array) => boolean {
  const decoder = decoderFor(NO_BYTES);
  return (chunk) => tryDecode(decoder, chunk, true) !== undefined;
}

function refuse(): never {
  throw new UsageError(NOT_TEXT);
}
