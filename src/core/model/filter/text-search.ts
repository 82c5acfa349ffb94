import type { ByteStream } from '../../capture/byte-stream';
import { decodeUtf8 } from '../../framing/bytes';
import { frameOf } from '../exchanges/frame-contents';
import type { Payloads } from '../rows/payloads';
import { isTerminalText, type RowClass } from '../rows/row-index';
import { hasEscapes, withoutEscapes } from '../terminal-text';
import { finderOf, mayBeEscaped } from './escaped-text';
import type { Filter } from './filter';

const [UNREAD, MISS, HIT] = [0, 1, 2];

/** Nearly every event is written like this, which spares it the parser. */
const PLAIN_EVENT = /(?:(?:event|id|retry):.*\r?\n){0,3}data: ?(.*)\r?\n\r?\n/y;
const MAY_BE_BATCH = /^\s*\[/;

/** Tests payloads against a filter's text terms, each row once. It reads bytes in bulk, and parses no JSON. */
export class TextSearch {
  readonly #payloads: Payloads;
  readonly #holds: TextTest;
  /** A payload cannot hold one of these unless its frame's bytes do. */
  readonly #requiredWords: string[];
  #verdicts = new Uint8Array(0);

  constructor(payloads: Payloads, texts: Filter['texts']) {
    this.#payloads = payloads;
    this.#holds = textTest(texts);
    this.#requiredWords = texts.flatMap(({ sought, isWanted }) =>
      isWanted && typeof sought === 'string' && !mayBeEscaped(sought) ? [sought] : [],
    );
  }

  /** Absent for a row that is still to be read. */
  verdict(row: number): boolean | undefined {
    const verdict = row < this.#verdicts.length ? this.#verdicts[row] : UNREAD;
    return verdict === UNREAD ? undefined : verdict === HIT;
  }

  /** Reads a batch of the rows that pass, from `first` on. Yields wherever the caller may take a break. */
  async *read(first: number, passes: (row: number) => boolean): AsyncGenerator<void> {
    const { length } = this.#payloads.model.rows;
    if (length > this.#verdicts.length) {
      const larger = new Uint8Array(Math.ceil(length * 1.5));
      larger.set(this.#verdicts);
      this.#verdicts = larger;
    }
    const ranges = rangesFrom(this.#payloads, first, (row) => !this.#verdicts[row] && passes(row));
    const loading = ranges.map(async ({ body, start, end }) => body?.read(start, end - start));
    // Each read is awaited below. This keeps a failure from going unhandled if the search is dropped first.
    void Promise.allSettled(loading);
    for (const [i, range] of ranges.entries()) {
      yield* this.#search(range, await loading[i]);
      yield;
    }
  }

  async *#search(range: ReadRange, bytes: Uint8Array | undefined): AsyncGenerator<void> {
    const whole = bytes ? decodeUtf8(bytes) : '';
    const lowerCase = this.#requiredWords.length > 0 ? whole.toLowerCase() : '';
    const isText = !this.#payloads.model.rows.classOf(range.rows[0]!).framing?.startsWith('grpc');
    const lacksWords = bytes && isText && !this.#requiredWords.every((words) => lowerCase.includes(words));
    // A colour code may lie in the middle of the words.
    if (lacksWords && !hasEscapes(whole)) {
      for (const row of range.rows) this.#verdicts[row] = MISS;
      return;
    }
    for (const row of range.rows) {
      let text = bytes && this.#frameText(row, range.start, bytes, whole);
      if (text === undefined || MAY_BE_BATCH.test(text)) {
        text = await this.#payloads.text(row);
        yield;
      }
      const rowClass = this.#payloads.model.rows.classOf(row);
      if (isTerminalText(rowClass)) text = withoutEscapes(text);
      const isPlain = !bytes && isPlainHttp(rowClass);
      const caption = isPlain ? await this.#payloads.caption(row) : undefined;
      const test = this.#holds(text, caption && `${caption.label} ${caption.summary}`.toLowerCase());
      let step = test.next();
      for (; !step.done; step = test.next()) yield;
      this.#verdicts[row] = step.value ? HIT : MISS;
    }
  }

  #frameText(row: number, offset: number, bytes: Uint8Array, whole: string): string {
    const { rows } = this.#payloads.model;
    const { exchange, from, framing } = rows.classOf(row);
    const start = rows.start(row) - offset;
    const end = start + rows.size(row);
    // Byte offsets are character offsets only if every character is one byte.
    if (framing === 'sse' && whole.length === bytes.length) {
      PLAIN_EVENT.lastIndex = start;
      const data = PLAIN_EVENT.exec(whole)?.[1];
      if (data !== undefined && PLAIN_EVENT.lastIndex === end) return data;
    }
    const frame = frameOf(exchange!, from!, framing!, bytes.subarray(start, end));
    return frame.text ?? frame.sse?.stray ?? '';
  }
}

