import { headerValue } from '../capture/headers';
import type { CatalogItem } from '../model/catalog';
import type { Call, Exchange } from '../model/exchange';
import { requestPlace, type Report, type Rule } from '../model/rule';
import { oneLine } from '../model/phrases';
import { mirroredHeaders } from './mirrored-headers';

const SESSION_GONE_STATUS: Rule = {
  id: 'mcp-session-gone-status',
  level: 'error',
  side: 'server',
  scope: 'Any',
  summary: 'Answer 404, which is what tells a client to initialize again.',
  fix: 'Answer 404, which is what tells a client to initialize again.',
  spec: 'https://modelcontextprotocol.io/specification/2026-07-28',
};

const HEADER_MISMATCH: Rule = {
  id: 'mcp-header-mismatch',
  level: 'error',
  side: 'client',
  scope: 'Any',
  summary: 'Repeat the method, the name and each x-mcp-header argument in its header.',
  fix: 'Repeat the method, the name and each x-mcp-header argument in its header.',
  spec: 'https://modelcontextprotocol.io/specification/2026-07-28',
  readsSecrets: true,
};

/** A server with no GET stream may answer one with 400 or 404, which says nothing of the session. */
export function saysSessionIsGone({ request, response, bodyStart }: Exchange): boolean {
  if (headerValue(request.headers, 'mcp-session-id') === undefined) return false;
  if (request.method !== 'POST' && (request.method !== 'GET' || request.follows === undefined)) return false;
  // These errors are about the call, whatever status carries them and whatever words they use.
  if (/"code"\s*:\s*-32(601|602|002)\b/.test(bodyStart)) return false;
  if (response?.status !== 400) return response?.status === 404;
  // A stream that cannot be resumed is refused in the same way, in a session that lives on.
  if (headerValue(request.headers, 'last-event-id') !== undefined) return /session/i.test(bodyStart);
  const isBareRefusal = /"code"\s*:\s*-32000/.test(bodyStart) && /"id"\s*:\s*null/.test(bodyStart);
  return /session/i.test(bodyStart) || (isBareRefusal && !/version/i.test(bodyStart));
}

export function checkSessionStatus(exchange: Exchange, report: Report): void {
  // A raw request may have earned its 400 in any number of ways.
  if (exchange.response?.status !== 400 || exchange.rawOperation || !saysSessionIsGone(exchange)) return;
  report(SESSION_GONE_STATUS, 'An unknown session got 400, where 404 is required.', {
    row: exchange.lastRow,
    exchange,
    from: 'server',
  });
}

/** Names the header that a -32020 is about, where the request shows it. */
export function checkMirroredHeaders(
  { method, params, exchange }: Call,
  tool: CatalogItem | undefined,
  report: Report,
): void {
  for (const [name, due] of mirroredHeaders(method, params, tool?.call?.schema)) {
    const sent = headerValue(exchange.request.headers, name);
    if (sent === due) continue;
    const message = `${name} is ${sent === undefined ? 'missing' : `“${oneLine(sent)}”`}, but the body calls for “${oneLine(due)}”.`;
    report(HEADER_MISMATCH, message, requestPlace(exchange, 'client'), { header: name });
  }
}
