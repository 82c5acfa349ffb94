import { version } from '../../../../package.json';
import type { Entry } from '../../capture/capture';
import type { BlindSpot, InterventionRecord } from '../../capture/records';
import { NO_BYTES } from '../../framing/bytes';
import type { CaptureInfo } from '../recording';
import { bytesMember, entryText, listText, type OpenExchange } from './write-entry';

/** About what an entry or a message takes besides its bytes. */
const OVERHEAD_BYTES = 200;

/** An entry comes in a dozen pieces, and awaiting each would cost as much as making it. */
const PIECE_CHARACTERS = 16_384;

export async function* harText(info: CaptureInfo, entries: AsyncIterable<Entry>): AsyncGenerator<string> {
  const writer = new HarWriter(info.startedAt);
  yield harOpening(info);
  let text = '';
  for await (const entry of entries)
    for (const piece of writer.add(entry)) {
      text += piece;
      if (text.length < PIECE_CHARACTERS) continue;
      yield text;
      text = '';
    }
  yield text;
  yield* writer.ending();
}

export function harOpening({ name }: CaptureInfo): string {
  const log = { version: '1.2', creator: { name: 'Wirelens', version }, comment: name };
  return `{"log":${JSON.stringify(log).slice(0, -1)},"entries":[`;
}

/** Writes HAR 1.2, one entry to a line. An entry is written when its exchange ends, so only open ones are held. */
export class HarWriter {
  readonly #startedAt: number;
  readonly #connections = new Map<string, { address?: string; blindSpots: BlindSpot[] }>();
  readonly #open = new Map<number | undefined, OpenExchange>();
  /** Records that HAR has no place for, such as actions and audits. They go into the log's `_wirelens`. */
  readonly #records: unknown[];
  readonly #isGrowing: boolean;
  #hasEntries: boolean;
  #order = 0;
  /** The size of the bytes that `#records` hold. */
  #recordBytes = 0;

  /** `earlier` is for a file that grows. There each record goes with the next entry, so that none pile up. */
  constructor(startedAt: number, earlier?: { hasEntries: boolean; records: unknown[] }) {
    this.#startedAt = startedAt;
    this.#isGrowing = earlier !== undefined;
    this.#hasEntries = earlier?.hasEntries ?? false;
    this.#records = earlier?.records ?? [];
  }

  /** Takes the next record, and yields the text of the entry that it completes, if any. */
  *add([record, bytes]: Entry): Generator<string> {
    const order = ++this.#order;
    if (record.type === 'request') {
      const carrier = this.#open.get(record.carrier);
      const request = { record, bytes, order };
      const { address = record.url, blindSpots = [] } = this.#connections.get(record.connection) ?? {};
      if (carrier?.request.record.channel) carrier.parts.push(request);
      else this.#open.set(record.exchange, { address, blindSpots, request, parts: [] });
    } else if (record.type === 'response' || record.type === 'chunk' || record.type === 'close') {
      const exchange = this.#open.get(record.exchange);
      if (!exchange) return;
      if (record.type === 'response') exchange.response = { record, bytes, order };
      if (record.type === 'chunk') exchange.parts.push({ record, bytes, order });
      if (record.type !== 'close') return;
      this.#open.delete(record.exchange);
      yield* this.#written(Object.assign(exchange, { close: { record, bytes, order } }));
    } else {
      if (record.type === 'connection' || record.type === 'route')
        this.#connections.set(record.connection, { ...this.#connections.get(record.connection), ...record });
      if (record.type === 'intervention') this.#noteIntervention(record);
      this.#recordBytes += bytes.length;
      const { at, ...observation } = record;
      this.#records.push({ stamp: [this.#startedAt + at, order], ...observation, ...bytesMember(bytes) });
    }
  }

  /** Once more than `maxBytes` is held, writes open exchanges as far as they have come. They go on in further entries. */
  *spill(maxBytes: number): Generator<string> {
    // Records go with an entry, so one is written for them even if all its messages were dropped.
    const open = [...this.#open.values()].filter(
      (exchange, index) => hasUnwritten(exchange) || (index === 0 && this.#recordBytes > maxBytes),
    );
    const kept = open.flatMap(({ request, parts }) => [request, ...parts]);
    const size = kept.reduce((sum, { bytes }) => sum + bytes.length + OVERHEAD_BYTES, this.#recordBytes);
    if (size <= maxBytes) return;
    for (const exchange of open) {
      yield* this.#written(exchange);
      exchange.request.bytes = NO_BYTES;
      exchange.parts = [];
      exchange.continues = { hadResponse: exchange.response !== undefined };
    }
  }

  /** Yields the text that would end the file now. It changes nothing, so a growing file can overwrite it later. */
  *ending(standIns?: number): Generator<string> {
    let separator = this.#separator;
    for (const exchange of [...this.#open.values()].filter(hasUnwritten)) {
      yield separator;
      yield* entryText(exchange, this.#startedAt);
      separator = ',\n';
    }
    yield `\n],"_wirelens":{${standIns ? `"standIns":${standIns},` : ''}"records":`;
    yield* listText(this.#records, (record) => record);
    yield '}}}\n';
  }

  #noteIntervention({ exchange, kind, dir }: InterventionRecord): void {
    const open = this.#open.get(exchange);
    if (open)
      (open.interventions ??= new Set()).add(`${kind} (to the ${dir === 'in' ? 'client' : 'server'})`);
  }

  get #separator(): string {
    return this.#hasEntries ? ',\n' : '\n';
  }

  *#written(exchange: OpenExchange): Generator<string> {
    yield this.#separator;
    this.#hasEntries = true;
    const records = this.#isGrowing && this.#records.length > 0 ? this.#records.splice(0) : undefined;
    if (records) this.#recordBytes = 0;
    yield* entryText(records ? { ...exchange, records } : exchange, this.#startedAt);
  }
}

const hasUnwritten = ({ continues, parts, response }: OpenExchange): boolean =>
  !continues || parts.length > 0 || (response !== undefined && !continues.hadResponse);
