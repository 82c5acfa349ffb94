import { headerValue } from '../capture/headers';
import type { Json } from '../json/json';
import { asObject, isObject } from '../json/values';
import type { CatalogItem } from '../model/catalog';
import type { Call, Exchange } from '../model/exchange';
import { requestPlace, type Place, type Report, type Rule } from '../model/rule';
import { oneLine } from '../model/phrases';
import { mirroredHeaders } from './mirrored-headers';

const TOOL_SHAPE: Rule = {
  id: 'mcp-tool-shape',
  level: 'error',
  side: 'server',
  scope: 'Any',
  summary: 'Leave out what is not set, rather than sending null. Strict clients reject the whole list.',
  fix: 'Leave out what is not set, rather than sending null. Strict clients reject the whole list.',
  spec: 'https://modelcontextprotocol.io/specification/2026-07-28',
};

const STRUCTURED_CONTENT: Rule = {
  id: 'mcp-structured-content',
  level: 'error',
  side: 'server',
  scope: 'Any',
  summary: 'Return structuredContent that fits the outputSchema, or declare no outputSchema.',
  fix: 'Return structuredContent that fits the outputSchema, or declare no outputSchema.',
  spec: 'https://modelcontextprotocol.io/specification/2026-07-28',
};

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

const isString = (value: unknown): boolean => typeof value === 'string';
const isSchema = (value: unknown): boolean =>
  isObject(value) &&
  [undefined, true].includes(value.properties === undefined ? undefined : isObject(value.properties)) &&
  (value.type === undefined ||
    [value.type]
      .flat()
      .every((type) =>
        /^(object|array|string|number|integer|boolean|null)$/.test(isString(type) ? (type as string) : ''),
      ));

const TOOL_MEMBERS = [
  { name: 'name', fits: isString, wanted: 'a string', isRequired: true },
  { name: 'inputSchema', fits: isSchema, wanted: 'a JSON Schema', isRequired: true },
  { name: 'title', fits: isString, wanted: 'a string' },
  { name: 'description', fits: isString, wanted: 'a string' },
  { name: 'annotations', fits: isObject, wanted: 'an object' },
  { name: 'outputSchema', fits: isSchema, wanted: 'a JSON Schema' },
];

export function checkTools(result: Json, place: Place, report: Report): void {
  for (const tool of result.get('tools').items) {
    for (const { name, fits, wanted, isRequired } of TOOL_MEMBERS) {
      const { value } = tool.get(name);
      if (value === undefined ? !isRequired : fits(value)) continue;
      const found = value === undefined ? 'missing' : oneLine(tool.get(name).text, 60);
      report(TOOL_SHAPE, `A tool’s ${name} must be ${wanted}, and is ${found}.`, place, {
        at: tool.get(name),
      });
    }
  }
}

export function checkToolResult(
  tool: CatalogItem | undefined,
  result: Json,
  place: Place,
  report: Report,
): void {
  const isFinished =
    result.get('content').exists && (result.get('resultType').string ?? 'complete') === 'complete';
  if (!isSchema(asObject(tool?.definition).outputSchema) || !isFinished || result.get('task').exists) return;
  if (result.get('isError').value === true || result.get('structuredContent').value !== undefined) return;
  report(
    STRUCTURED_CONTENT,
    'The tool declares an outputSchema, but its result has no structuredContent.',
    place,
    { at: result.get('structuredContent') },
  );
}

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
