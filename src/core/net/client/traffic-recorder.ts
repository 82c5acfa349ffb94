import type {
  BlindSpot,
  Observation,
  Pins,
  ProtocolId,
  RequestRecord,
  Route,
  TapNames,
} from '../../capture/records';
import { decodeUtf8 } from '../../framing/bytes';
import { parseAhead } from '../../framing/decode';
import { readEnvelope } from '../../framing/json-rpc';
import { extended } from '../../json/values';
import { isOnChannel, type Message } from '../../model/exchanges/exchange';
import { grpcFor } from '../../model/exchanges/grpc';
import { IndexMap } from '../../model/index-map';
import type { Operation } from '../../model/operations/operation';
import type { Recorder } from '../transport/recorder';
import type { OperationController } from './driver';
import { LiveConnection } from './live-connection';
import type { CancelInTap, ProtocolModules, TapObserver } from './protocol-module';

const IDENTITY_KEYS = ['protocol', 'version', 'transport', 'name'] as const;

interface TrafficSource extends TapNames {
  /** The server's address. */
  address: string;
  route: Route;
  pins?: Pins;
  blindSpots?: BlindSpot[];
}

/** `wire` is the number by which a tap knows it. */
type WireRequest = RequestRecord & { wire?: number };

const withoutWire = ({ wire: _wire, ...request }: WireRequest): RequestRecord => request;

/** Records another client's traffic with one server, and adds the facts that a driver records with its own. */
export class TrafficRecorder {
  readonly live: LiveConnection;
  readonly #observers: Map<ProtocolId | undefined, TapObserver>;
  /** Maps the source's exchange ids to the capture's. */
  readonly #exchanges = new IndexMap<number>();
  /** Maps the capture's exchange ids to the numbers by which the tap knows them. */
  readonly #wires = new IndexMap<number>();

  constructor(recorder: Recorder, protocols: ProtocolModules, { address, ...source }: TrafficSource) {
    const options = { headers: [], pins: {}, ...source, isObserved: true };
    const live = (this.live = new LiveConnection(recorder, new URL(address), options));
    // A2A comes first, since MCP claims any other JSON-RPC.
    this.#observers = new Map(
      (['a2a', 'mcp'] as const).map((id) => [id, protocols[id].createTapObserver(live)]),
    );
    live.setStatus({ phase: 'connected' });
    live.listen((message) => this.#identify(message));
  }

  see(observation: Observation, bytes: Uint8Array): void {
    const { recorder } = this.live;
    if (observation.type === 'request') return this.#seeRequest(observation, bytes);
    if (observation.type === 'note') return this.live.note(observation.title, observation.text);
    const exchange = 'exchange' in observation ? this.#exchanges.get(observation.exchange) : undefined;
    if (exchange !== undefined) recorder.record(extended(observation, { exchange }), bytes);
  }

  /** `cancel` is that of the tap's `TapControl`, if it can be reached. */
  controllerOf(
    operation: Operation,
    cancel?: (exchange: string, requestId: string) => Promise<void>,
  ): OperationController | undefined {
    const cancelInTap: CancelInTap | undefined =
      cancel &&
      (({ exchange, id }) => {
        const { request } = isOnChannel(exchange) ? exchange.carrier! : exchange;
        return cancel(String(this.#wires.get(request.exchange)), id.text);
      });
    const controllers = Array.from(this.#observers.values(), (observer) =>
      observer.controllerOf?.(operation, cancelInTap),
    );
    return controllers.find(Boolean);
  }

  #seeRequest(given: WireRequest, bytes: Uint8Array): void {
    const seen = 'wire' in given ? withoutWire(given) : given;
    const { recorder, connection } = this.live;
    const exchange = recorder.next('exchange');
    this.#exchanges.set(seen.exchange, exchange);
    if (seen.method !== 'SEND') this.#wires.set(exchange, given.wire ?? seen.exchange);
    const carrier = this.#exchanges.get(seen.carrier);
    const request: RequestRecord = extended(seen, {
      exchange,
      carrier,
      follows: this.#exchanges.get(seen.follows),
      probe: seen.probe ?? recorder.model.exchanges.get(carrier)?.request.probe,
      connection: connection.id,
      cause: {},
      isObserved: true,
    });
    if (request.probe !== undefined) return recorder.record(request, bytes);
    const body =
      grpcFor(request)?.messageFrame({ ...request, from: 'client' }, bytes).text ?? decodeUtf8(bytes);
    const json = parseAhead(body);
    const observed = { request, body, envelope: json && readEnvelope(json) };
    for (const [protocol, observer] of this.#observers) {
      const attribution = observer.attribute(observed);
      if (!attribution) continue;
      const { operation, ...about } = attribution;
      return recorder.record(
        Object.assign(request, about, { protocol, cause: { operation: operation?.id } }),
        bytes,
      );
    }
    recorder.record(request, bytes);
  }

  #identify(message: Message): void {
    if (message.exchange.request.probe !== undefined) return;
    const identity = this.#observers.get(message.exchange.request.protocol)?.identify(message);
    const known = this.live.connection.identity;
    if (!identity || IDENTITY_KEYS.every((key) => identity[key] === known?.[key])) return;
    this.live.setStatus({ phase: 'connected', identity });
  }
}
