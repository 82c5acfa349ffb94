import { randomUUID } from 'node:crypto';
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { clock } from '../../browser/clock';
import { secretsOfAddress, type GivenSecret } from '../../core/capture/masking/known/given-secrets';
import type { Header, Injectable, Side, TapNames } from '../../core/capture/records';
import { SEGMENT_SIZE } from '../../core/capture/segment-store';
import { Changes } from '../../core/engine/changes';
import type { TimedObservation } from '../../core/formats/recording';
import type { Intervention } from '../../core/intercept/api';
import { observationsOf } from '../../core/intercept/observations';
import { LIMITS } from '../../core/model/limits';
import { byteSize } from '../../core/model/phrases';
import type { Ending, Head, HttpResponse, Piece } from '../../core/net/ports';
import { pack, type TapInfo } from '../../core/relay/messages';
import { tell } from '../terminal';
import { LogDecoder, type Close, type LogEntry, type TappedRequest } from './log-decoder';
import { Spool } from './spool';

/** Each entry starts with its time, the length of its JSON and the length of its bytes. */
const PREFIX = { time: 0, jsonLength: 8, byteLength: 12, size: 16 };
/** A reader that has caught up lets entries gather for this long. */
const BATCH_MS = 5;

/** Who sent some bytes. */
export type Source = Side | 'stderr';

/** Records one exchange as the client saw it. Where the server saw something else, an intervention says so. */
export interface ExchangeLog {
  id: number;
  request: TappedRequest;
  /** The next bytes of a body, or of a channel. */
  record(from: Source, bytes: Buffer): void;
  endRequest(isWhole: boolean): void;
  /** One whole frame that the client is given, uncompressed. With the id of an `intervention`, it is the tap's own. */
  deliver(frame: Uint8Array, intervention?: string): void;
  /** Comes after the message if that is the client's, and before whatever the client is given for it. */
  intervene(intervention: Intervention): void;
  respond(head: Head & Injectable): void;
  /** Only the first close counts. */
  close(close: Close): void;
}

/**
 * All that passed through the tap, as it was on the wire. Writing only copies bytes. Each reader decodes them from
 * the start at its own pace, so none can hold the traffic up.
 */
export class TapLog {
  readonly since = clock.now();
  readonly info: TapInfo;
  /** Those that the user gave, in the address and the headers. */
  readonly secrets: GivenSecret[];
  readonly #spool = new Spool();
  readonly #changes = new Changes();
  /** One promise for each page that is reading. It resolves once that page has the last entry, or has left. */
  readonly #watchers = new Set<Promise<unknown>>();
  #lastExchange = 0;
  #isRecording = true;
  #hasEnded = false;

  /** `headers` are those that the user gave. */
  constructor(
    readonly address: string,
    headers: Header[] = [],
    { name, caller }: TapNames = {},
  ) {
    this.info = { id: randomUUID(), address, since: this.since, name, caller };
    this.secrets = secretsOfAddress(address, headers);
  }

