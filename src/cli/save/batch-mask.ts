import { Capture, type Entry } from '../../core/capture/capture';
import { entriesOf, type SizedRecord } from '../../core/capture/entries';
import { CaptureMask } from '../../core/capture/masking/capture-mask';
import type { Secrets } from '../../core/capture/masking/secrets';
import { Unsearchable } from '../../core/capture/masking/unsearchable';
import type { ChunkRecord, Timed } from '../../core/capture/records';
import { NO_BYTES, concatBytes } from '../../core/framing/bytes';
import { GrpcMessages } from './grpc-messages';

const LF = 0x0a;
/** As far as masking looks back for the start of a secret. */
export const OVERLAP_BYTES = 8192;

type Chunk = [record: Timed<ChunkRecord>, bytes: Uint8Array];

/** One body that is still open. */
interface Body {
  /** The end of what has been written, unmasked, since the name of a secret may be there. */
  given: Chunk | undefined;
  /** An unfinished line, which may end in half a secret. */
  held: Chunk[];
}

export const bodyKey = (exchange: unknown, isStderr = false): string => `${String(exchange)} ${isStderr}`;

/** Masks traffic batch by batch, and keeps of it only the ends of the bodies that are still open. */
export class BatchMask {
  readonly #secrets: Secrets;
  readonly #bodies = new Map<string, Body>();
  /** The exchanges that are WebSockets, on which each chunk is a whole message. */
  readonly #sockets = new Set<number>();
  readonly #grpc = new GrpcMessages();
  readonly #unsearchable = new Unsearchable();

  constructor(secrets: Secrets) {
    this.#secrets = secrets;
  }

  /** What is held back comes with a later batch, and keeps its earlier time. */
  async mask(arrived: Entry[], isLast: boolean): Promise<Entry[]> {
    // Only the start of a body shows that it is compressed, and a later batch lacks that.
    const blanked = arrived.map((entry): Entry => [entry[0], this.#unsearchable.blanked(...entry)]);
    const { heads, entries: batch } = await this.#grpc.regroup(blanked, isLast);
    const before: Chunk[] = [];
    const entries: Entry[] = [];
    const grown = new Map<string, Chunk[]>();
    const resume = (key: string): Chunk[] => {
      const { given, held = [] } = this.#bodies.get(key) ?? {};
      if (this.#bodies.delete(key) && given) before.push(given);
      entries.push(...held);
      return grown.set(key, grown.get(key) ?? (given ? [given, ...held] : held)).get(key)!;
    };
    for (const entry of batch) {
      const [record] = entry;
      if (record.type === 'request' && record.channel === 'websocket') this.#sockets.add(record.exchange);
      if (record.type === 'chunk' && !this.#sockets.has(record.exchange) && !this.#grpc.isMessage(entry))
        resume(bodyKey(record.exchange, record.isStderr)).push(entry as Chunk);
      if (record.type === 'close') {
        this.#sockets.delete(record.exchange);
        for (const key of [bodyKey(record.exchange), bodyKey(record.exchange, true)]) {
          if (this.#bodies.has(key)) resume(key);
          grown.delete(key);
        }
      }
      entries.push(entry);
    }
    if (isLast) for (const key of this.#bodies.keys()) resume(key);

    // For each entry that is partly held back, how many of its bytes can be written now.
    const cuts = new Map<Entry, number>();
    for (const [key, chunks] of isLast ? [] : grown) this.#bodies.set(key, holdBack(chunks, before, cuts));
    const masked = await this.#masked([...heads, ...before], entries);
    return masked.flatMap(([record, bytes], index): Entry[] => {
      const cut = cuts.get(entries[index]!);
      return cut === 0 ? [] : [[record, bytes.subarray(0, cut)]];
    });
  }

  async #masked(before: Entry[], entries: Entry[]): Promise<Entry[]> {
    const capture = new Capture();
    for (const entry of before) capture.append(...entry);
    const mask = new CaptureMask(capture, this.#secrets, {
      records: capture.length,
      bytes: capture.byteCount,
    });
    for (const entry of entries) capture.append(...entry);
    const records = before.map(([record, bytes]): SizedRecord => [record, bytes.length]);
    while (mask.done.records < capture.length) records.push(...(await mask.step()).records);
    const masked: Entry[] = [];
    for await (const entry of entriesOf(records, (index) => mask.segment(index))) masked.push(entry);
    return masked.slice(before.length);
  }
}

/** Walks back from the end of a body to its last line break, and notes in `cuts` which chunks that shortens. */
function holdBack(chunks: Chunk[], before: Chunk[], cuts: Map<Entry, number>): Body {
  const held: Chunk[] = [];
  const given: Uint8Array[] = [];
  let [room, wanted] = [OVERLAP_BYTES, OVERLAP_BYTES];
  for (const chunk of chunks.toReversed()) {
    const [record, bytes] = chunk;
    const mayHold = room > 0 && !(chunk === chunks[0] && before.includes(chunk));
    const cut = mayHold ? Math.max(bytes.lastIndexOf(LF) + 1, bytes.length - room) : bytes.length;
    if (cut < bytes.length) {
      cuts.set(chunk, cut);
      held.unshift([record, Uint8Array.from(bytes.subarray(cut))]);
    }
    room = cut > 0 ? 0 : room - bytes.length;
    given.unshift(bytes.subarray(Math.max(cut - wanted, 0), cut));
    wanted -= given[0]!.length;
    if (wanted === 0) break;
  }
  // The bytes are copied, or they would keep the whole batch in memory.
  return { given: [chunks[0]![0], concatBytes([NO_BYTES, ...given])], held };
}
