import { headerValue, isSecretName, sessionIn } from '../../capture/headers';
import type { Header } from '../../capture/records';
import { decodeUtf8, toBytes } from '../../framing/bytes';
import { envelopeIn } from '../../framing/decode';
import { isRaw, type Exchange } from '../../model/exchanges/exchange';
import { exchangeBehind } from '../../model/rows/pairs';
import { httpUrl, originOf } from '../../net/address';
import type { Prepared } from '../../net/client/driver';
import type { LiveConnection } from '../../net/client/live-connection';
import { rawPilot } from '../../net/client/raw-controller';
import { textsOf } from '../../net/credentials/guard';
import { credentialHeaders } from '../../net/credentials/index';
import { isRedacted } from '../../net/credentials/redactor';
import { browserOwnedHeader, checkHeaders, isHeaderName } from '../../net/header-rules';
import type { HttpRequest } from '../../net/ports/index';
import type { Outgoing } from '../../net/transport/transfer';
import { UsageError } from '../../net/usage-error';
import { guardInput, type EngineContext, driven, readyToSend } from '../context';

/** On a channel the method is SEND, and only the body counts. */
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
  /** Sends exactly this inside the connection, adding only the headers that the user set for it. */
  sendRaw(connection: string, request: RequestView): Promise<string>;
  /** A request to start editing from: that of a row, under a new id, or else a harmless one. */
  rawTemplate(connection: string, row?: number): Promise<RequestView>;
  /** Sends a row's request again, as a new operation. */
  resend(row: number): Promise<string>;
}

/** Whether polls, answers and cancels, which go out as usual, would reach the same server as the same caller. */
function isInConversation(live: LiveConnection, request: Prepared, usual: Prepared): boolean {
  const isUsualCredential = ([name, value]: Header): boolean =>
    [usual.headers, credentialHeaders(live)].some((headers) => headerValue(headers, name) === value);
  return (
    (request.restMethod !== undefined || (request.method === usual.method && request.url === usual.url)) &&
    sessionIn(request.headers) === sessionIn(usual.headers) &&
    request.headers.filter(([name]) => isSecretName(name) && !/^mcp-/i.test(name)).every(isUsualCredential)
  );
}

export function rawApi(context: EngineContext): RawApi {
  const { model, capture } = context;

  function exchangeOf(row: number): Exchange {
    const exchange = exchangeBehind(model, row);
    if (!exchange || exchange.request.channel) throw new UsageError('This row is no request.');
    return exchange;
  }

  async function asSent({ request }: Exchange): Promise<RequestView> {
    const body = capture.body(request.exchange, 'client');
    return requestView({ ...request, body: await body.read(0, body.size) });
  }

  /** A REST request keeps its ids in its path, and a raw one is meant as it stands. */
  function callOf(exchange: Exchange): [string, string | undefined] | undefined {
    const { call, request } = exchange;
    if (!call || isRaw(exchange) || (request.restMethod && !call.params.get('message').exists))
      return undefined;
    const { driver } = driven(context, request.connection);
    return [call.method, call.params.keys.length > 0 ? driver.freshen(call.params.text) : undefined];
  }

  async function sendRaw(connection: string, { method, url, headers, body }: RequestView): Promise<string> {
    const { live, driver, rawPilots } = await readyToSend(context, connection);
    const usual = driver.prepare(harmlessMethod(connection), '{"id":"x"}', true);
    const isOnChannel = method === 'SEND' && usual.method === 'SEND';
    const target = isOnChannel ? usual.url : httpUrl(url)?.href;
    // Any other request is plain HTTP, and brings its own answer.
    const carrier = method === usual.method && target === usual.url ? usual.carrier : undefined;
    if (!isHeaderName(method)) throw new UsageError(`“${method}” is not an HTTP method.`);
    if (!target || !(live.trusts(target) || target === usual.url))
      throw new UsageError(`Raw mode stays inside this connection, at ${originOf(live.address.href)}.`);
    if (/^(GET|HEAD)$/i.test(method) && body.length > 0) throw new UsageError(`A ${method} has no body.`);
    checkHeaders(headers);
    const owned = browserOwnedHeader(headers);
    if (
      owned &&
      live.router.current.pageOrigin &&
      !live.router.moveToRelay(`A browser does not let a page set the ${owned} header.`)
    ) {
      throw new UsageError(
        `A browser does not let a page set the ${owned} header. The companion’s relay does.`,
      );
    }
    const envelope = envelopeIn(decodeUtf8(body));
    const given = { method, url: target, headers, body: body.length > 0 || isOnChannel ? body : undefined };
    guardInput(context, live, ...textsOf(live.complete({ ...given, isRaw: true })));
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
    if ((call ?? restMethod) && isInConversation(live, request, usual))
      driver.startRaw(operation, request, call?.params.text || undefined);
    else rawPilots.set(operation, rawPilot(live, operation, request));
    return operation.id;
  }

  const harmlessMethod = (connection: string): string =>
    driven(context, connection).driver.methods()[0]!.name;

  async function rawTemplate(connection: string, row?: number): Promise<RequestView> {
    const { live, driver } = driven(context, connection);
    const exchange = row === undefined ? undefined : exchangeOf(row);
    const call = exchange && callOf(exchange);
    if (call) return requestView(driver.prepare(...call, true));
    if (!exchange)
      return requestView(
        driver.prepare(harmlessMethod(connection), driver.message && '{"id":"a task’s id"}', true),
      );
    const request = await asSent(exchange);
    const isAdded = ([name, value]: Header): boolean =>
      headerValue(live.userHeaders, name) === value ||
      (isRedacted(value) && headerValue(credentialHeaders(live), name) !== undefined);
    return { ...request, headers: request.headers.filter((header) => !isAdded(header)) };
  }

  return {
    sendRaw,
    rawTemplate,
    async resend(row) {
      const exchange = exchangeOf(row);
      const { connection } = exchange.request;
      const { live, driver } = await readyToSend(context, connection);
      const call = callOf(exchange);
      guardInput(context, live, call?.[1]);
      return call ? driver.request(...call).id : sendRaw(connection, await rawTemplate(connection, row));
    },
  };
}
