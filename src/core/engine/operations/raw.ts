/**
 * Raw requests: operations whose bytes the user wrote. The driver follows one as it does any call. If it cannot, because
 * the bytes are not one call or belong to another session or user, the request can only be abandoned.
 */
import { headerValue, isGrpc, sessionIn } from '../../capture/headers';
import type { Header } from '../../capture/records';
import { decodeUtf8, toBytes } from '../../framing/bytes';
import { envelopeIn } from '../../framing/decode';
import type { Exchange } from '../../model/exchanges/exchange';
import { loadGrpc } from '../../a2a/bindings/load-grpc';
import type { Model } from '../../model/model';
import type { Operation } from '../../model/operations/operation';
import { ABANDONED } from '../../model/operations/raw-outcome';
import { isActive, isFinal, isUnfinished } from '../../model/operations/states';
import { httpUrl, originOf } from '../../net/address';
import type { Driver, OperationController, Prepared } from '../../net/client/driver';
import type { LiveConnection } from '../../net/client/live-connection';
import { textsOf } from '../../net/credentials/guard';
import { credentialHeaders, identifiesUser } from '../../net/credentials';
import { isRedacted } from '../../net/credentials/redactor';
import { checkHeaders, isHeaderName, whyBrowserRefuses } from '../../net/header-rules';
import type { HttpRequest } from '../../net/ports';
import { withProtobufBody } from '../../net/transport/grpc-body';
import type { Outgoing } from '../../net/transport/transfer';
import { UsageError } from '../../net/usage-error';
import {
  exchangeOf,
  requestAsSent,
  guardInput,
  type EngineContext,
  requireDriver,
  readyToSend,
} from '../context';

/** A request as the composer edits it. On a WebSocket or stdio, the method is SEND and only the body is used. */
export interface RequestView {
  method: string;
  url: string;
  headers: Header[];
  body: Uint8Array;
}

export const requestView = ({ method, url, headers, body }: HttpRequest): RequestView => ({
  method,
  url,
  headers,
  body: toBytes(body),
});

export interface RawApi {
  /** Sends exactly this request, adding only the connection's credentials. Resolves to the operation's id. */
  sendRaw(connection: string, request: RequestView): Promise<string>;
  /** A request to start editing from: the row's request under a new id or, without a row, a harmless one. */
  rawTemplate(connection: string, row?: number): Promise<RequestView>;
  /** Sends a row's request again, as a new operation. */
  resend(row: number): Promise<string>;
}

/** Whether the driver's polls, answers and cancels would reach the same server as the same user. */
function canDriverFollow(live: LiveConnection, request: Prepared, usual: Prepared): boolean {
  const isUsualCredential = ([name, value]: Header): boolean =>
    [usual.headers, credentialHeaders(live)].some((headers) => headerValue(headers, name) === value);
  return (
    (request.restMethod !== undefined || (request.method === usual.method && request.url === usual.url)) &&
    sessionIn(request.headers) === sessionIn(usual.headers) &&
    request.headers.filter(identifiesUser).every(isUsualCredential)
  );
}

const predatesRestart = (model: Model, { request, firstRow }: Exchange): boolean =>
  model.connections.get(request.connection)!.restarts.some(({ row }) => firstRow < row);

/** Moves a request from a session that a restart has ended to the current one. A session that the user made up stays. */
function inCurrentSession(
  model: Model,
  exchange: Exchange,
  request: RequestView,
  usual: Prepared,
): RequestView {
  const { connection } = exchange.request;
  if (!predatesRestart(model, exchange)) return request;
  if (exchange.carrier) return { ...request, url: usual.url };
  const session = sessionIn(request.headers);
  const wasIssued = ({ request, response, operation }: Exchange): boolean =>
    request.connection === connection && !operation && sessionIn(response?.headers) === session;
  if (session === undefined || ![...model.exchanges.values()].some(wasIssued)) return request;
  const isSession = (header: Header): boolean => sessionIn([header]) !== undefined;
  return {
    ...request,
    headers: [...request.headers.filter((header) => !isSession(header)), ...usual.headers.filter(isSession)],
  };
}

function checkRawRequest(
  live: LiveConnection,
  { method, headers, body }: RequestView,
  isInside: boolean,
): void {
  if (!isHeaderName(method)) throw new UsageError(`“${method}” is not an HTTP method.`);
  if (!isInside)
    throw new UsageError(`Raw mode stays inside this connection, at ${originOf(live.address.href)}.`);
  if (/^(GET|HEAD)$/i.test(method) && body.length > 0) throw new UsageError(`A ${method} has no body.`);
  checkHeaders(headers);
  const obstacle = live.router.current.pageOrigin && whyBrowserRefuses(headers);
  if (obstacle && !live.router.moveToRelay(obstacle))
    throw new UsageError(`${obstacle} The companion’s relay does.`);
}

const ABANDON_EFFECT = 'stops waiting, and closes the request if it has one of its own';
const NOT_FOLLOWED =
  'This request used an address, a session or credentials of its own, so Wirelens does not follow it up.';

