import type { Entry } from '../../core/capture/capture';
import { sessionIn } from '../../core/capture/headers';
import type { Secrets } from '../../core/capture/masking/secrets';
import type { CaptureRecord, ConnectionRecord, RequestRecord } from '../../core/capture/records';
import type { ExportFormat } from '../../core/engine/files/export';
import { NO_BYTES } from '../../core/formats/body-text';
import type { TimedObservation } from '../../core/formats/recording';
import { decodeUtf8 } from '../../core/framing/bytes';
import { envelopeIn } from '../../core/framing/decode';
import { findingAboutSessionId } from '../../core/mcp/checks/transports/session-ids';
import { APPENDERS, type Appender } from './appenders';
import { BatchMask } from './batch-mask';
import type { EarlierRuns } from './earlier-runs';

const EXCHANGE_IDS = ['exchange', 'carrier', 'follows'];

function isHandshake({ method, headers }: RequestRecord, body: Uint8Array): boolean {
  if (method !== 'POST' || sessionIn(headers) !== undefined) return false;
  const text = decodeUtf8(body);
  const envelope = text.includes('"initialize"') ? envelopeIn(text) : undefined;
  return envelope?.type === 'request' && envelope.method === 'initialize';
}

/** The masked text of one tap's part of a file. Its ids and times go on from those of the runs before it. */
export class RunText {
  readonly #earlier: EarlierRuns;
  readonly #appender: Appender;
  readonly #mask: BatchMask;
  readonly #connection: string;
  /** The `initialize` requests over HTTP that are still open. */
  readonly #handshakes = new Set<number>();
  #start: TimedObservation | undefined;
  #latest = 0;

  constructor(
    format: ExportFormat,
    earlier: EarlierRuns,
    tap: { address: string; since: number },
    secrets: Secrets,
  ) {
    this.#earlier = earlier;
    this.#appender = APPENDERS[format](earlier, tap.since);
    this.#mask = new BatchMask(secrets);
    this.#connection = `c${earlier.highest.connection + 1}`;
    const observation: ConnectionRecord = {
      type: 'connection',
      connection: this.#connection,
      address: tap.address,
      route: 'relay',
      blindSpots: [],
      isObserved: true,
      // Telling operations apart takes a model, which grows with the traffic. Whoever opens the file has one.
      isWireOnly: true,
    };
    this.#start = { observation, bytes: NO_BYTES, time: tap.since };
  }

  async add(batch: TimedObservation[], isLast: boolean): Promise<[text: string, ending: string]> {
    const opening = this.#start && this.#earlier.length === 0 ? this.#appender.opening : '';
    const entries = (this.#start ? [this.#start, ...batch] : batch)
      .flatMap((sighting) => [sighting, ...this.#findingsOn(sighting)])
      .map((sighting) => this.#entryOf(sighting));
    this.#start = undefined;
    const masked = await this.#mask.mask(entries, isLast);
    const inOrder = masked.map(([record, bytes]): Entry => {
      this.#latest = Math.max(record.at, this.#latest);
      return [{ ...record, at: this.#latest }, bytes];
    });
    const [text, ending] = await this.#appender.add(inOrder, isLast);
    return [opening + text, ending];
  }

  /** Once a session id is masked, whoever opens the file can no longer judge its characters. */
  #findingsOn({ observation, bytes, time }: TimedObservation): TimedObservation[] {
    if (observation.type === 'request' && isHandshake(observation, bytes))
      this.#handshakes.add(observation.exchange);
    if (observation.type === 'close') this.#handshakes.delete(observation.exchange);
    if (observation.type !== 'response' || !this.#handshakes.has(observation.exchange)) return [];
    const { exchange, status, headers } = observation;
    const facts = status === 200 && findingAboutSessionId(sessionIn(headers) ?? '');
    return facts ? [{ observation: { type: 'finding', exchange, ...facts }, bytes: NO_BYTES, time }] : [];
  }

  #entryOf({ observation, bytes, time }: TimedObservation): Entry {
    const record: Record<string, unknown> = { ...observation, at: time - this.#appender.startedAt };
    if ('connection' in record) record.connection = this.#connection;
    for (const id of EXCHANGE_IDS)
      if (typeof record[id] === 'number') record[id] += this.#earlier.highest.exchange;
    return [record as unknown as CaptureRecord, bytes];
  }
}
