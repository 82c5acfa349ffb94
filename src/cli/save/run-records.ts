import type { Entry } from '../../core/capture/capture';
import { sessionIn } from '../../core/capture/headers';
import type { CaptureRecord, ConnectionRecord, RequestRecord } from '../../core/capture/records';
import type { TimedObservation } from '../../core/formats/recording';
import { NO_BYTES, decodeUtf8 } from '../../core/framing/bytes';
import { envelopeIn } from '../../core/framing/decode';
import { extended } from '../../core/json/values';
import { findingAboutSessionId } from '../../core/mcp/checks/transports/sessions';
import type { TapInfo } from '../../core/relay/messages';
import type { EarlierRuns } from './earlier-runs';

const EXCHANGE_IDS = ['exchange', 'carrier', 'follows'];

function isHandshake({ method, headers }: RequestRecord, body: Uint8Array): boolean {
  if (method !== 'POST' || sessionIn(headers) !== undefined) return false;
  const text = decodeUtf8(body);
  const envelope = text.includes('"initialize"') ? envelopeIn(text) : undefined;
  return envelope?.type === 'request' && envelope.method === 'initialize';
}

/** Turns a tap's log into the records of one run. Their ids and times go on from those of the runs before it. */
export class RunRecords {
  readonly #earlier: Pick<EarlierRuns, 'highest'>;
  readonly #startedAt: number;
  readonly #connection: string;
  /** The `initialize` requests over HTTP that are still open. */
  readonly #handshakes = new Set<number>();
  /** The connection's own record, until it has been given out. */
  readonly #first: TimedObservation[];

  constructor(tap: Omit<TapInfo, 'id'>, earlier: Pick<EarlierRuns, 'highest'>, startedAt: number) {
    this.#earlier = earlier;
    this.#startedAt = startedAt;
    this.#connection = `c${earlier.highest.connection + 1}`;
    const observation: ConnectionRecord = {
      type: 'connection',
      connection: this.#connection,
      address: tap.address,
      name: tap.name,
      caller: tap.caller,
      route: 'relay',
      blindSpots: [],
      isObserved: true,
      // Telling operations apart takes a model, which grows with the traffic. Whoever opens the file has one.
      isWireOnly: true,
    };
    this.#first = [{ observation, bytes: NO_BYTES, time: tap.since }];
  }

  of(batch: TimedObservation[]): Entry[] {
    const entries: Entry[] = [];
    for (const observed of [...this.#first.splice(0), ...batch]) {
      entries.push(this.#entryOf(observed));
      for (const finding of this.#findingsOn(observed)) entries.push(this.#entryOf(finding));
    }
    return entries;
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
    const record: Record<string, unknown> = extended<object, { at: number }>(observation, {
      at: time - this.#startedAt,
    });
    // To delete it would make the record slow to copy and to write.
    if ('wire' in record) record.wire = undefined;
    if ('connection' in record) record.connection = this.#connection;
    for (const id of EXCHANGE_IDS)
      if (typeof record[id] === 'number') record[id] += this.#earlier.highest.exchange;
    return [record as unknown as CaptureRecord, bytes];
  }
}
