import { isUtf8 } from 'node:buffer';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { grpcMasking, loadGrpcMasking } from '../../core/capture/masking/grpc';
import { asCharacters } from '../../core/capture/masking/known/spellings';
import { maskMember } from '../../core/capture/masking/mask-record';
import { endOf } from '../../core/capture/masking/rules/found';
import type { Secrets } from '../../core/capture/masking/secrets';
import { fitted } from '../../core/capture/masking/stand-ins';
import type { ExportFormat } from '../../core/engine/files/export';
import { concatBytes } from '../../core/framing/bytes';
import type { Bytes } from '../../core/formats/input/peek';
import { bodyKey, OVERLAP_BYTES } from './batch-mask';
import { BatchSpool } from './batch-spool';
import type { CompressedMessages } from './earlier-grpc';
import { wholeLines } from './earlier-runs';
import { savedLine, type Place } from './saved-line';

const LF = 0x0a;
/** The search runs between the traffic's own turns, so it takes on little at a time. */
const BATCH_BYTES = 100_000;

/** A byte of a body, or a whole member, by its line in a batch and its place in that line. */
interface Position {
  line: number;
  place: number;
  offset: number;
}

type Edit = Position & { text: string };
/** Some bytes of a body, and where they start. */
type Piece = Position & { batch: number; bytes: Uint8Array };

/**
 * Masks known secrets in the text of earlier runs. No rule is applied to them again, and no record is moved or divided.
 * It notes its edits first and makes them while the text is copied, since half a secret may lie far behind the other.
 */
export class EarlierMask {
  readonly #format: ExportFormat;
  readonly #secrets: Secrets;
  readonly #edits = new BatchSpool<Edit>();
  /** By batch, the edits that were found with a later one, or that must be made last. */
  readonly #lateEdits = new Map<number, Edit[]>();
  /** The end of each body that is still open. */
  readonly #tails = new Map<string, Piece[]>();
  /** By exchange, the gRPC calls that are still open. */
  readonly #calls = new Map<unknown, Record<'request' | 'response', CompressedMessages<Piece>>>();
  #hasEarlyEdits = false;

  constructor(format: ExportFormat, secrets: Secrets) {
    this.#format = format;
    this.#secrets = secrets;
  }

  get hasEdits(): boolean {
    return this.#hasEarlyEdits || this.#lateEdits.size > 0;
  }

