/**
 * Finds the messages in one direction of an HTTP/1.1 connection, and keeps each byte as it came. Node's own parser
 * does not give the bytes back, and refuses much that a broken server sends and its client should see.
 */
import type { Readable } from 'node:stream';
import type { Header } from '../../core/capture/records';
import type { PieceQueue } from '../../core/net/ports/piece-queue';
import { queueOf, type WirePiece } from './wire-piece';

export interface MessageHead {
  /** The start line, each header and the blank line, with their line ends. One character stands for one byte. */
  lines: string[];
  headers: Header[];
}

/** Infinity for a body that ends with the connection. */
export type BodyLength = number | 'chunked';

/** The bytes are not HTTP, as opposed to a connection that failed. */
export class NotHttp extends Error {}

const [CR, LF] = [0x0d, 0x0a];
const NO_BYTES: Buffer = Buffer.alloc(0);
/** Far more than any client or server accepts. */
const MAX_HEAD_BYTES = 1 << 20;

export class HttpReader {
  readonly #queue: PieceQueue;
  #buffer = NO_BYTES;

  constructor(socket: Readable) {
    this.#queue = queueOf(socket);
  }

  /** Waits for a byte to read. False if the peer has ended its side. */
  hasMore(): boolean | Promise<boolean> {
    return this.#buffer.length > 0 || this.#fill();
  }

  /** `start` matches what the first bytes of a head may be, so that anything else is known at once. */
  async head(start: RegExp): Promise<MessageHead> {
    for (;;) {
      const buffer = this.#buffer;
      // Some clients send a line end after a body.
      let first = 0;
      while (buffer[first] === CR || buffer[first] === LF) first++;
      if (first < buffer.length && !start.test(buffer.toString('latin1', first, first + 16)))
        throw new NotHttp('it is not HTTP/1.1');
      for (let end = first; (end = buffer.indexOf(LF, end) + 1) > 0;) {
        if (buffer[end] === CR) end++;
        if (buffer[end] === LF) return parseHead(this.#take(end + 1).toString('latin1'));
      }
      await this.#fillLine('head');
    }
  }

  /** Throws if the body breaks off. What was not given out then is still to be read. */
  async *body(length: BodyLength): AsyncGenerator<WirePiece, void> {
    if (length === 'chunked') return yield* this.#chunks();
    for (let left = length; left > 0;) {
      if (this.#buffer.length === 0 && !(await this.#fill())) {
        if (left === Infinity) return;
        throw new Error('it ended before its body did');
      }
      const data = this.#take(left);
      left -= data.length;
      yield { wire: data, data };
    }
  }

  /**
   * All the whole chunks that have come make one piece, since a flood has thousands in each read. A part of a chunk
   * is a piece of its own, so that each read has a place where the tap can start to act.
   */
  async *#chunks(): AsyncGenerator<WirePiece, void> {
    let left = 0;
    let isInsideChunk = false;
    for (;;) {
      const buffer = this.#buffer;
      const pieces: Buffer[] = [];
      let position = 0;
      let line: string | undefined;
      let isAtSeam = false;
      const finishesChunk = isInsideChunk;
      while (position < buffer.length && !isAtSeam) {
        if (left > 0) {
          const piece = buffer.subarray(position, position + left);
          pieces.push(piece);
          position += piece.length;
          left -= piece.length;
          continue;
        }
        const whole = isInsideChunk ? undefined : plainChunksAt(buffer, position);
        if (whole) {
          pieces.push(whole.data);
          position = whole.end;
          continue;
        }
        const end = buffer.indexOf(LF, position) + 1;
        if (end === 0) break;
        const next = buffer.toString('latin1', position, end);
        if (isInsideChunk ? !isBlank(next) : (left = chunkSize(next) ?? 0) === 0) {
          line = next;
          break;
        }
        if (!isInsideChunk && position > 0 && end + left + 2 > buffer.length) [isAtSeam, left] = [true, 0];
        else {
          isInsideChunk = !isInsideChunk;
          isAtSeam = finishesChunk;
          position = end;
        }
      }
      if (position > 0) {
        const data = pieces.length === 1 ? pieces[0]! : Buffer.concat(pieces);
        yield { wire: this.#take(position), data, isUnfinished: isInsideChunk };
      }
      if (isAtSeam) continue;
      if (line === undefined) await this.#fillLine('body');
      else if (!isInsideChunk && chunkSize(line) === 0) return yield* this.#trailers();
      else throw new NotHttp('its chunked encoding is broken');
    }
  }

  async *#trailers(): AsyncGenerator<WirePiece, void> {
    for (;;) {
      const end = this.#buffer.indexOf(LF) + 1;
      if (end === 0) await this.#fillLine('body');
      else {
        const wire = this.#take(end);
        yield { wire, data: NO_BYTES, kind: 'trailer' };
        if (isBlank(wire.toString('latin1'))) return;
      }
    }
  }

  async #fillLine(part: 'head' | 'body'): Promise<void> {
    if (this.#buffer.length > MAX_HEAD_BYTES) throw new NotHttp(`a line of its ${part} does not end`);
    if (!(await this.#fill())) throw new Error(`it ended before its ${part} did`);
  }

  async #fill(): Promise<boolean> {
    const piece = await this.#queue.read();
    if (!('bytes' in piece)) return false;
    const bytes = piece.bytes as Buffer;
    this.#buffer = this.#buffer.length === 0 ? bytes : Buffer.concat([this.#buffer, bytes]);
    return true;
  }

  #take(length: number): Buffer {
    const buffer = this.#buffer;
    this.#buffer = length < buffer.length ? buffer.subarray(length) : NO_BYTES;
    return buffer.subarray(0, length);
  }
}