/** `caption` is in lower case. A regular expression is about the payload alone. */
type TextTest = (text: string, caption?: string) => Generator<void, boolean>;

/** Whether a payload meets all of a filter's text terms. The test yields wherever its caller may take a break. */
export function textTest(texts: Filter['texts']): TextTest {
  const terms = texts.map(({ sought, isWanted }) => ({
    sought: typeof sought === 'string' ? finderOf(sought) : sought,
    isWanted,
  }));
  return function* (text, caption) {
    let lowerCase: string | undefined;
    for (const { sought, isWanted } of terms) {
      const isFound =
        typeof sought === 'function'
          ? sought((lowerCase ??= text.toLowerCase())) || (caption !== undefined && sought(caption))
          : yield* sought.search(text);
      if (isFound !== isWanted) return false;
    }
    return true;
  };
}

/** Rows that lie near one another in one body, and so are read as one. Without a body, each is read alone. */
interface ReadRange {
  body: ByteStream | undefined;
  start: number;
  end: number;
  rows: number[];
}

/** A request or a response without a message. Its row shows what its body lacks, such as a status or an address. */
const isPlainHttp = ({ method, kind }: RowClass): boolean =>
  method === undefined && (kind === 'request' || kind === 'response');

const RANGE_BYTES = 1 << 17;
/** What is asked of the store at once, so that its waits overlap. */
const BATCH_BYTES = 1 << 21;
const BATCH_RANGES = 64;
const BATCH_ROWS = 1 << 15;

/** The next batch of the rows that are wanted, from `first` on. */
function rangesFrom(payloads: Payloads, first: number, isWanted: (row: number) => boolean): ReadRange[] {
  const { rows } = payloads.model;
  const ranges: ReadRange[] = [];
  const latest = new Map<ByteStream | undefined, ReadRange>();
  const limit = Math.min(first + BATCH_ROWS, rows.length);
  let bytes = 0;
  let rowClass: RowClass | undefined;
  let body: ByteStream | undefined;
  for (let row = first; row < limit && bytes < BATCH_BYTES && ranges.length < BATCH_RANGES; row++) {
    if (!isWanted(row)) continue;
    if (rows.classOf(row) !== rowClass) {
      rowClass = rows.classOf(row);
      // Every element of a batch spans its whole frame.
      body = rowClass.item || isPlainHttp(rowClass) ? undefined : payloads.bodyOf(row);
    }
    const start = body ? rows.start(row) : 0;
    const end = body ? start + rows.size(row) : 0;
    let range = latest.get(body);
    if (!range || start < range.start || end - range.start > RANGE_BYTES) {
      range = { body, start, end: start, rows: [] };
      ranges.push(range);
      latest.set(body, range);
    }
    range.rows.push(row);
    bytes += Math.max(end - range.end, 0);
    range.end = Math.max(range.end, end);
  }
  return ranges;
}
