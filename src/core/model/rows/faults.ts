import { isHttpError, type Exchange } from '../exchanges/exchange';
import type { RowClass } from './row-index';

/** Whether a row is shown in red. An error that a healthy server gives in normal use is not a fault. */
export function isFault(row: RowClass): boolean {
  const { isError, exchange, kind, framing } = row;
  if (!isError) return false;
  const isAnswer = kind === 'response' || (kind === 'invalid' && framing === 'body');
  if (!exchange || !isAnswer || row.from !== 'server') return true;
  if (!row.operation) return !isExpected(row, exchange);
  // Work that was canceled has no result to give.
  const wasCutShort =
    row.operation.state === 'canceled' &&
    (row.method === 'tasks/result' || row.method === row.operation.method);
  return !wasCutShort && !exchange.response?.isProvisional;
}

function isExpected({ connection, method, isUnknownMethod }: RowClass, exchange: Exchange): boolean {
  const { request, response, call } = exchange;
  const status = response?.status ?? 0;
  // Detection tries one protocol and transport after another, so a refusal is a fault only if none of them worked.
  if (exchange.isDetection && !exchange.isCarrier && connection.serves === undefined)
    return !connection.failedToConnectAfter(exchange.firstRow);
  if (status >= 500) return false;
  // An audit's probes are meant to be refused, and a request with an expired token is sent again.
  if (request.probe !== undefined || response?.isProvisional) return true;
  // Metadata may be at any of several addresses.
  if (request.method === 'GET' && request.url.includes('/.well-known/'))
    return status === 404 || connection.serves !== undefined;
  // A server need not offer a GET stream, nor let a client end its session.
  if (request.protocol === 'mcp' && (request.method === 'GET' || request.method === 'DELETE'))
    return status === 405;
  if (call?.method === 'server/discover') return status !== 401 && status !== 403;
  if (call?.method === 'initialize')
    return isHttpError(exchange) && connection.identity?.transport === 'http+sse';
  // A server need not have templates, nor tools that it did not declare.
  const isOptional =
    method === 'resources/templates/list' ||
    (method === 'tools/list' && !connection.catalog.about?.facts.includes('tools'));
  return isOptional && isUnknownMethod === true;
}
