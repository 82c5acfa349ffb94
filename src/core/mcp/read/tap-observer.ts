import type { Identity, Transport } from '../../capture/connection-records';
import { headerValue, sessionIn } from '../../capture/headers';
import { unpadded } from '../../capture/masking/stand-ins';
import type { RequestRecord } from '../../capture/records';
import type { Json } from '../../json/json';
import type { Exchange, Message } from '../../model/exchanges/exchange';
import { IndexMap } from '../../model/index-map';
import type { Operation } from '../../model/operations/operation';
import { isUnfinished } from '../../model/operations/states';
import { oneLine } from '../../model/phrases';
import { hostOf, httpUrl } from '../../net/address';
import type { OperationController } from '../../net/client/driver';
import type { LiveConnection } from '../../net/client/live-connection';
import type {
  Attribution,
  CancelInTap,
  ObservedRequest,
  TapObserver,
} from '../../net/client/protocol-module';
import { tappedCancel } from '../drive/tapped-cancel';
import { metaIn, metaOf } from '../meta';
import { isRetry } from '../results';
import { cardTitle } from './describe';

/** Works out which of another client's requests are MCP, and which operation each belongs to. */
export class McpTapObserver implements TapObserver {
  readonly #live: LiveConnection;
  readonly #operations: Operation[] = [];
  /** The exchange of each operation's latest round. */
  readonly #latestCalls = new IndexMap<number>();
  /** The ids of the GETs that asked for an event stream. */
  #streams: number[] = [];

  constructor(live: LiveConnection) {
    this.#live = live;
  }

  attribute({ request, envelope, body }: ObservedRequest): Attribution | undefined {
    const { exchanges } = this.#live.recorder.model;
    const followed = exchanges.get(request.follows);
    if (followed?.request.protocol === 'mcp' && followed.call)
      return { carrier: request.carrier, operation: followed.operation };
    // This is a saved response, whose request is only a placeholder.
    if (request.protocol === 'mcp' && request.restMethod)
      return { operation: this.#live.beginOperation(request.restMethod, 'A saved response') };
    const wantsStream =
      request.method === 'GET' && headerValue(request.headers, 'accept')?.includes('event-stream');
    // A stream that ended without naming an endpoint will never be one's carrier.
    const mayCarry = (id: number): unknown => !exchanges.get(id)?.close || exchanges.get(id)!.sse.endpoint;
    if (wantsStream) this.#streams = [...this.#streams.filter(mayCarry), request.exchange];
    const hasSession = sessionIn(request.headers) !== undefined;
    const isKnown = request.protocol === 'mcp' || envelope || wantsStream || hasSession || request.channel;
    // What is written to an MCP channel is meant as MCP, however broken.
    const isCarried = exchanges.get(request.carrier)?.request.protocol === 'mcp';
    if (!isKnown && !isCarried && !body.includes('"jsonrpc"')) return undefined;
    const operation =
      envelope?.type === 'request' ? this.#operationFor(envelope.method, envelope.params) : undefined;
    if (envelope?.type === 'request' && envelope.method === operation?.method)
      this.#latestCalls.set(operation.ordinal, request.exchange);
    return { carrier: request.carrier ?? this.#streamFor(request), operation };
  }

  identify({ envelope, call }: Message): Identity | undefined {
    if (envelope.type !== 'result' || !call) return undefined;
    const { result } = envelope;
    const isHandshake = call.method === 'initialize';
    const version = (isHandshake ? result.get('protocolVersion') : metaOf(call, 'protocolVersion')).string;
    if (version === undefined) return undefined;
    const serverInfo = isHandshake ? result.get('serverInfo') : metaIn(result, 'serverInfo');
    const name =
      serverInfo.get('name').string ?? this.#live.connection.identity?.name ?? hostOf(this.#live.address);
    const transport = transportOf(call.exchange);
    return { protocol: 'mcp', version: oneLine(version), transport, name: oneLine(name) };
  }

  controllerOf(operation: Operation, cancelInTap?: CancelInTap): OperationController | undefined {
    const call = this.#live.recorder.model.exchanges.get(this.#latestCalls.get(operation.ordinal))?.call;
    return call && cancelInTap && tappedCancel(this.#live, operation, call, cancelInTap);
  }

  /** The HTTP+SSE stream whose endpoint this request is sent to. */
  #streamFor({ url }: RequestRecord): number | undefined {
    if (this.#streams.length === 0) return undefined;
    const { exchanges } = this.#live.recorder.model;
    const { pathname, search } = new URL(url);
    return this.#streams.findLast((id) => {
      const stream = exchanges.get(id);
      const endpoint = stream?.sse.endpoint && httpUrl(unpadded(stream.sse.endpoint), stream.request.url);
      return endpoint && endpoint.pathname === pathname && endpoint.search === search;
    });
  }

  #operationFor(method: string, params: Json): Operation | undefined {
    const title = cardTitle(method, params);
    if (title === undefined) return undefined;
    const taskId = params.get('taskId').string;
    const { model } = this.#live.recorder;
    // No field links the rounds of a call, so the latest that is waiting for one is taken.
    const isEarlierRound = (operation: Operation): boolean =>
      operation.method === method && operation.title === title && isUnfinished(operation.state);
    const earlier =
      taskId === undefined
        ? (isRetry(params) ? this.#operations : []).findLast(isEarlierRound)
        : model.tasks.latest(taskId, ({ ordinal }) => this.#latestCalls.has(ordinal));
    if (!earlier) this.#operations.push(this.#live.beginOperation(method, title));
    return earlier ?? this.#operations.at(-1);
  }
}

function transportOf({ carrier }: Exchange): Transport {
  if (!carrier) return 'streamable-http';
  return carrier.request.channel === 'stdio' ? 'stdio' : carrier.request.channel ? 'websocket' : 'http+sse';
}