function sendUnfollowed(live: LiveConnection, operation: Operation, request: Outgoing): OperationController {
  const transfer = live.send(request);
  void transfer.ended.then(() => {
    const { state } = operation;
    if (!isUnfinished(state)) return;
    const text = transfer.wasClosed ? ABANDONED : NOT_FOLLOWED;
    live.note('not followed', text, request.cause, isActive(state) ? 'operation-lost' : undefined);
  });
  return {
    controls: () => ({
      effects: isFinal(operation.state) || !transfer.isOpen ? {} : { cancel: ABANDON_EFFECT },
    }),
    cancel: () => transfer.close('cancelled', live.recordAction(operation, 'cancel', ABANDON_EFFECT)),
  };
}

/** A driver lists first a method that changes nothing, such as `ping`. */
const harmlessMethodOf = (driver: Driver): string => driver.methods()[0]!.name;

export function rawApi(context: EngineContext): RawApi {
  /** The call to make again. A raw request and most REST requests have none, and are resent as bytes. */
  function callOf(exchange: Exchange): [string, string | undefined] | undefined {
    const { call, request } = exchange;
    if (!call || exchange.isRaw || (request.restMethod && !call.params.get('message').exists))
      return undefined;
    const { driver } = requireDriver(context, request.connection);
    const params = call.params.keys.length > 0 ? driver.paramsForResend(call.params.text) : undefined;
    return driver.translate && predatesRestart(context.model, exchange)
      ? driver.translate(call.method, params)
      : [call.method, params];
  }

  async function sendRaw(connection: string, view: RequestView): Promise<string> {
    const { method, url, headers, body } = view;
    const { live, driver } = await readyToSend(context, connection);
    // A request of the driver's own shows where calls go, and in which session.
    const usual = driver.prepare(harmlessMethodOf(driver), '{"id":"x"}', true);
    const isOnChannel = method === 'SEND' && usual.method === 'SEND';
    const target = isOnChannel ? usual.url : (httpUrl(url)?.href ?? '');
    checkRawRequest(live, view, target === usual.url || (target !== '' && live.trusts(target)));
    // Any other request is plain HTTP, and its answer comes in its own response.
    const carrier = method === usual.method && target === usual.url ? usual.carrier : undefined;
    const envelope = envelopeIn(decodeUtf8(body));
    const typed = { method, url: target, headers, body: body.length > 0 || isOnChannel ? body : undefined };
    guardInput(context, live, ...textsOf(live.complete({ ...typed, isRaw: true })));
    if (isGrpc(headers)) await loadGrpc();
    const given = withProtobufBody(typed);
    const restMethod = driver.restMethodOf?.(given);
    const name = restMethod ?? (envelope && 'method' in envelope ? envelope.method : method);
    const operation = live.beginOperation(name, `Raw ${name}`, true);
    const request: Outgoing = {
      ...given,
      carrier,
      restMethod,
      protocol: usual.protocol,
      isRaw: true,
      cause: { operation: operation.id },
      priority: 'lasting',
    };
    const call = envelope?.type === 'request' ? envelope : undefined;
    if ((call ?? restMethod) && canDriverFollow(live, request, usual))
      driver.startRaw(operation, request, call?.params.text || undefined);
    else context.unfollowed.set(operation, sendUnfollowed(live, operation, request));
    return operation.id;
  }

  async function rawTemplate(connection: string, row?: number): Promise<RequestView> {
    const { live, driver } = requireDriver(context, connection);
    const exchange = row === undefined ? undefined : exchangeOf(context, row);
    const call = exchange && callOf(exchange);
    if (call) return requestView(driver.prepare(...call, true));
    if (!exchange)
      return requestView(
        driver.prepare(harmlessMethodOf(driver), driver.message && '{"id":"a task’s id"}', true),
      );
    const request = requestView(await requestAsSent(context, exchange));
    const isAdded = ([name, value]: Header): boolean =>
      headerValue(live.userHeaders, name) === value ||
      (isRedacted(value) && headerValue(credentialHeaders(live), name) !== undefined);
    // The connection's cookies are added afresh, since the server may have changed them.
    const isFromJar = ([name]: Header): boolean => name === 'Cookie' && live.cookies.has(request.url);
    const headers = request.headers.filter((header) => !isAdded(header) && !isFromJar(header));
    const usual = driver.prepare(harmlessMethodOf(driver), '{"id":"x"}', false);
    return inCurrentSession(context.model, exchange, { ...request, headers }, usual);
  }

  return {
    sendRaw,
    rawTemplate,
    async resend(row) {
      const exchange = exchangeOf(context, row);
      const { connection } = exchange.request;
      const { live, driver } = await readyToSend(context, connection);
      const call = callOf(exchange);
      guardInput(context, live, call?.[1]);
      return call ? driver.request(...call).id : sendRaw(connection, await rawTemplate(connection, row));
    },
  };
}