const isBlank = (line: string): boolean => line === '\r\n' || line === '\n';

const HEX_DIGITS = Int8Array.from({ length: 256 }, (_, byte) =>
  '0123456789abcdef'.indexOf(String.fromCharCode(byte).toLowerCase()),
);

/** The data of a run of chunks that are all there and are written in the usual way, with no object made for each. */
function plainChunksAt(buffer: Buffer, start: number): { data: Buffer; end: number } | undefined {
  /** Where each chunk's data starts, and where it ends. */
  const bounds: number[] = [];
  let end = start;
  for (;;) {
    let [size, at] = [0, end];
    for (; at < end + 8 && HEX_DIGITS[buffer[at] ?? 0]! >= 0; at++)
      size = size * 16 + HEX_DIGITS[buffer[at]!]!;
    const [from, to] = [at + 2, at + 2 + size];
    if (size === 0 || !isLineEnd(buffer, at) || !isLineEnd(buffer, to)) break;
    bounds.push(from, to);
    end = to + 2;
  }
  if (bounds.length === 0) return undefined;
  if (bounds.length === 2) return { data: buffer.subarray(bounds[0], bounds[1]), end };
  const joined = Buffer.from(buffer.subarray(start, end));
  let size = 0;
  for (let index = 0; index < bounds.length; index += 2) {
    const [from, to] = [bounds[index]! - start, bounds[index + 1]! - start];
    joined.copyWithin(size, from, to);
    size += to - from;
  }
  return { data: joined.subarray(0, size), end };
}

const isLineEnd = (buffer: Buffer, at: number): boolean =>
  at + 2 <= buffer.length && buffer[at] === CR && buffer[at + 1] === LF;

const chunkSize = (line: string): number | undefined =>
  /^0*[\da-f]{1,12}[\s;]/i.test(line) ? parseInt(line, 16) : undefined;

function parseHead(text: string): MessageHead {
  // A line that starts with a space continues the one before it.
  const lines = text.match(/^[\r\n]*[^\n]*\n|[^\n]*\n(?:[ \t][^\n]*\n)*/g)!;
  const headers: Header[] = [];
  for (let index = 1; index < lines.length - 1; index++) {
    const line = lines[index]!;
    const colon = line.indexOf(':');
    headers.push([line.slice(0, colon).trim(), colon === -1 ? '' : line.slice(colon + 1).trim()]);
  }
  return { lines, headers };
}

/** RFC 9112, section 6.3. `otherwise` is for a message that names no length. */
export function bodyLength({ headers }: MessageHead, otherwise: number): BodyLength {
  if (/(^|,) *chunked$/i.test(listIn(headers, 'transfer-encoding') ?? '')) return 'chunked';
  const lengths = listIn(headers, 'content-length');
  if (lengths === undefined) return otherwise;
  if (/^(\d+)( *, *\1)*$/.test(lengths)) return Number(/\d+/.exec(lengths)![0]);
  throw new NotHttp('its Content-Length is not one number');
}

/** The values of all the headers with this name, which is given in lower case. */
function listIn(headers: Header[], name: string): string | undefined {
  let list: string | undefined;
  for (const [candidate, value] of headers)
    if (candidate.length === name.length && candidate.toLowerCase() === name)
      list = list === undefined ? value : `${list},${value}`;
  return list;
}

/** `edit` gives each header's value, or nothing to drop it. A line that it does not change keeps its bytes. */
export function editHead(
  { lines, headers }: MessageHead,
  edit: (header: Header) => string | undefined,
  added: Header[] = [],
): MessageHead {
  const edited: MessageHead = { lines: [lines[0]!], headers: [] };
  function add([name, value]: Header, line = `${name}: ${value}\r\n`): void {
    edited.headers.push([name, value]);
    edited.lines.push(line);
  }
  for (const [index, header] of headers.entries()) {
    const value = edit(header);
    if (value !== undefined) add([header[0], value], value === header[1] ? lines[index + 1] : undefined);
  }
  for (const header of added) add(header);
  edited.lines.push(lines.at(-1)!);
  return edited;
}

export const bytesOf = ({ lines }: MessageHead): Buffer => Buffer.from(lines.join(''), 'latin1');

export const RESPONSE_START = /^(HTTP\/|H?T?T?P?$)/i;

export function statusOf({ lines }: MessageHead): { status: number; statusText: string } {
  const [, code, statusText = ''] = /^\s*\S+ +(\d{3}) ?([^\r\n]*)/.exec(lines[0]!) ?? [];
  return { status: Number(code ?? 0), statusText };
}

/** With a length that makes no sense, all that follows is passed on as the body. `method` is the request's. */
export function lengthOfResponse(head: MessageHead, method: string): BodyLength {
  const { status } = statusOf(head);
  if (status === 101) return Infinity;
  if (method === 'HEAD' || status === 204 || status === 304) return 0;
  try {
    return bodyLength(head, Infinity);
  } catch {
    return Infinity;
  }
}