  async search(text: Bytes, isOutdated: () => boolean): Promise<void> {
    for await (const lines of batchesOf(text)) {
      if (isOutdated()) return;
      await this.#searchBatch(lines);
      await nextTurn();
    }
    for (const exchange of this.#calls.keys()) this.#endCall(exchange);
  }

  /** Takes the text that was searched. A line without an edit stays as it is, byte for byte. */
  async *edited(text: Bytes): AsyncGenerator<Uint8Array> {
    let batch = 0;
    for await (const lines of batchesOf(text)) {
      const edits = [...(await this.#edits.at(batch)), ...(this.#lateEdits.get(batch++) ?? [])];
      for (const [line, ofLine] of grouped(edits, 'line')) {
        const saved = savedLine(lines[line]!, this.#format);
        for (const [place, ofPlace] of grouped(ofLine, 'place')) edit(saved.places[place]!, ofPlace);
        lines[line] = saved.toBytes();
      }
      yield Buffer.concat(lines);
    }
  }

  /** Masks a line that holds no body. */
  maskLine(line: string): string {
    const saved = savedLine(Buffer.from(line), this.#format);
    const unmasked = saved.toBytes();
    for (const { holder, key, encoding } of saved.places)
      if (!encoding) holder[key] = maskMember(key, holder[key] as string, this.#secrets, 'known');
    return saved.toBytes().equals(unmasked) ? line : String(saved.toBytes());
  }

  discard(): Promise<void> {
    return this.#edits.close();
  }

  async #searchBatch(lines: Buffer[]): Promise<void> {
    const batch = this.#edits.length;
    const edits: Edit[] = [];
    const bodies = new Map<string, Piece[]>();
    const closed: unknown[] = [];
    // Most addresses and headers are the same in every request.
    const harmless = new Set<string>();
    for (const [line, bytes] of lines.entries()) {
      const { places, exchange, closes, grpcUrl } = savedLine(bytes, this.#format);
      if (grpcUrl && !this.#calls.has(exchange)) await this.#beginCall(exchange, grpcUrl);
      const call = this.#calls.get(exchange);
      for (const [place, { holder, key, encoding, body, header }] of places.entries()) {
        const value = holder[key] as string;
        if (encoding) {
          const piece = { batch, line, place, offset: 0, bytes: Buffer.from(value, encoding) };
          if (body === undefined) this.#searchBody([], [piece], edits);
          else listIn(bodies, body).push(piece);
          call?.[body === undefined ? 'request' : 'response'].push(piece);
        } else if (call && header) {
          const text = grpcMasking()!.maskHeaderValue([header, value], this.#secrets, 'known');
          if (text !== value) edits.push({ line, place, offset: 0, text });
        } else if (!harmless.has(value)) {
          const text = maskMember(key, value, this.#secrets, 'known');
          if (text === value) harmless.add(value);
          else edits.push({ line, place, offset: 0, text });
        }
      }
      if (!closes) continue;
      closed.push(exchange);
      this.#endCall(exchange);
    }
    const ended = new Set(closed.flatMap((exchange) => [bodyKey(exchange), bodyKey(exchange, true)]));
    for (const [body, pieces] of bodies) {
      const tail = this.#tails.get(body) ?? [];
      this.#searchBody(tail, pieces, edits);
      if (!ended.has(body)) this.#tails.set(body, tailOf([...tail, ...pieces]));
    }
    for (const body of ended) this.#tails.delete(body);
    this.#edits.push(edits);
    this.#hasEarlyEdits ||= edits.length > 0;
  }

  async #beginCall(exchange: unknown, url: string): Promise<void> {
    const [{ CompressedMessages }] = await Promise.all([import('./earlier-grpc'), loadGrpcMasking()]);
    const messagesFrom = (side: 'client' | 'server'): CompressedMessages<Piece> =>
      new CompressedMessages(url, side, this.#secrets, ({ batch, line, place }, offset, text) =>
        listIn(this.#lateEdits, batch).push({ line, place, offset, text }),
      );
    this.#calls.set(exchange, { request: messagesFrom('client'), response: messagesFrom('server') });
  }

  #endCall(exchange: unknown): void {
    for (const messages of Object.values(this.#calls.get(exchange) ?? {})) messages.end();
    this.#calls.delete(exchange);
  }

  #searchBody(tail: Piece[], added: Piece[], edits: Edit[]): void {
    const pieces = [...tail, ...added];
    const seenUpTo = tail.reduce((sum, { bytes }) => sum + bytes.length, 0);
    const body = asCharacters(concatBytes(pieces.map(({ bytes }) => bytes)));
    let [index, pieceStart] = [0, 0];
    for (const span of this.#secrets.spansIn(body, { seenUpTo }, 'known')) {
      if (endOf(span) < seenUpTo || span.standIn === span.value) continue;
      const masked = fitted(span.standIn, span.value.length);
      for (let at = span.start; at < endOf(span);) {
        while (at >= pieceStart + pieces[index]!.bytes.length) pieceStart += pieces[index++]!.bytes.length;
        const { batch, line, place, offset, bytes } = pieces[index]!;
        const text = masked.slice(at - span.start, pieceStart + bytes.length - span.start);
        const list = index < tail.length ? listIn(this.#lateEdits, batch) : edits;
        list.push({ line, place, offset: offset + at - pieceStart, text });
        at += text.length;
      }
    }
  }
}

function edit({ holder, key, encoding, setBase64 }: Place, edits: Edit[]): void {
  const bytes = encoding && Buffer.from(holder[key] as string, encoding);
  for (const { offset, text } of edits) bytes?.write(text, offset, 'latin1');
  if (bytes && encoding === 'utf8' && setBase64 && !isUtf8(bytes)) setBase64(bytes.toString('base64'));
  else holder[key] = bytes ? bytes.toString(encoding) : edits[0]!.text;
}

function tailOf(pieces: Piece[]): Piece[] {
  const tail: Piece[] = [];
  let room = OVERLAP_BYTES;
  for (const piece of pieces.toReversed()) {
    // The bytes are copied, or they would keep the whole body in memory.
    const bytes = new Uint8Array(piece.bytes.subarray(-room));
    tail.push({ ...piece, offset: piece.offset + piece.bytes.length - bytes.length, bytes });
    if ((room -= bytes.length) === 0) break;
  }
  return tail.reverse();
}

/** The same text gives the same batches, however it is read. Each line has its line break. */
async function* batchesOf(text: Bytes): AsyncGenerator<Buffer[]> {
  let lines: Buffer[] = [];
  let size = 0;
  for await (const block of wholeLines(text)) {
    for (let start = 0, end; start < block.length; start = end) {
      end = block.indexOf(LF, start) + 1 || block.length;
      lines.push(block.subarray(start, end));
      if ((size += end - start) < BATCH_BYTES) continue;
      yield lines;
      [lines, size] = [[], 0];
    }
  }
  if (lines.length > 0) yield lines;
}

function listIn<Key, Item>(lists: Map<Key, Item[]>, key: Key): Item[] {
  return lists.get(key) ?? lists.set(key, []).get(key)!;
}

function grouped(edits: Edit[], by: 'line' | 'place'): Map<number, Edit[]> {
  const groups = new Map<number, Edit[]>();
  for (const each of edits) listIn(groups, each[by]).push(each);
  return groups;
}
