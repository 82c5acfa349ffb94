/** Gives a client the answers that were recorded in MCP's other era. Only the members that mark the era change. */
import { INVALID_PARAMS } from '../../framing/json-rpc';
import { Json } from '../../json/json';
import { arrayText, withMembers } from '../../json/text';
import { isObject } from '../../json/values';
import { modernMembers } from '../../mcp/read/blank-result';
import { metaIn } from '../../mcp/meta';
import { needsAnotherRound, taskHandle } from '../../mcp/results';
import {
  CLIENT_INFO,
  isLegacy,
  knownRevision,
  metaKey,
  MODERN_REVISION,
  NOVEMBER_2025,
  RESOURCE_NOT_FOUND,
  URL_ELICITATION_REQUIRED,
} from '../../mcp/revisions';
import { oneLine } from '../../model/phrases';
import { MISS } from '../miss';
import { errorReply, type Asked, type Reply } from '../protocol';
import { isHandshake, LEGACY, MODERN, TASKS } from './protocol';

/** The call under which the other era would have recorded this one. */
export function inOtherEra(asked: Asked): Asked {
  const [dialect, handshake] =
    asked.dialect === MODERN ? [LEGACY, 'initialize'] : [MODERN, 'server/discover'];
  return { ...asked, dialect, ...(isHandshake(asked.method) && { method: handshake, title: handshake }) };
}

/** The error for a reply that the client's era has no form for. */
export function refusalOf({ type, body }: Reply, asked: Asked): Reply | undefined {
  const reason = type === 'notification' ? undefined : obstacleIn(type, Json.parse(body), asked);
  if (!reason) return undefined;
  const recorded = inOtherEra(asked).dialect;
  return errorReply(
    INVALID_PARAMS,
    `${MISS}: ${oneLine(asked.title)} in ${asked.dialect}. It was recorded in ${recorded}, and ${reason}. Connect with that, or record with this client.`,
  );
}

function obstacleIn(type: Reply['type'], body: Json, { dialect }: Asked): string | undefined {
  const code = type === 'error' ? body.get('code').number : undefined;
  if (type === 'request' || code === URL_ELICITATION_REQUIRED || needsAnotherRound(body))
    return 'asks the client a question';
  if (taskHandle(body)) return 'runs as a task';
  const structured = body.get('structuredContent');
  if (dialect === LEGACY && structured.exists && !isObject(structured.value))
    return 'its structuredContent is not an object';
  return undefined;
}

/** `asked` is the live call. */
export function translated(reply: Reply, asked: Asked): Reply {
  if (reply.type === 'notification') return reply;
  const body = Json.parse(reply.body);
  if (!isObject(body.value)) return reply;
  const isModern = asked.dialect === MODERN;
  if (reply.type === 'result')
    return { ...reply, body: (isModern ? modernResult : legacyResult)(body, asked) };
  const isRenumbered = isModern && body.get('code').number === RESOURCE_NOT_FOUND;
  return isRenumbered ? { ...reply, body: withMembers(reply.body, { code: String(INVALID_PARAMS) }) } : reply;
}

function modernResult(result: Json, { method }: Asked): string {
  const members = Object.entries(modernMembers(method)).map(([key, value]) => [key, JSON.stringify(value)]);
  const text = withMembers(result.text, Object.fromEntries(members));
  if (!isHandshake(method)) return text;
  return withMembers(text, {
    protocolVersion: undefined,
    serverInfo: undefined,
    supportedVersions: JSON.stringify([MODERN_REVISION]),
    capabilities: withMembers(result.get('capabilities').text, { tasks: undefined }),
    _meta: withMembers(result.get('_meta').text, {
      [metaKey('serverInfo')]: result.get('serverInfo').text || undefined,
    }),
  });
}

function legacyResult(result: Json, { method, params }: Asked): string {
  const meta = withMembers(result.get('_meta').text, { [metaKey('serverInfo')]: undefined });
  const text = withMembers(result.text, {
    resultType: undefined,
    ttlMs: undefined,
    cacheScope: undefined,
    _meta: meta === '{}' ? undefined : meta,
  });
  if (method === 'tools/list')
    return withMembers(text, { tools: arrayText(result.get('tools').items.map(legacyTool)) });
  if (!isHandshake(method)) return text;
  const offered = knownRevision(params.get('protocolVersion').string);
  const capabilities = result.get('capabilities');
  const extensions = withMembers(capabilities.get('extensions').text, { [TASKS]: undefined });
  return withMembers(text, {
    supportedVersions: undefined,
    protocolVersion: JSON.stringify(isLegacy(offered) ? offered : NOVEMBER_2025),
    capabilities: withMembers(capabilities.text, {
      extensions: extensions === '{}' ? undefined : extensions,
    }),
    // It is required here, so for a server that gave no name the mock gives its own.
    serverInfo: metaIn(result, 'serverInfo').text || JSON.stringify(CLIENT_INFO),
  });
}

/** An older client refuses the whole list for one output schema that is not an object's. */
const legacyTool = (tool: Json): string =>
  tool.get('outputSchema').exists && tool.get('outputSchema').get('type').string !== 'object'
    ? withMembers(tool.text, { outputSchema: undefined })
    : tool.text;
