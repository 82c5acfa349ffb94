import type { Identity, Observation, ProtocolId, RequestRecord } from '../../capture/records';
import { decodeUtf8 } from '../../framing/bytes';
import { envelopeIn } from '../../framing/decode';
import type { Envelope } from '../../framing/json-rpc';
import type { Message } from '../../model/exchanges/exchange';
import type { Operation } from '../../model/operations/operation';
import type { OperationController } from './driver';
import type { LiveConnection } from './live-connection';

export interface ObservedRequest {
  request: RequestRecord;
  body: string;
  envelope: Envelope | undefined;
}

/** What our own drivers know of a request because they sent it. */
export interface Attribution extends Pick<RequestRecord, 'carrier' | 'restMethod'> {
  operation?: Operation | undefined;
}

/** Makes sense of one protocol's traffic between other parties. */
export interface TapObserver {
  /** Nothing if the request is not this protocol's. */
  attribute(sighting: ObservedRequest): Attribution | undefined;
  identify(message: Message): Identity | undefined;
  controllerOf?(operation: Operation): OperationController | undefined;
}

export type TapObservers = [ProtocolId, TapObserver][];

/** The door through which someone else's traffic enters the capture, annotated as a driver would have done. */
export class TrafficRecorder {
  readonly #live: LiveConnection;
  readonly #observers: TapObservers;
  /** From the source's ids to the capture's. */
  readonly #exchanges = new Map<number, number>();

  constructor(live: LiveConnection, observers: TapObservers) {
    this.#live = live;
    this.#observers = observers;
    live.setStatus({ phase: 'connected' });
    live.listen((message) => this.#identify(message));
  }

  see(observation: Observation, bytes: Uint8Array): void {
    const { recorder } = this.#live;
    if (observation.type === 'request') return this.#seeRequest(observation, bytes);
    if (observation.type === 'note') return this.#live.note(observation.title, observation.text);
    const exchange = 'exchange' in observation ? this.#exchanges.get(observation.exchange) : undefined;
    if (exchange !== undefined) recorder.record({ ...observation, exchange } as Observation, bytes);
  }

  controllerOf(operation: Operation): OperationController | undefined {
    return this.#observers.map(([, observer]) => observer.controllerOf?.(operation)).find(Boolean);
  }

  #seeRequest(seen: RequestRecord, bytes: Uint8Array): void {
    const { recorder, connection } = this.#live;
    const exchange = recorder.next('exchange');
    this.#exchanges.set(seen.exchange, exchange);
    const carrier = this.#exchanges.get(seen.carrier ?? -1);
    const request: RequestRecord = {
      ...seen,
      exchange,
      carrier,
      follows: this.#exchanges.get(seen.follows ?? -1),
      probe: seen.probe ?? recorder.model.exchanges.get(carrier)?.request.probe,
      connection: connection.id,
      cause: {},
      isObserved: true,
    };
    if (request.probe !== undefined) return recorder.record(request, bytes);
    const body = decodeUtf8(bytes);
    const sighting = { request, body, envelope: envelopeIn(body) };
    for (const [protocol, observer] of this.#observers) {
      const attribution = observer.attribute(sighting);
      if (!attribution) continue;
      const { operation, ...about } = attribution;
      return recorder.record({ ...request, ...about, protocol, cause: { operation: operation?.id } }, bytes);
    }
    recorder.record(request, bytes);
  }

  #identify(message: Message): void {
    if (message.exchange.request.probe !== undefined) return;
    const observer = this.#observers.find(
      ([protocol]) => protocol === message.exchange.request.protocol,
    )?.[1];
    const identity = observer?.identify(message);
    if (!identity || JSON.stringify(identity) === JSON.stringify(this.#live.connection.identity)) return;
    this.#live.setStatus({ phase: 'connected', identity });
  }
}
