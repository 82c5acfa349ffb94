import { accessStatus, isCredentialHeader, isSecretName, sessionIn } from '../../capture/headers';
import type { Connection } from '../connection';
import { isHttpError, isProvisional, type Exchange } from '../exchanges/exchange';
import { joined } from '../phrases';
import type { Caption } from '../protocol';
import type { RowClass } from './row-index';

/** Whether a row is shown in red. An error that a healthy server gives in normal use is not a fault. */
export const isFault = (row: RowClass): boolean => row.isError === true && whyExpected(row) === undefined;

/** Leads the summary of a tap's own message with its source, and that of an error that is not a fault with the reason. */
export function explained(caption: Caption, row: RowClass): Caption {
  if (row.isInjected && row.kind !== 'close')
    return { label: caption.label, summary: joined('From Wirelens', caption.summary) };
  const reason = row.isInjected ? undefined : whyExpected(row);
  return reason ? { ...caption, summary: joined(`Expected: ${reason}`, caption.summary) } : caption;
}

const PREDATES_DISCOVER = 'this server predates server/discover';
const NEEDS_SIGN_IN = 'the server asks for credentials';

const isLegacyMcp = ({ identity }: Connection): boolean =>
  identity?.protocol === 'mcp' && identity.version < '2026-07-28';

/** Why an error is not a fault, if it is not. */
function whyExpected(row: RowClass): string | undefined {
  const { isError, exchange, kind, framing, operation } = row;
  if (!isError || !exchange) return undefined;
  if (row.isInjected) return 'Wirelens made it';
  if (row.isProvoked) return 'Wirelens changed what the server got';
  if (kind === 'close') return whyEndExpected(row, exchange);
  const isAnswer = kind === 'response' || (kind === 'invalid' && framing === 'body');
  if (!isAnswer || row.from !== 'server') return undefined;
  if (isProvisional(exchange)) return 'the request is sent again with a new token';
  if (operation) {
    const isItsResult = row.method === 'tasks/result' || row.method === operation.method;
    return operation.state === 'canceled' && isItsResult ? 'canceled work has no result' : undefined;
  }
  if (row.method === 'server/discover' && row.isUnknownMethod) return PREDATES_DISCOVER;
  if (!isDetectionProbe(row, exchange)) return whyRefusalExpected(row, exchange);
  return whyProbeExpected(row, exchange);
}

/** A channel outlives the detection that opened it, so it is a probe only if it never opened. */
const isDetectionProbe = ({ connection }: RowClass, exchange: Exchange): boolean =>
  exchange.isDetection &&
  connection.serves === undefined &&
  (!exchange.isCarrier || (exchange.request.channel === 'websocket' && exchange.response?.status !== 101));

const hasCredentials = ({ request }: Exchange): boolean =>
  request.headers.some(([name]) => isCredentialHeader(name)) ||
  [...new URLSearchParams(request.url.split('?')[1]).keys()].some(isSecretName);

const isGreeting = ({ call }: Exchange): boolean =>
  call?.method === 'initialize' || call?.method === 'server/discover';

/** A client learns from its first request that it must sign in. If it leaves its token out later, that is a fault. */
const isFirstContact = (exchange: Exchange): boolean =>
  !exchange.carrier &&
  (exchange.call ? isGreeting(exchange) : sessionIn(exchange.request.headers) === undefined);

function whyEndExpected(row: RowClass, exchange: Exchange): string | undefined {
  if (isDetectionProbe(row, exchange)) return whyProbeExpected(row, exchange);
  const { connection } = row;
  const outcome = connection.outcomeAfter(exchange.firstRow);
  const ledToFallback =
    exchange.isDetection && outcome?.phase === 'connected' && exchange.lastRow < outcome.row;
  return ledToFallback && isLegacyMcp(connection) ? PREDATES_DISCOVER : undefined;
}

/** Detection tries one protocol and transport after another, so a refusal is a fault only if none of them worked. */
function whyProbeExpected(row: RowClass, exchange: Exchange): string | undefined {
  const { connection } = row;
  const { request, response } = exchange;
  const { phase, diagnosis, ledToSignIn } = connection.outcomeAfter(exchange.firstRow) ?? {};
  const isChallenged = ledToSignIn || (diagnosis?.status?.startsWith('401') && !hasCredentials(exchange));
  if ((phase === 'failed' || phase === 'lost') && !isChallenged) return undefined;
  if (response?.status === 401) return NEEDS_SIGN_IN;
  const spoken = connection.identity?.protocol;
  if (spoken && request.protocol && request.protocol !== spoken)
    return `this server speaks ${spoken.toUpperCase()}, not ${request.protocol.toUpperCase()}`;
  if (request.method === 'DELETE')
    return (response?.status ?? 0) < 500 ? 'the session is over either way' : undefined;
  return whyRefusalExpected(row, exchange) ?? 'Wirelens tries each protocol and transport in turn';
}

function whyRefusalExpected(row: RowClass, exchange: Exchange): string | undefined {
  const { connection, method, isUnknownMethod } = row;
  const { request, response, call } = exchange;
  const status = accessStatus(exchange);
  if (!response || status >= 500) return undefined;
  if (request.probe !== undefined) return 'the audit tests whether this is refused';
  if (status === 401 && request.isObserved && isFirstContact(exchange) && !hasCredentials(exchange))
    return NEEDS_SIGN_IN;
  if (request.method === 'GET' && request.url.includes('/.well-known/')) {
    const isElsewhere = status === 404 || connection.serves !== undefined;
    return isElsewhere ? 'this document may be at any of several addresses' : undefined;
  }
  if (request.protocol === 'mcp' && status === 405) {
    if (request.method === 'GET') return 'a server need not offer a GET stream';
    if (request.method === 'DELETE') return 'a server need not let a client end its session';
  }
  const isTriedOnStreamUrl = isGreeting(exchange) && isHttpError(exchange) && !exchange.carrier;
  if (connection.identity?.transport === 'http+sse' && isTriedOnStreamUrl)
    return 'this server uses the older HTTP+SSE transport';
  if ((method ?? call?.method) === 'server/discover' && status !== 401 && status !== 403)
    return isLegacyMcp(connection) ? PREDATES_DISCOVER : 'an older server refuses server/discover';
  if (!isUnknownMethod) return undefined;
  if (method === 'resources/templates/list') return 'a server need not have resource templates';
  const isUndeclared = method === 'tools/list' && !connection.catalog.about?.facts.includes('tools');
  return isUndeclared ? 'this server declares no tools' : undefined;
}
