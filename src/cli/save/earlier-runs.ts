import { createReadStream, statSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { pipeline } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { constants, createGunzip } from 'node:zlib';
import { VERSION } from '../../core/formats/capture-file/versions';
import { contentOf } from '../../core/formats/input/open-file';
import type { Bytes } from '../../core/formats/input/peek';
import { Json } from '../../core/json/json';
import type { Destination } from './destination';
import { GrowingFile, type Addition } from './growing-file';
import { PRIVATE_MODE, replaceFile } from './replace';

/** What a file holds already. In every format that is a first line, an item on each further line, and a last line. */
export interface EarlierRuns {
  firstLine: string | undefined;
  items: number;
  /** Absent if its writer was killed. */
  lastLine: string | undefined;
  /** In bytes of text, up to the end of the last whole item. */
  length: number;
  highest: { at: number; exchange: number; connection: number; standIn: number };
}

const LF = 0x0a;
const READ_BYTES = 1 << 20;

/** A quote inside a string is escaped, so the first three match only real members. Parsing would take ten times as long. */
const NUMBERS: Record<keyof EarlierRuns['highest'], RegExp> = {
  at: /"at":\s*([\d.e+-]+)/g,
  exchange: /"exchange":\s*(\d{1,15})/g,
  connection: /"connection":\s*"[^"\d]*(\d{1,15})"/g,
  standIn: /(?:"standIns":\s*|MASKED-|~#|["=]\*(?=\d{1,5}[*"\\]))(\d{1,9})/g,
};
/** A body that is not UTF-8, or a text inside one, may hide a stand-in. These are "MASKED" at each of three offsets. */
const STAND_IN_AS_BASE64 = /TUFTS0VE[\w+/]{4,20}|[\w+/]{2}1BU0tFR[\w+/]{4,20}|[\w+/]{3}NQVNLRU[\w+/]{4,20}/g;

export async function readEarlierRuns({ path, format }: Destination): Promise<EarlierRuns> {
  const highest = { at: 0, exchange: 0, connection: 0, standIn: 0 };
  const earlier: EarlierRuns = { firstLine: undefined, items: 0, lastLine: undefined, length: 0, highest };
  if (!statSync(path, { throwIfNoEntry: false })?.size) return earlier;
  const isLast = format === 'wirelens' ? /^\{(.{0,40},\s*)?"type":\s*"end"/ : /^\]/;
  let offset = 0;

  for await (const block of wholeLines(textOf(path))) {
    // One character for each byte, so that a place in the text is a place in the file.
    const text = block.toString('latin1');
    noteHighest(text, highest);
    for (const line of text.split(/(?<=\n)/)) {
      const start = offset;
      offset += line.length;
      const item = line.trimEnd().replace(/,$/, '');
      if (item === '') continue;
      if (earlier.lastLine !== undefined)
        throw new Error('something follows its end, so it cannot be added to');
      const decoded = (): string => Buffer.from(item, 'latin1').toString();
      if (earlier.firstLine === undefined) earlier.firstLine = decoded();
      else if (isLast.test(item)) earlier.lastLine = decoded();
      else if (line.endsWith('\n') || Json.tryParse(item)) earlier.items++;
      // It was being written when its tap was killed.
      else continue;
      if (earlier.lastLine === undefined) earlier.length = start + item.length;
    }
    if (earlier.firstLine !== undefined && !earlier.firstLine.endsWith(format === 'wirelens' ? '}' : '['))
      throw new Error('it has been reformatted, so it cannot be added to');
  }
  return earlier;
}

function noteHighest(text: string, highest: EarlierRuns['highest']): void {
  for (const [name, pattern] of Object.entries(NUMBERS) as [keyof typeof highest, RegExp][])
    for (const [, number] of text.matchAll(pattern))
      highest[name] = Math.max(highest[name], Number(number) || 0);
  for (const [base64] of text.matchAll(STAND_IN_AS_BASE64))
    noteHighest(Buffer.from(base64, 'base64').toString('latin1'), highest);
}

export async function* wholeLines(bytes: Bytes): AsyncGenerator<Buffer> {
  let unfinished: Uint8Array[] = [];
  for await (const chunk of bytes) {
    const end = chunk.lastIndexOf(LF) + 1;
    if (end > 0) {
      yield Buffer.concat([...unfinished, chunk.subarray(0, end)]);
      unfinished = [];
    }
    unfinished.push(chunk.subarray(end));
  }
  yield Buffer.concat(unfinished);
}

/** Node's own gunzip works off the main thread, and so does not hold up traffic. */
const gunzipped = (bytes: Bytes): Bytes =>
  pipeline(bytes, createGunzip({ finishFlush: constants.Z_SYNC_FLUSH, chunkSize: READ_BYTES }), () => {});

/** Gzip that breaks off gives what it has. Damage throws, since what lies behind it would be lost. */
const textOf = (path: string, size = Infinity): Bytes =>
  contentOf(createReadStream(path, { highWaterMark: READ_BYTES, end: size - 1 }), gunzipped);

/** The first `length` bytes of the text. Only `stableBytes` of the file are read, since the rest may be being written. */
export async function* earlierText(path: string, length: number, stableBytes?: number): Bytes {
  let left = length;
  for await (const chunk of length > 0 ? textOf(path, stableBytes) : []) {
    yield chunk.subarray(0, left);
    if ((left -= chunk.length) <= 0) return;
  }
}

/** Version 2 only adds to version 1, so a file needs just the new number, by which an older release then refuses it. */
const renumbered = (text: string): string => text.replace(/("version":\s*)1\b/, `$1${VERSION}`);

async function* withNewVersion(text: Bytes): Bytes {
  let isFirst = true;
  for await (const block of wholeLines(text)) {
    yield isFirst ? Buffer.from(renumbered(block.toString('latin1')), 'latin1') : block;
    isFirst = false;
  }
}

/** Adds the first text of a run after the earlier ones, and keeps the file open for more. */
export async function reopen(
  destination: Destination,
  { length, firstLine = '' }: EarlierRuns,
  addition: Addition,
): Promise<GrowingFile> {
  const { path, gzip, format } = destination;
  const bytesAt = async (range: object): Promise<Buffer> =>
    length > 0 ? buffer(createReadStream(path, range)) : Buffer.of();
  const copyOf = (text: Bytes): Promise<GrowingFile> =>
    rewrite(destination, text, (copy) => copy.append(...addition));
  if (format === 'wirelens' && renumbered(firstLine) !== firstLine)
    return copyOf(withNewVersion(earlierText(path, length)));
  // A finished gzip stream cannot be appended to, and nor can text in another encoding than UTF-8.
  if (length > 0 && (gzip || String(await bytesAt({ end: 1 })) !== '{"'))
    return copyOf(earlierText(path, length));
  const handle = await open(path, length > 0 ? 'r+' : 'w+', PRIVATE_MODE);
  const file = new GrowingFile(handle, gzip, length, await bytesAt({ start: length }));
  await file.append(...addition);
  return file;
}

/** Replaces the file by the earlier text and what `add` appends, given that text's length. Keeps it open for more. */
export async function rewrite(
  { path, gzip }: Destination,
  earlier: Bytes,
  add: (copy: GrowingFile, length: number) => Promise<void>,
): Promise<GrowingFile> {
  let copy!: GrowingFile;
  await replaceFile(path, async (file) => {
    copy = new GrowingFile(file, gzip);
    let length = 0;
    for await (const chunk of earlier) {
      await copy.append(chunk, '');
      length += chunk.length;
    }
    await add(copy, length);
  });
  return copy.movedTo(await open(path, 'r+'));
}
