import { INVALID_PARAMS, METHOD_NOT_FOUND } from '../../../framing/json-rpc';
import type { Json } from '../../../json/json';
import type { Check, RuleSet } from '../../../model/checks/check';
import type { Rule } from '../../../model/checks/rule';
import { isHttpError, type Call, type Message } from '../../../model/exchanges/exchange';
import { taskHandle } from '../../results';
import { CORE_TASKS_REVISION, coreTasksLink, tasksExtensionLink } from '../../spec-links';
import type { McpCheckContext } from '../conversations';
import { Register } from '../register';
import { isFinalStatus, isNewerThan, isStatus, TASK_NOTIFICATIONS, taskReportsIn } from './reports';

const BASE = { level: 'error', side: 'sender', scope: CORE_TASKS_REVISION } as const;

const FINAL_STATUS: Rule = {
  id: 'mcp-task-final-status',
  number: 47,
  ...BASE,
  scope: '2025-11-25, and as a warning the tasks extension',
  summary: 'A task that has completed, failed or been cancelled keeps that status.',
  fix: 'Drop any update to a task that has ended, such as the result of work that ran on after a cancel.',
  spec: coreTasksLink('task-status-lifecycle'),
};

const FIRST_STATUS: Rule = {
  id: 'mcp-task-first-status',
  number: 47,
  ...BASE,
  summary: 'A task begins as working.',
  fix: 'Create the task with the status working, and change that afterwards.',
  spec: coreTasksLink('task-status-lifecycle'),
};

const CANCEL_STATUS: Rule = {
  id: 'mcp-task-cancel-status',
  number: 48,
  ...BASE,
  summary: 'The result of tasks/cancel has the status cancelled.',
  fix: 'Set the status before you answer, even if the work takes longer to stop.',
  spec: coreTasksLink('task-cancellation'),
};

const CANCEL_ENDED: Rule = {
  id: 'mcp-task-cancel-ended',
  number: 48,
  ...BASE,
  summary: 'tasks/cancel for a task that has ended gets error -32602.',
  fix: 'Refuse it with -32602, and leave the task as it is.',
  spec: coreTasksLink('task-cancellation'),
};

/** The extension shows this in a diagram, and has no MUST for it. */
const IN_EXTENSION = { level: 'warning', spec: tasksExtensionLink('task-status') } as const;

interface Task {
  end?: { status: string; message: Message } | undefined;
}

class TaskStatusCheck implements Check {
  readonly notifications = TASK_NOTIFICATIONS;
  readonly #context: McpCheckContext;
  /** Under the side that runs them. Only those that a request led to, so that a server cannot fill it. */
  readonly #tasks: Register<string, Task>;

  constructor(context: McpCheckContext) {
    this.#context = context;
    this.#tasks = new Register(context.conversations);
  }

  message(message: Message): void {
    const { envelope, call } = message;
    if (call && envelope.type !== 'request') {
      if (call.method === 'tasks/cancel' && this.#isCore(message)) return this.#readCancel(message, call);
      if (envelope.type === 'result' && !call.method.startsWith('tasks/'))
        this.#readHandle(message, envelope.result);
    }
    for (const report of taskReportsIn(message)) this.#readStatus(message, report);
  }

  #readHandle(message: Message, result: Json): void {
    const handle = taskHandle(result);
    if (!handle) return;
    const { id, task, design } = handle;
    this.#tasks.of(message.exchange, message.from).set(id, {});
    this.#readStatus(message, task);
    const status = task.get('status');
    // One that has been updated since its creation may have begun as it should.
    const isAsCreated = task.get('lastUpdatedAt').value === task.get('createdAt').value;
    if (
      design === 'core' &&
      isStatus(status.string) &&
      status.string !== 'working' &&
      isAsCreated &&
      this.#isCore(message)
    )
      this.#context.report(FIRST_STATUS, `The task began as ${status.string}.`, message, { at: status });
  }

  #readStatus(message: Message, report: Json): void {
    const at = report.get('status');
    const status = at.string;
    const task = this.#taskNamedIn(report, message);
    if (!task || !isStatus(status) || status === task.end?.status) return;
    const { end } = task;
    // Two different ends are wrong in any order.
    if (end && !isFinalStatus(status) && !isNewerThan(end.message, message)) return;
    task.end = isFinalStatus(status) ? { status, message } : undefined;
    if (!end) return;
    const design = this.#isCore(message) ? {} : IN_EXTENSION;
    this.#context.report(FINAL_STATUS, `The task was ${end.status}, and is now ${status}.`, message, {
      at,
      ...design,
    });
  }

  #readCancel(message: Message, call: Call): void {
    const { envelope, exchange } = message;
    const { report } = this.#context;
    const task = this.#taskNamedIn(call.params, message);
    const ended = task?.end && isNewerThan(task.end.message, message) ? task.end.status : undefined;
    if (envelope.type === 'error') {
      const code = envelope.error.get('code');
      // The refusal may be of the request or of the method, whatever the task's status.
      if (
        !ended ||
        isHttpError(exchange) ||
        [INVALID_PARAMS, METHOD_NOT_FOUND, undefined].includes(code.number)
      )
        return;
      const text = `The cancel of a task that was already ${ended} got error ${code.number}.`;
      return report(CANCEL_ENDED, text, message, { at: code });
    }
    if (envelope.type !== 'result') return;
    const at = envelope.result.get('status');
    const status = at.string;
    if (!isStatus(status)) return;
    const earlier = ended ?? (isFinalStatus(status) && status !== 'cancelled' ? status : undefined);
    if (earlier)
      report(CANCEL_ENDED, `The cancel of a task that was already ${earlier} got a result.`, message, { at });
    else if (status !== 'cancelled')
      report(CANCEL_STATUS, `tasks/cancel left the task ${status}.`, message, { at });
    else return this.#readStatus(message, envelope.result);
    if (task && isFinalStatus(status)) task.end = { status, message };
  }

  #taskNamedIn(holder: Json, { exchange, from, call }: Message): Task | undefined {
    const id = holder.get('taskId').string;
    if (id === undefined) return undefined;
    const tasks = this.#tasks.of(exchange, from);
    if (!tasks.has(id) && call?.params.get('taskId').string === id) tasks.set(id, {});
    return tasks.get(id);
  }

  #isCore({ exchange, call }: Message): boolean {
    return this.#context.conversations.revisionOf(exchange, call) === CORE_TASKS_REVISION;
  }
}

export const TASK_STATUS: RuleSet<McpCheckContext> = {
  rules: [FINAL_STATUS, FIRST_STATUS, CANCEL_STATUS, CANCEL_ENDED],
  create: (context) => new TaskStatusCheck(context),
};
