import { headerValue } from '../../../capture/headers';
import { INVALID_PARAMS } from '../../../framing/json-rpc';
import type { Json } from '../../../json/json';
import type { Check, RuleSet } from '../../../model/checks/check';
import { hasGaps } from '../../../model/checks/race';
import type { Rule } from '../../../model/checks/rule';
import type { Call, Message } from '../../../model/exchanges/exchange';
import { duration, oneLine } from '../../../model/phrases';
import { metaOf } from '../../meta';
import { metaKey, MODERN_REVISION } from '../../revisions';
import { tasksExtensionLink } from '../../spec-links';
import type { McpCheckContext } from '../conversations';
import { Register } from '../register';

const BASE = { number: 49, level: 'error', side: 'server', scope: 'The tasks extension' } as const;

const UNREQUESTED: Rule = {
  id: 'mcp-task-unrequested',
  ...BASE,
  summary: 'A task answers only a tools/call that declared the tasks extension.',
  fix: 'Answer any other request in full. If a tool cannot do without a task, answer with error -32021.',
  spec: tasksExtensionLink('capability-negotiation'),
};

const NOT_FOUND: Rule = {
  id: 'mcp-task-not-found',
  ...BASE,
  summary: 'tasks/get finds a task as soon as its id has been handed out.',
  fix: 'Store the task where every instance of the server can read it, and only then answer the call.',
  spec: tasksExtensionLink('task-creation'),
};

/** Any later, and the task may have been lost in a restart, which is another matter. */
const AT_ONCE_MS = 10_000;

const capabilitiesOf = (call: Call): Json => metaOf(call, 'clientCapabilities');
const declaresTasks = (call: Call): boolean =>
  capabilitiesOf(call).get('extensions').get(metaKey('tasks')).exists;
const credentialHeaders = ({ exchange }: Call): string | undefined =>
  headerValue(exchange.request.headers, 'authorization');

interface Handle {
  call: Call;
  at: number;
  /** Until when the task has to be there. */
  keptUntil: number;
}

class TaskHandleCheck implements Check {
  readonly notifications = [];
  readonly #context: McpCheckContext;
  /** Tasks that nothing has asked about yet. */
  readonly #fresh: Register<string | undefined, Handle>;

  constructor(context: McpCheckContext) {
    this.#context = context;
    this.#fresh = new Register(context.conversations);
  }

  message(message: Message): void {
    const { envelope, from, exchange, call } = message;
    if (!call || from !== 'server' || envelope.type === 'request') return;
    if (this.#context.conversations.revisionOf(exchange, call) !== MODERN_REVISION) return;
    // The extension's own examples give a poll's answer the type of a handle.
    if (call.method.startsWith('tasks/')) this.#readFollowUp(message, call);
    else if (envelope.type === 'result' && envelope.result.get('resultType').string === 'task')
      this.#readHandle(message, call, envelope.result);
  }

  #readHandle(message: Message, call: Call, task: Json): void {
    const { report } = this.#context;
    const { at, exchange } = message;
    const type = task.get('resultType');
    if (call.method !== 'tools/call') {
      const spec = tasksExtensionLink('supported-methods');
      report(UNREQUESTED, `${oneLine(call.method, 60)} was answered with a task.`, message, {
        at: type,
        spec,
      });
    } else if (capabilitiesOf(call).exists && !declaresTasks(call))
      report(
        UNREQUESTED,
        'A call that did not declare the tasks extension was answered with a task.',
        message,
        { at: type },
      );
    const id = task.get('taskId').string;
    // Its time to live may have begun as soon as the call was sent.
    const keptUntil = Math.min(
      at + AT_ONCE_MS,
      call.exchange.request.at + (task.get('ttlMs').number ?? Infinity),
    );
    if (id !== undefined) this.#fresh.of(exchange, 'server').set(id, { call, at, keptUntil });
  }

  #readFollowUp(message: Message, call: Call): void {
    const { report, cannotSee } = this.#context;
    const { envelope, exchange, at } = message;
    const fresh = this.#fresh.of(exchange, 'server');
    const id = call.params.get('taskId').string;
    const handle = fresh.get(id);
    fresh.delete(id);
    if (!handle || call.method !== 'tasks/get' || envelope.type !== 'error') return;
    const code = envelope.error.get('code');
    // A malformed request gets the same code, and so does one from someone who may not see the task.
    const isFair = declaresTasks(call) && credentialHeaders(call) === credentialHeaders(handle.call);
    if (code.number !== INVALID_PARAMS || !isFair || at > handle.keptUntil) return;
    if (hasGaps(exchange)) return cannotSee(NOT_FOUND, 'The source may lack what became of the task.');
    const text = `tasks/get did not find the task ${duration(at - handle.at)} after its id was handed out.`;
    report(NOT_FOUND, text, message, { at: code });
  }
}

export const TASK_HANDLES: RuleSet<McpCheckContext> = {
  rules: [UNREQUESTED, NOT_FOUND],
  create: (context) => new TaskHandleCheck(context),
};
