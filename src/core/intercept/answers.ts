/** What a tap writes in a receiver's place, in the shape that the call's revision and binding ask for. */
import { isStreaming, STREAM_END } from '../a2a/methods';
import { headerValue } from '../capture/headers';
import { envelopeIn } from '../framing/decode';
import { INTERNAL_ERROR, METHOD_NOT_FOUND, notificationText, responseText } from '../framing/json-rpc';
import { Json } from '../json/json';
import { compact, withMembers } from '../json/text';
import { isObject } from '../json/values';
import { mirroredHeaders, mirroredValues } from '../mcp/mirrored-headers';
import { requireObjectText } from '../net/require-json';
import { UsageError } from '../net/usage-error';
import type { Release } from './api';
import type { TappedMessage } from './message';
import type { ToolListing } from './tool-listing';
import type { Answer, OwnResponse, Verdict } from './wire';

const CACHEABLE = /^(server\/discover|resources\/read|(tools|prompts|resources|resources\/templates)\/list)$/;
/** MCP 2026-07-28 ties these errors to a status. */
const MODERN_STATUSES = new Map([
  [METHOD_NOT_FOUND, 404],
  [-32020, 400],
  [-32021, 400],
  [-32022, 400],
]);

/** `{"result":…}` or `{"error":…}`, from any way of asking for a reply. */
export function replyOf(how: Exclude<Release, string | { text: string }>): Json {
  const reply = Json.parse(
    compact(requireObjectText('reply' in how ? how.reply : JSON.stringify(how), 'A reply')),
  );
  if (reply.keys.includes('result') === reply.keys.includes('error'))
    throw new UsageError('A reply must have either “result” or “error”.');
  return reply;
}

export const errorReply = (code: number, message: string): Json => replyOf({ error: { code, message } });

/** Answers a request, or takes the place of a response. Undefined for a message that is neither. */
export function answerFor({ envelope, call, source }: TappedMessage, reply: Json): Answer | undefined {
  if (!envelope || envelope.type === 'notification') return undefined;
  const { a2a, isModern = false, method = '' } = call ?? {};
  const isStream = !!a2a && isStreaming(method);
  const [error, result] = [reply.get('error'), reply.get('result')];
  const isError = reply.keys.includes('error');
  if (a2a && !a2a.binding.hasEnvelopes) {
    if (!isError) return { texts: [result.text], status: 200, isStream };
    const { status, body } = a2a.binding.errors.write!(error, a2a.version);
    return { texts: [body], status, isStream: false, event: 'error' };
  }
  const id = envelope.id.text || 'null';
  if (isError) {
    const status = (isModern && MODERN_STATUSES.get(error.get('code').number ?? 0)) || 200;
    return { texts: [responseText(id, 'error', error.text)], status, isStream };
  }
  const texts = [responseText(id, 'result', isModern ? modernResult(result, method) : result.text)];
  if (isStream && source.wire.request.channel && envelope.type === 'request')
    texts.push(notificationText(STREAM_END, `{"id":${id}}`));
  return { texts, status: 200, isStream };
}

/** A result or an error that is not JSON goes as it was written, since a broken answer may be what the user wants. */
export function answerAsAsked(
  message: TappedMessage,
  how: Parameters<typeof replyOf>[0],
): Answer | undefined {
  const broken = 'reply' in how && !Json.tryParse(how.reply) && /^\{"(result|error)":(.*)\}$/.exec(how.reply);
  if (!broken) return answerFor(message, replyOf(how));
  const [member, value] = [broken[1] as 'result' | 'error', broken[2]!];
  const answer = answerFor(
    message,
    member === 'error' ? errorReply(INTERNAL_ERROR, '') : replyOf({ result: {} }),
  );
  if (!answer) return undefined;
  const id = envelopeIn(answer.texts[0]!)?.json.get('id').text;
  return { ...answer, texts: answer.texts.with(0, id ? responseText(id, member, value) : value) };
}

/** Adds the members that 2026-07-28 requires, where they were left out. */
function modernResult(result: Json, method: string): string {
  if (!isObject(result.value)) return result.text;
  const isComplete = (result.get('resultType').string ?? 'complete') === 'complete';
  const required = {
    resultType: '"complete"',
    ...(isComplete && CACHEABLE.test(method) && { ttlMs: '0', cacheScope: '"private"' }),
  };
  return withMembers(
    result.text,
    Object.fromEntries(Object.entries(required).filter(([key]) => !result.keys.includes(key))),
  );
}

export const sseData = (text: string): string =>
  text
    .split(/\r\n|[\r\n]/)
    .map((line) => `data: ${line}\n`)
    .join('');

export const streamResponse = (texts: string[]): OwnResponse => ({
  status: 200,
  headers: [['Content-Type', 'text/event-stream']],
  body: texts.map((text) => `${sseData(text)}\n`).join(''),
});

export const jsonResponse = (status: number, body: string): OwnResponse => ({
  status,
  headers: [['Content-Type', 'application/json']],
  body,
});

export const emptyResponse = (status: number): OwnResponse => ({ status, headers: [], body: '' });

/** An edit as its transport can carry it. It need not be valid, since a broken message may be what the user wants. */
export function editedText({ source }: TappedMessage, text: string): string {
  if (source.wire.request.channel !== 'stdio' || !/[\r\n]/.test(text)) return text;
  if (Json.tryParse(text)) return compact(text);
  throw new UsageError(
    'On stdio a message is one line. This has several, and is not JSON that could be put on one.',
  );
}

/** The headers that repeat parts of a request must follow its edit, or the server refuses it. */
export function mirroredChanges(
  { source, envelope, dir }: TappedMessage,
  text: string,
  tools: ToolListing,
): Verdict['headers'] {
  const edited = envelopeIn(text);
  if (dir === 'in' || !headerValue(source.wire.request.headers, 'mcp-method')) return undefined;
  if (!envelope || !('method' in envelope) || !edited || !('method' in edited)) return undefined;
  const schemaOf = (params: Json): unknown => tools.schemaOf(params.get('name').string);
  const changes: Verdict['headers'] = new Map();
  for (const [name] of mirroredValues(envelope.method, envelope.params, schemaOf(envelope.params)))
    changes.set(name.toLowerCase(), undefined);
  for (const [name, value] of mirroredHeaders(edited.method, edited.params, schemaOf(edited.params)))
    changes.set(name.toLowerCase(), value);
  return changes;
}