  begin(request: TappedRequest): ExchangeLog {
    const exchange = ++this.#lastExchange;
    this.#add({ type: 'request', exchange, request });
    return {
      id: exchange,
      request,
      record: (from, bytes) =>
        this.#add(
          from === 'client'
            ? { type: 'sent', exchange }
            : { type: 'received', exchange, isStderr: from === 'stderr' || undefined },
          bytes,
        ),
      endRequest: (isWhole) => this.#add({ type: 'request-end', exchange, isWhole }),
      deliver: (frame, intervention) => this.#add({ type: 'frame', exchange, intervention }, frame),
      intervene: (intervention) => {
        for (const { observation, bytes } of observationsOf(exchange, intervention))
          this.#add({ type: 'record', exchange, observation }, bytes.length > 0 ? bytes : undefined);
      },
      respond: (head) => this.#add({ type: 'response', exchange, head }),
      close: (close) => this.#add({ type: 'close', exchange, close }),
    };
  }

  note(title: string, text: string): void {
    this.#add({ type: 'note', title, text });
  }

  /** Nothing more is recorded, and readers end after the last entry. */
  end(): void {
    this.#isRecording = false;
    this.#hasEnded = true;
    this.#append({ type: 'end' });
  }

  /** Every entry from the first, in batches. It waits for more until the log ends. */
  async *read(signal?: AbortSignal): AsyncGenerator<TimedObservation[]> {
    const decoder = new LogDecoder(this.secrets);
    let [position, wanted, version] = [0, SEGMENT_SIZE, 0];
    while (!signal?.aborted) {
      if (position === this.#spool.size) {
        if (this.#hasEnded) return;
        version = await this.#changes.after(version);
        await sleep(BATCH_MS);
        continue;
      }
      const block = await this.#spool.read(position, Math.min(wanted, this.#spool.size - position));
      let offset = 0;
      for (let stored = entryAt(block, offset); stored; stored = entryAt(block, offset)) {
        offset = stored.end;
        await decoder.decode(stored.entry, stored.bytes, stored.time);
        if (decoder.byteCount >= SEGMENT_SIZE) yield decoder.take();
      }
      position += offset;
      wanted = offset === 0 ? wanted * 2 : SEGMENT_SIZE;
      const batch = decoder.take();
      if (batch.length > 0) yield batch;
      await nextTurn();
    }
  }

  /** The log as the relay sends it to a page. */
  watch(signal: AbortSignal): HttpResponse {
    const watcher = new Promise((resolve) => signal.addEventListener('abort', resolve));
    this.#watchers.add(watcher);
    void watcher.then(() => this.#watchers.delete(watcher));
    const entries = entriesOf(this.read(signal));
    return {
      head: { status: 200, statusText: 'OK', headers: [] },
      read: () => entries.next().then(({ value }): Piece | Ending => (value ? { bytes: value } : {})),
    };
  }

  async handedOver(): Promise<void> {
    await Promise.all(this.#watchers);
  }

  #add(entry: LogEntry, bytes?: Uint8Array): void {
    if (!this.#isRecording || bytes?.length === 0) return;
    const isFull = this.#spool.size > LIMITS.captureBytes;
    const reason = isFull
      ? `it has reached its limit of ${byteSize(LIMITS.captureBytes)}`
      : this.#spool.problem;
    if (reason === undefined) return this.#append(entry, bytes);
    this.#isRecording = false;
    this.#append({ type: 'end', reason });
    tell(`wirelens: The tap has stopped recording, since ${reason}. Traffic still passes.`);
  }

  #append(entry: LogEntry, bytes?: Uint8Array): void {
    const head = Buffer.from(' '.repeat(PREFIX.size) + JSON.stringify(entry));
    head.writeDoubleLE(clock.now(), PREFIX.time);
    head.writeUInt32LE(head.length - PREFIX.size, PREFIX.jsonLength);
    head.writeUInt32LE(bytes?.length ?? 0, PREFIX.byteLength);
    this.#spool.append(head);
    if (bytes) this.#spool.append(bytes);
    this.#changes.announce();
  }
}

/** The last entry tells a page that it has missed nothing. */
async function* entriesOf(batches: AsyncIterable<TimedObservation[]>): AsyncGenerator<Uint8Array, void> {
  for await (const batch of batches) for (const { bytes, ...entry } of batch) yield pack(entry, bytes);
  yield pack({ observation: { type: 'status', connection: '', phase: 'closed' }, time: clock.now() });
}

interface Stored {
  entry: LogEntry;
  bytes: Buffer;
  time: number;
  end: number;
}

/** Returns `undefined` if the block ends before the entry does. */
function entryAt(block: Buffer, offset: number): Stored | undefined {
  const jsonStart = offset + PREFIX.size;
  if (jsonStart > block.length) return undefined;
  const jsonEnd = jsonStart + block.readUInt32LE(offset + PREFIX.jsonLength);
  const end = jsonEnd + block.readUInt32LE(offset + PREFIX.byteLength);
  if (end > block.length) return undefined;
  return {
    entry: JSON.parse(block.toString('utf8', jsonStart, jsonEnd)) as LogEntry,
    // A copy, or a piece that waits for the rest of its message would keep the whole block in memory.
    bytes: Buffer.from(block.subarray(jsonEnd, end)),
    time: block.readDoubleLE(offset + PREFIX.time),
    end,
  };
}
