import type { Json } from '../../../json/json';
import { BoundedMap } from '../../../model/bounded-map';
import type { Check } from '../../../model/checks/check';
import { scopedKey } from '../../../model/exchanges/call-table';
import type { Call, Exchange, Message } from '../../../model/exchanges/exchange';
import { taskHandle } from '../../results';
import { knownRevision, MODERN_REVISION, NOVEMBER_2025 } from '../../revisions';
import { sessionKey } from '../facts';
import type { McpCheck, McpCheckContext } from '../rule-set';
import { PARAMS_SHAPE, RESULT_SHAPE } from './message-shapes';
import type { Answer, Payload } from './payload';

const MAX_OPEN = 1000;
const NO_REVISION =
  'Some of the traffic does not show its revision, or uses one that Wirelens does not know.';

const idText = (id: Json): string => String(id.string ?? id.number);

/** Finds the method and the revision of each payload, and hands it to the checks unless either is in doubt. */
export class PayloadFinder implements Check {
  readonly #context: McpCheckContext;
  readonly #hooks: ((payload: Payload) => void)[];
  readonly #unanswered = new BoundedMap<Call>(MAX_OPEN);
  /** The call that started each task whose outcome is still to come. */
  readonly #tasks = new BoundedMap<Call>(MAX_OPEN);
  /** Channels that have served a request of 2026-07-28, whose notifications name no revision. */
  readonly #modernChannels = new WeakSet<Exchange>();
  /** An unbroken run of notifications on one exchange has one revision, which a flood need not work out again. */
  #lastRevision: { exchange: Exchange; revision: string | undefined } | undefined;

  constructor(context: McpCheckContext, checks: McpCheck[]) {
    this.#context = context;
    this.#hooks = checks.map((check) => check.payload?.bind(check)).filter((hook) => hook !== undefined);
  }

  message(message: Message): void {
    const { envelope, call } = message;
    if (call) this.#lastRevision = undefined;
    if (envelope.type === 'request' || envelope.type === 'notification') {
      if (call) this.#noteRequest(message, call);
      this.#readParams(message, envelope.method, envelope.params);
    } else if (call && this.#answers(message, envelope.id, call)) {
      call.skipsAnswers = true;
      if (envelope.type === 'result') return this.#readResult(message, call, envelope.result);
      const revision = this.#revisionOf(message);
      if (revision)
        this.#dispatch({ kind: 'error', message, revision, call, method: call.method, json: envelope.error });
    }
  }

  #dispatch(payload: Payload): void {
    for (const hook of this.#hooks) hook(payload);
  }

  #revisionOf({ exchange, call }: Message): string | undefined {
    const { traffic } = this.#context;
    if (call) return traffic.revisionOf(exchange, call);
    if (this.#lastRevision?.exchange !== exchange) {
      const assumed = this.#modernChannels.has(exchange.carrier ?? exchange) ? MODERN_REVISION : undefined;
      this.#lastRevision = { exchange, revision: traffic.revisionOf(exchange) ?? assumed };
    }
    return this.#lastRevision.revision;
  }

  #noteRequest({ from, exchange }: Message, call: Call): void {
    // A POST's answer comes in its own response, whatever its id.
    if (from === 'client' && !exchange.carrier) return;
    const key = `${from} ${scopedKey(exchange, call.id)}`;
    if (this.#unanswered.get(key)?.answered === false) call.skipsAnswers = true;
    else this.#unanswered.set(key, call);
  }

  /** Whether this response is certainly the call's first answer. */
  #answers({ exchange }: Message, id: Json, call: Call): boolean {
    if (call.skipsAnswers || idText(id) !== idText(call.id)) return false;
    if (call.exchange === exchange || exchange.call === call) return true;
    // With no session, the ids of several clients are mixed.
    return !exchange.request.isObserved || sessionKey(exchange) !== '';
  }

  #readParams(message: Message, method: string, json: Json): void {
    const revision =
      method === 'initialize' ? knownRevision(json.get('protocolVersion').value) : this.#revisionOf(message);
    if (!revision) return;
    this.#dispatch({ kind: 'params', message, revision, method, json });
    if (method === 'notifications/tasks') this.#readOutcome(message, revision, json);
  }

  #readResult(message: Message, call: Call, json: Json): void {
    const { method, params, exchange } = call;
    const isOpening = method === 'initialize' || method === 'server/discover';
    const revision = method === 'initialize' ? agreedIn(json, params) : this.#revisionOf(message);
    if (!revision && !isOpening)
      for (const rule of [PARAMS_SHAPE, RESULT_SHAPE]) this.#context.cannotSee(rule, NO_REVISION);
    if (!revision || (method === 'server/discover' && !isDiscovery(json))) return;
    if (revision === MODERN_REVISION && exchange.carrier) this.#modernChannels.add(exchange.carrier);

    if (method === 'tasks/result' && this.#finishTask(message, revision, params.get('taskId'), json)) return;
    const kind = kindOf(json, call, revision);
    if (kind) this.#dispatch({ kind, message, revision, call, method, json });
    const started = kind === 'task-handle' ? taskHandle(json) : undefined;
    if (started) this.#tasks.set(taskKey(message, started.id), call);
    if (method === 'tasks/get') this.#readOutcome(message, revision, json);
  }

  #readOutcome(message: Message, revision: string, task: Json): void {
    const isDone = task.get('status').value === 'completed' && task.get('result').keys.length > 0;
    if (isDone && revision === MODERN_REVISION)
      this.#finishTask(message, revision, task.get('taskId'), task.get('result'));
  }

  /** Dispatches a task's outcome as its call's result. False if the start of the task was not seen, or its outcome was read before. */
  #finishTask(message: Message, revision: string, taskId: Json, json: Json): boolean {
    const key = taskKey(message, taskId.string);
    const call = this.#tasks.get(key);
    if (call) this.#dispatch({ kind: 'result', message, revision, call, method: call.method, json });
    return this.#tasks.delete(key);
  }
}

const taskKey = ({ from, exchange }: Message, id: string | undefined): string =>
  `${from} ${sessionKey(exchange)} ${id}`;

/** A result that lacks its version is held to the one offered, unless it is not MCP at all. */
function agreedIn(handshakeResult: Json, offer: Json): string | undefined {
  const version = handshakeResult.get('protocolVersion');
  const isForgotten = version.string === undefined && handshakeResult.get('serverInfo').exists;
  return knownRevision((isForgotten ? offer.get('protocolVersion') : version).value);
}

/** Some older servers answer any method with a result. */
function isDiscovery(result: Json): boolean {
  const versions = result.get('supportedVersions').strings;
  return versions.length > 0 ? versions.includes(MODERN_REVISION) : result.get('resultType').exists;
}

/** Undefined if `resultType` is unknown, or is missing from a result that does not look final. */
function kindOf(result: Json, { method, params }: Call, revision: string): Answer['kind'] | undefined {
  if (revision === NOVEMBER_2025 && params.get('task').exists && result.get('task').exists)
    return 'task-handle';
  if (revision !== MODERN_REVISION) return 'result';
  const type = result.get('resultType');
  if (type.value === 'input_required') return 'input-required';
  if (type.value === 'complete' || method.startsWith('tasks/')) return 'result';
  if (type.value === 'task') return 'task-handle';
  const isInterim = ['inputRequests', 'requestState', 'taskId'].some((key) => result.get(key).exists);
  return type.exists || isInterim ? undefined : 'result';
}
