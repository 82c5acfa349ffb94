import { parse } from 'jsonc-parser';
import { decodeUtf8 } from '../../framing/bytes';
import { asObject, type JsonObject } from '../../json/values';
import { gunzip, isGzip } from './gunzip';
import { peek, type Bytes, type Peeked } from './peek';
import { asUtf8 } from './text';

/** A file's content as UTF-8, with enough of its start read to recognise its format. */
export interface OpenFile extends Peeked {
  /** The start, from the first character that is not white space. */
  text: string;
  /** As much of the first JSON object as the start holds. */
  members: JsonObject;
}

const START_BYTES = 65_536;

/** Streams a file as UTF-8, whether or not it is gzipped or in UTF-16. */
export async function* contentOf(source: Bytes, unpack: (gzip: Bytes) => Bytes): AsyncGenerator<Uint8Array> {
  const { head, bytes } = await peek(source, 2);
  yield* asUtf8(isGzip(head) ? unpack(bytes) : bytes);
}

export async function openFile(source: Bytes, onGzipDamage = (): void => {}): Promise<OpenFile> {
  const file = await peek(
    contentOf(source, (gzip) => gunzip(gzip, onGzipDamage)),
    START_BYTES,
  );
  const text = decodeUtf8(file.head).trimStart();
  return { ...file, text, members: /^[{/]/.test(text) ? partialObject(text) : {} };
}

/** Parses as much of a JSON object as a text holds. */
export function partialObject(text: string): JsonObject {
  try {
    return asObject(parse(text));
  } catch {
    // It is nested too deeply for the parser.
    return {};
  }
}
