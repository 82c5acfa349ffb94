import type { Cause } from '../capture/records';
import type { Json } from '../json/json';
import { objectText, withMembers, type Member } from '../json/text';
import type { Operation } from '../model/operation';
import { isFinal } from '../model/states';
import { PollFailures } from '../net/poll-failures';
import type { Pace } from '../net/slots';
import type { Transfer } from '../net/transfer';
import { rootsKeysIn } from './questions';
import type { TaskDesign } from './results';
import type { Session } from './session';

const DEFAULT_POLL_MS = 1000;
const MIN_POLL_MS = 100;
const MAX_RESULT_REQUESTS = 4;

/** Polls one task until it ends. Servers need not push anything, so polling is the only sure way. */
export class TaskFollower {
  readonly #session: Session;
  readonly #operation: Operation;
  readonly #answeredRoots = new Set<string>();
  /** The task as it was last reported. Absent if it is not being followed. */
  #task: Json | undefined;
  #result: Transfer | undefined;
  #resultRequests = 0;
  #isPolling = false;
  #wake: (() => void) | undefined;

  constructor(
    session: Session,
    operation: Operation,
    readonly id: string,
    readonly design: TaskDesign,
  ) {
    this.#session = session;
    this.#operation = operation;
  }

  follow(handle: Json): Promise<void> {
    this.#task = handle;
    return this.#poll(false);
  }

  cancel(cause: Cause): void {
    this.#pollAfter(this.#ask('tasks/cancel', cause, 'cancel'));
  }

  update(answers: Member[], cause: Cause): void {
    this.#pollAfter(this.#ask('tasks/update', cause, 'brief', { inputResponses: objectText(answers) }));
  }

  stop(reason: string): void {
    this.#task = undefined;
    if (!this.#result?.exchange?.call?.answered) this.#result?.close(reason);
  }

  get #cause(): Cause {
    return { operation: this.#operation.id };
  }

  /** Only a poll shows what came of a cancel or an answer, so one goes out at once, even if polling had stopped. */
  #pollAfter(transfer: Transfer): void {
    void transfer.reply.then(() => (this.#isPolling ? this.#wake?.() : this.#poll(true)));
  }

  async #poll(isUrgent: boolean): Promise<void> {
    const { line } = this.#session;
    const operation = this.#operation;
    const failures = new PollFailures();
    this.#isPolling = true;
    for (let pauses = !isUrgent; this.#task && !line.isClosed; pauses = true) {
      if (isFinal(operation.state)) this.stop('the task has ended');
      else this.#keepUp(this.#task);
      if (pauses && this.#task) await this.#pause(this.#task);
      if (!this.#task || isFinal(operation.state)) continue;
      this.#keepUp(this.#task);
      const poll = this.#ask('tasks/get', this.#cause, 'brief');
      const reply = await poll.reply;
      if (this.#task && reply?.envelope.type === 'result') this.#task = reply.envelope.result;
      if (this.#task && !failures.allows(line, operation, poll, reply)) break;
    }
    this.#isPolling = false;
  }

  #keepUp(task: Json): void {
    // In the 2025 design this one blocking call carries both the task's questions and its outcome.
    const hasResult = this.#result?.isOpen || this.#result?.exchange?.call?.answered;
    if (this.design === 'core' && !hasResult && this.#resultRequests++ < MAX_RESULT_REQUESTS) {
      this.#result = this.#ask('tasks/result', this.#cause, 'lasting');
    }
    const keys = rootsKeysIn(task.get('inputRequests')).filter((key) => !this.#answeredRoots.has(key));
    for (const key of keys) this.#answeredRoots.add(key);
    if (keys.length > 0)
      this.update(
        keys.map((key) => [key, this.#session.rootsResult]),
        this.#cause,
      );
  }

  #pause(task: Json): Promise<void> {
    const interval = task.get('pollIntervalMs').number ?? task.get('pollInterval').number ?? DEFAULT_POLL_MS;
    const isOver = /completed|failed/.test(task.get('status').string ?? '');
    return new Promise((resolve) => {
      this.#wake = resolve;
      this.#session.line.clock.after(isOver ? MIN_POLL_MS : Math.max(interval, MIN_POLL_MS), resolve);
    });
  }

  #ask(method: string, cause: Cause, pace: Pace, more: Record<string, string> = {}): Transfer {
    return this.#session.request(
      method,
      withMembers('{}', { taskId: JSON.stringify(this.id), ...more }),
      cause,
      pace,
    );
  }
}
