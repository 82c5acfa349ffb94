import { clock } from '../../browser/clock';
import { Capture, type Entry } from '../../core/capture/capture';
import type { CaptureRecord, ConnectionRecord, Identity } from '../../core/capture/records';
import { ProtocolLoader } from '../../core/engine/protocols';
import { spanTexts } from '../../core/formats/otlp/write';
import { NO_BYTES } from '../../core/framing/bytes';
import { isOnChannel, type Exchange } from '../../core/model/exchanges/exchange';
import { Model } from '../../core/model/model';
import type { Operation } from '../../core/model/operations/operation';
import { isFinal, isUnfinished } from '../../core/model/operations/states';
import { Payloads } from '../../core/model/rows/payloads';
import { isCardUrl } from '../../core/net/address';
import type { ProtocolModules } from '../../core/net/client/protocol-module';
import { TrafficRecorder } from '../../core/net/client/traffic-recorder';
import { Recorder } from '../../core/net/transport/recorder';
import { nodeNetwork } from '../network/node-network';

/** A model grows with all that it reads, so after this much a new one takes over the work that is under way. */
export const SPAN_WINDOW = { records: 10_000, bytes: 32e6 };
/** Of more unfinished operations than this, the oldest are written as they stand. */
const MAX_UNFINISHED = 10_000;
/** Unfinished spans are written again with every batch, so only this many are written before the last. */
const MAX_PROVISIONAL = 300;
/** An operation's first rows say what it is, such as its task's id. Of its later rows, only changes of state matter to a span. */
const FIRST_ROWS = 10;

/** The spans of one tap's traffic, in bounded memory. */
export class RollingSpans {
  readonly #startedAt: number;
  readonly #protocols = new ProtocolLoader();
  #window: Window | undefined;

  constructor(startedAt: number) {
    this.#startedAt = startedAt;
  }

  /** The very first entry must be the connection. Each span is returned as `ended` exactly once. */
  async add(entries: Entry[], isLast = false): Promise<{ ended: string[]; unfinished: string[] }> {
    const protocols = await this.#protocols.loadAll();
    for (const entry of entries) {
      if (entry[0].type === 'connection') this.#window = new Window(protocols, entry[0], this.#startedAt);
      else this.#window!.see(entry);
    }
    const window = this.#window!;
    const unwritten = window.unwritten;
    const { isFull } = window;
    const open = unwritten.filter(({ state }) => (isFull ? isUnfinished(state) : !isFinal(state)));
    const going = new Set(open.slice(-MAX_UNFINISHED));
    const done = unwritten.filter((operation) => !going.has(operation));
    for (const operation of done) window.written.add(operation);
    if (isFull) this.#window = await window.successor(going);
    const shown = [...going].slice(0, isLast ? undefined : MAX_PROVISIONAL);
    return { ended: await window.spansOf(done), unfinished: await window.spansOf(shown) };
  }
}

/** A model of one stretch of traffic. */
class Window {
  readonly written = new Set<Operation>();
  readonly #connection: ConnectionRecord;
  readonly #startedAt: number;
  readonly #capture = new Capture();
  readonly #protocols: ProtocolModules;
  readonly #model: Model;
  readonly #traffic: TrafficRecorder;
  /** As the tap numbered them. The model counts its exchanges from 1, in the same order. */
  readonly #requests: Entry[] = [];
  #inherited = { records: 0, bytes: 0 };

