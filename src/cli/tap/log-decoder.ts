import type { GivenSecret } from '../../core/capture/masking/known/given-secrets';
import type {
  CloseRecord,
  DeliveryRecord,
  InterventionRecord,
  Observation,
  RequestRecord,
  Side,
} from '../../core/capture/records';
import type { TimedObservation } from '../../core/formats/recording';
import { BoundedMap } from '../../core/model/bounded-map';
import { LIMITS } from '../../core/model/limits';
import type { Head } from '../../core/net/ports';
import { socketEnding } from '../../core/net/ports/piece-queue';
import { plainReason } from '../errors';
import { bodyDecoder, frameTooLarge, identity, lineDecoder, socketDecoder, type Codec } from './codecs';

export type TappedRequest = Pick<RequestRecord, 'method' | 'url' | 'headers' | 'channel'>;
export type Close = Pick<CloseRecord, 'by' | 'reason' | 'code' | 'isCut' | 'intervention' | 'trailers'>;

type ExchangeEntry = { exchange: number } & (
  | { type: 'sent' }
  | { type: 'request-end'; isWhole: boolean }
  | { type: 'response'; head: Head }
  | { type: 'received'; isStderr: boolean | undefined }
  | { type: 'frame'; intervention: string | undefined }
  | { type: 'record'; observation: InterventionRecord | DeliveryRecord }
  | { type: 'close'; close: Close }
);

export type LogEntry =
  | ExchangeEntry
  | { type: 'request'; exchange: number; request: TappedRequest }
  | { type: 'note'; title: string; text: string }
  /** With a reason, the traffic goes on unrecorded. */
  | { type: 'end'; reason?: string };

const NO_BYTES = Buffer.alloc(0);
const ABNORMAL_CLOSURE = 1006;
/** How many pieces of a response may wait for the end of its request. */
const MAX_EARLY_ENTRIES = 100;
const MAX_ENDED = 20_000;

/** `wire` is the exchange's number in the log, which a cancel names. No capture keeps it. */
type NumberedRequest = TappedRequest & { wire?: number };

/** Turns the log's entries into records: bodies uncompressed, and each message of a channel whole. */
export class LogDecoder {
  /** The size of the records that have not been taken yet. */
  byteCount = 0;
  #records: TimedObservation[] = [];
  readonly #open = new Map<number, ExchangeDecoder>();
  /** The ids that ended exchanges have among the records. A task is cancelled long after its request has closed. */
  readonly #ended = new BoundedMap<number | undefined, number>(MAX_ENDED);
  #lastExchange = 0;
  #time = 0;
  #secrets: GivenSecret[] | undefined;

  /** The first request brings the `secrets` to whoever masks the records. */
  constructor(secrets: GivenSecret[]) {
    this.#secrets = secrets;
  }

  async decode(entry: LogEntry, bytes: Buffer, time: number): Promise<void> {
    this.#time = time;
    if (entry.type === 'note') return this.note(entry.title, entry.text);
    if (entry.type === 'end') return this.#end(entry.reason);
    if (entry.type === 'request')
      return void this.#open.set(
        entry.exchange,
        new ExchangeDecoder({ ...entry.request, wire: entry.exchange }, this),
      );
    const exchange = this.#open.get(entry.exchange);
    const ended = this.#ended.get(entry.exchange);
    if (entry.type === 'record' && ended !== undefined)
      this.add({ ...entry.observation, exchange: ended }, bytes);
    await exchange?.decode(entry, bytes);
    if (!exchange?.isOver) return;
    this.#open.delete(entry.exchange);
    this.#ended.set(entry.exchange, exchange.id);
  }

  take(): TimedObservation[] {
    const records = this.#records;
    [this.#records, this.byteCount] = [[], 0];
    return records;
  }

  add(observation: Observation, bytes: Uint8Array = NO_BYTES): void {
    this.#records.push({ observation, bytes, time: this.#time });
    this.byteCount += bytes.length;
  }

  addRequest(request: NumberedRequest & Pick<RequestRecord, 'carrier'>, body: Uint8Array): number {
    const exchange = ++this.#lastExchange;
    const given = this.#secrets && { secrets: this.#secrets };
    this.#secrets = undefined;
    this.add({ type: 'request', connection: '', cause: {}, exchange, ...request, ...given }, body);
    return exchange;
  }

  note(title: string, text: string): void {
    this.add({ type: 'note', connection: '', cause: {}, title, text });
  }

  #end(reason: string | undefined): void {
    for (const exchange of this.#open.values())
      exchange.cut(reason ? 'the tap stopped recording' : 'the tap ended');
    this.#open.clear();
    if (reason === undefined) return;
    const cause = `The tap has stopped recording, since ${reason}. Traffic still passes.`;
    this.note('recording stopped', cause);
    const diagnosis = {
      title: 'The tap has stopped recording',
      step: 'Recording the traffic',
      cause,
      action: 'To record more, start the tap again.',
    };
    this.add({ type: 'status', connection: '', phase: 'closed', diagnosis });
  }
}

