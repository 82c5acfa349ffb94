import { bindingOf } from '../../a2a/bindings';
import { encodingOf, type Dialect } from '../../a2a/bindings/binding';
import { taskIdIn } from '../../a2a/content';
import { A2A_ERRORS } from '../../a2a/errors';
import { readEvent } from '../../a2a/events';
import { member } from '../../a2a/member';
import { isSendVerb, isStreaming, verbOf, VERBS, versionOf, type Verb } from '../../a2a/methods';
import { headerValue } from '../../capture/headers';
import { unpadded } from '../../capture/masking/stand-ins';
import { INTERNAL_ERROR, INVALID_PARAMS, isResponse } from '../../framing/json-rpc';
import type { Json } from '../../json/json';
import { arrayText, membersOf, objectText, withMembers, type Member } from '../../json/text';
import { bodyOf, type Asked, type MockProtocol } from '../protocol';
import { DIALECTS } from './dialects';
import { A2aTask } from './task';

/** Proto JSON may write a default value or leave it out. */
const DEFAULT_VALUE = /^(""|null|\[\s*\]|\{\s*\})$/;
const withoutDefaults = (members: Member[]): string =>
  objectText(members.filter(([, value]) => !DEFAULT_VALUE.test(value)));

const withoutTrace = (metadata: Json): string =>
  withMembers(metadata.text, { traceparent: undefined, tracestate: undefined });

/** What was said. Its ids, and how the client wants the answer delivered, do not count. */
function messageArgs(params: Json): string {
  const message = params.get('message');
  const parts = (message.get('content').exists ? message.get('content') : message.get('parts')).items;
  const said = withoutDefaults([
    [
      'parts',
      arrayText(parts.map((part) => withoutDefaults(membersOf(withMembers(part.text, { kind: undefined }))))),
    ],
    ['metadata', withoutTrace(message.get('metadata'))],
  ]);
  return withoutDefaults([
    ['message', said],
    ['metadata', withoutTrace(params.get('metadata'))],
  ]);
}

/** The route of a REST call has what other bindings have in its params. */
export interface RestCall {
  url: string;
  taskId: string | undefined;
}

function listArgs(params: Json, rest: RestCall | undefined): string {
  const given = rest
    ? [...new URL(rest.url).searchParams]
    : params.keys.map((key) => [key, params.get(key).string ?? params.get(key).text] as const);
  const telling = given.filter(
    ([key, value]) => key !== 'tenant' && !['null', '0', 'false', 'TASK_STATE_UNSPECIFIED'].includes(value),
  );
  return withoutDefaults(telling.map(([key, value]) => [key, JSON.stringify(value)]));
}

function roleOf(verb: Verb | undefined, task: string | undefined): Asked['role'] {
  if (!task) return 'open';
  return isSendVerb(verb) ? 'input' : verb === 'cancel' ? 'cancel' : 'read';
}

export function askA2a(method: string, params: Json, dialect: Dialect, rest?: RestCall): Asked {
  const verb = verbOf(method);
  const message = params.get('message');
  const task = (rest?.taskId ?? taskIdIn(params)) || undefined;
  const context = member(message, 'contextId').string || undefined;
  return {
    method,
    params,
    dialect: DIALECTS[encodingOf(dialect)],
    // A message is the same call whether or not its answer is streamed.
    title: verb ? VERBS[isSendVerb(verb) ? 'send' : verb]['1.0'] : method,
    args: isSendVerb(verb)
      ? messageArgs(params)
      : verb === 'list'
        ? listArgs(params, rest)
        : verb
          ? '{}'
          : withMembers(params.text, {}),
    role: roleOf(verb, task),
    ids: { task, context, message: member(message, 'messageId').string },
    variant: context && unpadded(context),
  };
}

/** gRPC's words for 401, 403 and 429, which say nothing of the call either. */
const TURNED_AWAY = /^(UNAUTHENTICATED|PERMISSION_DENIED|RESOURCE_EXHAUSTED)$/;

export const a2aProtocol: MockProtocol = {
  codes: { noTask: A2A_ERRORS.TASK_NOT_FOUND.code, taskEnded: A2A_ERRORS.UNSUPPORTED_OPERATION.code },

  recorded(method, params, exchange) {
    if (method.startsWith('ws/')) return undefined;
    const binding = bindingOf(exchange);
    const { method: httpMethod, url, headers } = exchange.request;
    const route = binding.routes?.match(httpMethod, url, headerValue(headers, 'a2a-version'));
    const version = route?.version ?? versionOf(method) ?? '1.0';
    return askA2a(method, params, { version, binding }, route && { url, taskId: route.taskId });
  },

  taskIn(envelope, asked) {
    const event = envelope.type === 'result' && readEvent(envelope.result);
    if (!event || verbOf(asked?.method ?? '')?.endsWith('Push')) return undefined;
    return {
      ids: { task: event.taskId, context: member(event.body, 'contextId').string },
      state: event.state,
    };
  },

  /** An error is kept in JSON-RPC's form, from which each binding writes its own. */
  replyOf(envelope, exchange) {
    if (!isResponse(envelope)) return undefined;
    const body = bodyOf(envelope);
    if (envelope.type === 'result') return { type: 'result', body: body.text || 'null' };
    const { errors, hasEnvelopes, protobuf } = bindingOf(exchange);
    const status = exchange.response?.status ?? 200;
    const code = errors.codeOf(body);
    // This refused the recorded client, and says nothing of its call.
    if (code === A2A_ERRORS.VERSION_NOT_SUPPORTED.code) return undefined;
    if (hasEnvelopes) return { type: 'error', body: body.text };
    if (code === undefined && (status === 404 || status === 405)) return undefined;
    // A status that stands for no error of A2A's keeps gRPC's code.
    const grpcCode = protobuf && body.get('code').number;
    if (protobuf && TURNED_AWAY.test(body.get('status').string ?? '')) return undefined;
    const error = {
      code: String(code ?? grpcCode ?? (status === 400 ? INVALID_PARAMS : INTERNAL_ERROR)),
      message: body.get('message').text || '""',
      data: errors.detailsOf(body).text || undefined,
    };
    return { type: 'error', body: withMembers('{}', error) };
  },

  addressed: (reply) => reply,
  staysOpen: () => false,
  // A client that waits for its first answer does not know the task's id.
  canInterrupt: ({ role, method }) => role !== 'open' || isStreaming(method),
  createTask: () => new A2aTask(),
};
