import { INVALID_PARAMS, type Envelope } from '../../framing/json-rpc';
import { Json } from '../../json/json';
import { membersOf, objectText, textAt, withMembers, type Member } from '../../json/text';
import { admitsCancel } from '../../mcp/cancellation';
import { metaIn } from '../../mcp/meta';
import { needsAnotherRound } from '../../mcp/results';
import { isModernError, LOG_LEVELS, metaKey, MISSING_CAPABILITY, MODERN_REVISION } from '../../mcp/revisions';
import type { Exchange } from '../../model/exchanges/exchange';
import { stateFromWire } from '../../model/operations/states';
import { canonical, getOrAdd } from '../call-index';
import {
  bodyOf,
  errorReply,
  type Asked,
  type LiveCall,
  type LiveTask,
  type MockProtocol,
  type Reply,
} from '../protocol';
import { McpTask, statusIn } from './task';

export const MODERN = `MCP ${MODERN_REVISION}`;
export const LEGACY = `MCP before ${MODERN_REVISION}`;
export const LISTEN = 'subscriptions/listen';

const ROLES = new Map<string, Asked['role']>([
  ['tasks/get', 'read'],
  ['tasks/result', 'read'],
  ['tasks/update', 'input'],
  ['tasks/cancel', 'cancel'],
]);

export const isModern = (params: Json): boolean => metaIn(params, 'protocolVersion').exists;

export const isHandshake = (method: string): boolean =>
  method === 'initialize' || method === 'server/discover';

/** Whether a server may put a question to the client while it works on this method. */
export const mayAsk = (method: string): boolean =>
  ['tools/call', 'prompts/get', 'resources/read', 'tasks/result'].includes(method);

/** A client answers a notice by listing or reading again, so a notice that followed such a call would never end. */
export const mayChange = (method: string): boolean => !/\/(list|read|get|complete)$/.test(method);

/** Whether a message tells the whole session of a change, whichever call caused it. */
export const isSessionNotice = (envelope: Envelope): boolean =>
  envelope.type === 'notification' && /\/(list_changed|updated)$/.test(envelope.method);

export const subscriptionOf = (envelope: Envelope): Json => metaIn(bodyOf(envelope), 'subscriptionId');

export const withSubscription = (reply: Reply, id: string): Reply => ({
  ...reply,
  body: withMembers(reply.body, {
    _meta: withMembers(textAt(reply.body, '_meta') ?? '{}', { [metaKey('subscriptionId')]: id }),
  }),
});

/** One server's. It remembers which call each `requestState` came from. */
export class McpProtocol implements MockProtocol {
  readonly codes = { noTask: INVALID_PARAMS, taskEnded: INVALID_PARAMS };
  /** A state is new with each run, so a later round is matched by the round that it follows. */
  readonly #roundOfState = new Map<string, string>();
  readonly #rounds = new Map<string, string>();