class ExchangeDecoder {
  isOver = false;
  readonly #request: NumberedRequest;
  readonly #log: LogDecoder;
  /** Its number among the records, once its request is one of them. */
  #id: number | undefined;
  #fromClient: Codec;
  #fromServer = identity;
  readonly #body: Buffer[] = [];
  #bodySize = 0;
  /** A server may answer before it has the whole request, whose record must come first. */
  readonly #early: [ExchangeEntry, Buffer][] = [];
  #closeFrame: Close | undefined;
  #isSocket = false;
  #isClosed = false;

  constructor(request: NumberedRequest, log: LogDecoder) {
    this.#request = request;
    this.#log = log;
    this.#fromClient = request.channel === 'stdio' ? lineDecoder() : bodyDecoder(request.headers);
    if (request.channel === 'stdio') this.#id = log.addRequest(request, NO_BYTES);
  }

  get id(): number | undefined {
    return this.#id;
  }

  async decode(entry: ExchangeEntry, bytes: Buffer): Promise<void> {
    try {
      await (this.#id === undefined ? this.#readRequest(entry, bytes) : this.#read(entry, bytes, this.#id));
    } catch (error) {
      this.cut(plainReason(error));
    }
    if (entry.type === 'close' && this.#id !== undefined) this.isOver = true;
  }

  /** Marks the rest of the exchange as unreadable, so that no rule blames either side for what is missing. */
  cut(reason: string): void {
    if (this.#id !== undefined) return this.#close({ by: 'network', reason, isCut: true });
    const { method, url } = this.#request;
    const [answer] = this.#early.flatMap(([entry]) => (entry.type === 'response' ? [entry.head] : []));
    const status = answer ? ` The server answered ${answer.status} ${answer.statusText}.` : '';
    this.#log.note('not observable', `${method} ${url} is not shown: ${reason}.${status}`);
    this.isOver = true;
  }

  async #readRequest(entry: ExchangeEntry, bytes: Buffer): Promise<void> {
    if (entry.type === 'sent') return this.#addToBody(await this.#fromClient(bytes));
    // The tap acts on a request only once it has all of it, and may then hold it for long.
    if (entry.type === 'record' && entry.observation.dir === 'out') this.#early.push([entry, bytes]);
    else if (entry.type !== 'request-end') {
      if (this.#early.push([entry, bytes]) > MAX_EARLY_ENTRIES) this.cut('its body did not end');
      return;
    } else if (!entry.isWhole) return this.cut('its body broke off');
    this.#addToBody(await this.#fromClient());
    this.#id = this.#log.addRequest(this.#request, Buffer.concat(this.#body.splice(0)));
    for (const early of this.#early.splice(0)) await this.decode(...early);
  }

  #addToBody(pieces: Buffer[]): void {
    for (const piece of pieces) {
      this.#body.push(piece);
      this.#bodySize += piece.length;
    }
    if (this.#bodySize > LIMITS.frameBytes) throw frameTooLarge();
  }

  async #read(entry: ExchangeEntry, bytes: Buffer, exchange: number): Promise<void> {
    if (entry.type === 'record') this.#log.add({ ...entry.observation, exchange }, bytes);
    else if (entry.type === 'sent' || entry.type === 'request-end') {
      if (!this.#isSocket && this.#request.channel !== 'stdio') return;
      const request = { method: 'SEND', url: this.#request.url, headers: [], carrier: exchange };
      for (const message of await this.#fromClient(entry.type === 'sent' ? bytes : undefined))
        this.#log.addRequest(request, message);
    } else if (this.#isClosed) return;
    else if (entry.type === 'response') this.#respond(entry.head, exchange);
    else if (entry.type === 'frame') {
      this.#log.add({ type: 'chunk', exchange, intervention: entry.intervention }, bytes);
      // The decoder has not seen this frame, and would take the body for one that broke off.
      if (!this.#isSocket) this.#fromServer = identity;
    } else if (entry.type === 'received') {
      for (const piece of await this.#fromServer(bytes))
        this.#log.add({ type: 'chunk', exchange, isStderr: entry.isStderr }, piece);
    } else if (this.#isSocket && !entry.close.intervention)
      this.#close(this.#closeFrame ?? closeOf(entry.close.by, ABNORMAL_CLOSURE, ''));
    else {
      if (entry.close.by === 'server')
        for (const piece of await this.#fromServer()) this.#log.add({ type: 'chunk', exchange }, piece);
      this.#close(entry.close);
    }
  }

  #respond(head: Head, exchange: number): void {
    this.#log.add({ type: 'response', exchange, ...head });
    this.#isSocket = head.status === 101;
    if (!this.#isSocket) return void (this.#fromServer = bodyDecoder(head.headers));
    const messagesOf = (side: Side): Codec =>
      socketDecoder(side, head.headers, (code, reason) => (this.#closeFrame ??= closeOf(side, code, reason)));
    [this.#fromClient, this.#fromServer] = [messagesOf('client'), messagesOf('server')];
  }

  #close(close: Close): void {
    if (!this.#isClosed) this.#log.add({ type: 'close', exchange: this.#id!, ...close });
    this.#isClosed = true;
  }
}

function closeOf(by: Close['by'], code: number, reason: string): Close {
  const ending = socketEnding(code, reason);
  if (ending instanceof Error) return { by: by === 'client' ? by : 'network', reason: ending.message };
  return { by, ...ending };
}
