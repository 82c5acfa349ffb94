import type { Cause } from '../capture/records';
import { errorText } from '../framing/json-rpc';
import type { Json } from '../json/json';
import { withMembers } from '../json/text';
import { whyUnanswered } from '../model/exchange';
import type { Operation } from '../model/operation';
import { isFinal } from '../model/states';
import { sleep } from '../net/ports';
import type { Pace } from '../net/slots';
import type { Transfer } from '../net/transfer';
import type { TaskDesign } from './results';
import type { Session } from './session';

const DEFAULT_POLL_MS = 1000;
const MIN_POLL_MS = 100;

/** Polls one task until it ends. Servers need not push anything, so polling is the only sure way. */
export class TaskFollower {
  readonly #session: Session;
  readonly #operation: Operation;
  #result: Transfer | undefined;
  #isStopped = false;

  constructor(
    session: Session,
    operation: Operation,
    readonly id: string,
    readonly design: TaskDesign,
  ) {
    this.#session = session;
    this.#operation = operation;
  }

  async follow(handle: Json): Promise<void> {
    const { line } = this.#session;
    const cause = { operation: this.#operation.id };
    // In the 2025 design this one blocking call carries both the task's questions and its outcome.
    if (this.design === 'core') this.#result = this.#ask('tasks/result', cause, 'lasting');
    for (let task = handle; ;) {
      const interval =
        task.get('pollIntervalMs').number ?? task.get('pollInterval').number ?? DEFAULT_POLL_MS;
      await sleep(line.clock, Math.max(interval, MIN_POLL_MS));
      if (this.#isStopped || line.isClosed) return;
      if (isFinal(this.#operation.state)) return this.stop('the task has ended');

      const poll = this.#ask('tasks/get', cause, 'brief');
      const envelope = (await poll.reply)?.envelope;
      if (envelope?.type === 'result') task = envelope.result;
      else if (poll.exchange && poll.exchange.close?.by !== 'client' && !this.#isStopped) {
        const reason =
          envelope?.type === 'error' ? errorText(envelope.error) : whyUnanswered(poll.exchange).reason;
        return line.note('polling stopped', `tasks/get failed: ${reason}`, cause, 'operation-lost');
      }
    }
  }

  cancel(cause: Cause): void {
    this.#ask('tasks/cancel', cause, 'cancel');
  }

  update(inputResponses: string, cause: Cause): void {
    this.#ask('tasks/update', cause, 'brief', { inputResponses });
  }

  stop(reason: string): void {
    this.#isStopped = true;
    if (!this.#result?.exchange?.call?.answered) this.#result?.close(reason);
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