  ask(method: string, params: Json): Asked {
    const task = ROLES.has(method) ? params.get('taskId').string : undefined;
    const name = mayAsk(method) ? params.get('name').string : undefined;
    const state = params.get('requestState');
    const given = isHandshake(method) || method === 'logging/setLevel' ? [] : membersOf(params.text);
    const args = withMembers(objectText(given.filter((member) => !isUnset(member))), {
      _meta: undefined,
      ...(name !== undefined && { name: undefined }),
      ...(params.get('task').exists && { task: '{}' }),
      ...(task !== undefined && { taskId: undefined, task: undefined }),
      ...(state.exists && { requestState: this.#roundOfState.get(state.text) ?? state.text }),
      ...(method === LISTEN &&
        taskIdsIn(params).exists && {
          notifications: withMembers(params.get('notifications').text, { taskIds: '[]' }),
        }),
    });
    return {
      method,
      params,
      dialect:
        method === 'server/discover' || (method !== 'initialize' && isModern(params)) ? MODERN : LEGACY,
      title: name === undefined ? method : `${method} ${name}`,
      args,
      role: task === undefined ? 'open' : ROLES.get(method)!,
      ids: { task },
      variant: params.get('protocolVersion').string,
    };
  }

  recorded(method: string, params: Json): Asked | undefined {
    return method === 'ping' ? undefined : this.ask(method, params);
  }

  taskIn(envelope: Envelope, asked: Asked | undefined): ReturnType<MockProtocol['taskIn']> {
    const body = bodyOf(envelope);
    if (envelope.type === 'result' && asked?.method === 'tasks/result')
      return { ids: {}, state: 'completed' };
    const status = statusIn(envelope.type, body, asked);
    const task = (status ?? metaIn(body, 'related-task')).get('taskId').string;
    return { ids: { task }, state: status && stateFromWire(status.get('status').string) };
  }

  replyOf(envelope: Envelope, _exchange: Exchange, asked: Asked): Reply | undefined {
    const { type } = envelope;
    const body = bodyOf(envelope);
    const method = 'method' in envelope ? envelope.method : undefined;
    // These are about the recorded client or its session, and say nothing of the call.
    if (method === 'ping' || method === 'notifications/cancelled') return undefined;
    if (type === 'error') {
      const isRefusal =
        !envelope.id.exists || isModernError(body.get('code').number) || isHandshake(asked.method);
      if (isRefusal || admitsCancel(body)) return undefined;
    }
    if (type === 'result' && asked.method === LISTEN) return undefined;
    const state = body.get('requestState');
    if (type === 'result' && needsAnotherRound(body) && state.exists) {
      const round = asked.title + canonical(Json.parse(asked.args));
      const name = getOrAdd(this.#rounds, round, () => `"round ${this.#rounds.size + 1}"`);
      getOrAdd(this.#roundOfState, state.text, () => name);
    }
    return { type, method, body: body.text };
  }

  addressed(reply: Reply, { asked }: LiveCall): Reply | undefined {
    if (lacksTasks(reply, asked)) {
      const message = `This call was recorded as a task, and the client does not declare the extension ${TASKS}.`;
      return errorReply(MISSING_CAPABILITY, message, {
        requiredCapabilities: { extensions: { [TASKS]: {} } },
      });
    }
    const granted = asked.method === LISTEN ? textAt(reply.body, 'notifications') : undefined;
    if (granted && textAt(granted, 'taskIds')) {
      const notifications = withMembers(granted, { taskIds: taskIdsIn(asked.params).text });
      return { ...reply, body: withMembers(reply.body, { notifications }) };
    }
    if (reply.method === 'notifications/progress') {
      const token = asked.params.get('_meta').get('progressToken');
      return token.exists
        ? { ...reply, body: withMembers(reply.body, { progressToken: token.text }) }
        : undefined;
    }
    if (reply.method !== 'notifications/message' || !isModern(asked.params)) return reply;
    const wanted = LOG_LEVELS.indexOf(metaIn(asked.params, 'logLevel').string ?? '');
    const level = LOG_LEVELS.indexOf(Json.tryParse(reply.body)?.get('level').string ?? '');
    return wanted >= 0 && level >= wanted ? reply : undefined;
  }

  staysOpen({ method }: Asked): boolean {
    return method === LISTEN;
  }

  canInterrupt(): boolean {
    return true;
  }

  createTask(): LiveTask {
    return new McpTask();
  }
}

/** One client leaves out what another sends empty. */
const isUnset = ([key, value]: Member): boolean =>
  value === 'null' || (key === 'arguments' && /^\{\s*\}$/.test(value));

const taskIdsIn = (params: Json): Json => params.get('notifications').get('taskIds');

export const TASKS = metaKey('tasks');

/** A server must not hand a task to a client that cannot follow one. */
function lacksTasks({ type, body }: Reply, { params }: Asked): boolean {
  if (type !== 'result' || !isModern(params) || textAt(body, 'resultType') !== '"task"') return false;
  return !metaIn(params, 'clientCapabilities').get('extensions').get(TASKS).exists;
}
