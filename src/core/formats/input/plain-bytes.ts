import { encodeUtf8 } from '../../framing/bytes';
import { gunzip, isGzip } from './gunzip';
import { peek, type Bytes } from './peek';

const DAMAGED_GZIP = 'The compressed data is cut off or damaged, so the end of the file may be missing.';

/** A file's content as UTF-8 with no byte-order mark, however it was saved. Other bytes pass unchanged. */
export async function* plainBytes(source: Bytes, remarks: string[]): AsyncGenerator<Uint8Array> {
  const packed = await peek(source, 2);
  const unpacked = isGzip(packed.head)
    ? gunzip(packed.bytes, () => remarks.push(DAMAGED_GZIP))
    : packed.bytes;
  const { head, bytes } = await peek(unpacked, 4);
  const utf16 = utf16Label(head);
  if (utf16) {
    const decoder = new TextDecoder(utf16);
    for await (const chunk of bytes) yield encodeUtf8(decoder.decode(chunk, { stream: true }));
    yield encodeUtf8(decoder.decode());
    return;
  }
  let markLength = head[0] === 0xef && head[1] === 0xbb && head[2] === 0xbf ? 3 : 0;
  for await (const chunk of bytes) {
    yield chunk.subarray(markLength);
    markLength = 0;
  }
}

/** Every format starts with ASCII, whose zero bytes give UTF-16 away even without a mark. */
function utf16Label([a, b, c, d]: Uint8Array): string | undefined {
  if ((a === 0xff && b === 0xfe) || (a && b === 0 && c && d === 0)) return 'utf-16le';
  if ((a === 0xfe && b === 0xff) || (a === 0 && b && c === 0 && d)) return 'utf-16be';
  return undefined;
}