  constructor(
    protocols: ProtocolModules,
    connection: ConnectionRecord,
    startedAt: number,
    identity?: Identity,
  ) {
    this.#protocols = protocols;
    this.#model = new Model(protocols, { isChecked: false });
    this.#connection = connection;
    this.#startedAt = startedAt;
    const recorder = new Recorder(this.#capture, this.#model, { direct: nodeNetwork({}) }, clock);
    const source = { address: connection.address, route: 'direct' as const };
    this.#traffic = recorder.asOf(startedAt, () => new TrafficRecorder(recorder, protocols, source));
    recorder.asOf(startedAt, () => this.#traffic.live.setStatus({ phase: 'connected', identity }));
  }

  get unwritten(): Operation[] {
    return [...this.#model.operations.values()].filter((operation) => !this.written.has(operation));
  }

  /** A window that inherited much gets more room, so that handing over never takes most of the time. */
  get isFull(): boolean {
    const { records, bytes } = this.#inherited;
    return (
      Math.max(this.#capture.length, this.#model.rows.length / 10) > SPAN_WINDOW.records + 2 * records ||
      this.#capture.byteCount > SPAN_WINDOW.bytes + 2 * bytes
    );
  }

  see(entry: Entry): void {
    const [{ at, ...observation }, bytes] = entry;
    if (observation.type === 'request') this.#requests.push(entry);
    this.#traffic.live.recorder.asOf(this.#startedAt + at, () => this.#traffic.see(observation, bytes));
  }

  async spansOf(operations: Operation[]): Promise<string[]> {
    const payloads = new Payloads(this.#capture, this.#model);
    const texts: string[] = [];
    for await (const text of spanTexts({ startedAt: this.#startedAt }, this.#model, payloads, operations))
      texts.push(text);
    return texts;
  }

  /** A window that has seen just enough to follow these operations, and the exchanges that are open, to their ends. */
  async successor(going: Set<Operation>): Promise<Window> {
    const next = new Window(
      this.#protocols,
      this.#connection,
      this.#startedAt,
      this.#traffic.live.connection.identity,
    );
    // An unfinished span ends with the latest row, so there has to be one of that time.
    const { rows: all } = this.#model;
    const at = all.length > 0 ? all.at(all.length - 1) : 0;
    const entries: Entry[] = [
      [{ type: 'note', connection: '', cause: {}, title: '', text: '', at }, NO_BYTES],
    ];
    for (const [exchange, rows] of this.#needed(going))
      entries.push(...(await this.#entriesOf(exchange, rows)));
    for (const entry of entries.sort(([a], [b]) => a.at - b.at)) next.see(entry);
    // An open stream may have brought its answer already.
    const starts = new Set(Array.from(going, startOf));
    for (const operation of next.unwritten) if (!starts.has(startOf(operation))) next.written.add(operation);
    next.#inherited = { records: next.#capture.length, bytes: next.#capture.byteCount };
    return next;
  }

  /** The exchanges to hand over, in order, each with the server's rows that a span or a later request depends on. */
  #needed(going: Set<Operation>): [Exchange, number[]][] {
    const { rows, exchanges } = this.#model;
    const needed = new Map<Exchange, number[]>();
    const need = (exchange: Exchange | undefined): void => {
      if (!exchange || needed.has(exchange)) return;
      needed.set(exchange, []);
      need(exchange.carrier);
    };
    const all = [...exchanges.values()];
    const card = all.findLast(({ request }) => isCardUrl(new URL(request.url)));
    const handshake = all.findLast(({ call }) => call?.method === 'initialize' && !call.answered);
    for (const exchange of [...exchanges.open, card, handshake]) need(exchange);
    const changes = new Set([...going].flatMap(({ trail }) => trail.map(({ at }) => at)));
    for (const exchange of all) if (changes.has(exchange.close?.at ?? -1)) need(exchange);
    const counts = new Map<Operation | undefined, number>(Array.from(going, (operation) => [operation, 0]));
    for (let row = 0; row < rows.length; row++) {
      const { operation, exchange, from, framing } = rows.classOf(row);
      const call = rows.calls.get(row);
      const count = counts.get(operation);
      if (count !== undefined) counts.set(operation, count + 1);
      const isAwaited = count !== undefined && (count < FIRST_ROWS || call?.answered === false);
      const isTelling = isAwaited || changes.has(rows.at(row));
      if (!exchange || !(isTelling || exchange === card || row === exchange.sse.endpointRow)) continue;
      if (isTelling) for (const owner of [exchange, call?.exchange]) need(owner);
      if (from === 'server' && framing && framing !== 'stderr') needed.get(exchange)?.push(row);
    }
    return [...needed].sort(([a], [b]) => a.request.exchange - b.request.exchange);
  }

  async #entriesOf(exchange: Exchange, kept: number[]): Promise<Entry[]> {
    const { rows } = this.#model;
    const request = this.#requests[exchange.request.exchange - 1]!;
    const id = (request[0] as { exchange: number }).exchange;
    const entries = [request];
    const add = (record: CaptureRecord, bytes: Uint8Array = NO_BYTES): unknown =>
      entries.push([{ ...record, exchange: id } as CaptureRecord, bytes]);
    if (isOnChannel(exchange)) return entries;

    const body = this.#capture.body(exchange.request.exchange, 'server');
    if (exchange.response) add(exchange.response);
    // The rows of a batch share their bytes.
    for (const row of new Map(kept.map((each) => [rows.start(each), each])).values())
      add(
        { type: 'chunk', exchange: id, at: rows.at(row) },
        await body.read(rows.start(row), rows.size(row)),
      );
    if (exchange.close) add(exchange.close);
    else if (!exchange.isPartlyRead) {
      const unframed = await body.read(this.#framedEnd(exchange), Infinity);
      if (unframed.length > 0)
        add(
          { type: 'chunk', exchange: id, at: this.#capture.at(this.#capture.length - 1).record.at },
          unframed,
        );
    }
    return entries;
  }

  /** Where in the response the last whole frame ends. */
  #framedEnd(exchange: Exchange): number {
    const { rows } = this.#model;
    for (let row = exchange.lastRow; row > exchange.firstRow; row--) {
      const { exchange: owner, from, framing } = rows.classOf(row);
      if (owner === exchange && from === 'server' && framing && framing !== 'stderr')
        return rows.start(row) + rows.size(row);
    }
    return 0;
  }
}

/** Identifies an operation across windows, in which its id differs. */
const startOf = ({ method, title, trail }: Operation): string => `${method} ${title} ${trail[0]!.at}`;
