import type { Cause } from '../capture/records';
import { errorText } from '../framing/json-rpc';
import { whyUnanswered } from '../model/exchange';
import type { Operation } from '../model/operation';
import { isActive, isWaiting } from '../model/states';
import { sleep } from '../net/ports';
import type { Pace } from '../net/slots';
import type { Transfer } from '../net/transfer';
import { isStreaming } from './events';
import type { Session } from './session';

const POLL_MS = 1000;
const MAX_RESUBSCRIPTIONS = 3;
const MAX_FAILED_POLLS = 3;
/** An agent may acknowledge an answer before it leaves the waiting state. */
const POLLS_AFTER_ANSWER = 2;

/** Keeps sight of one task while it is active: by a stream where it can, and else by polling. */
export class TaskFollower {
  readonly #session: Session;
  readonly #operation: Operation;
  #stream: Transfer | undefined;
  #resubscriptions = 0;
  #pollsOwed = 0;
  #isRecovering = false;

  constructor(session: Session, operation: Operation) {
    this.#session = session;
    this.#operation = operation;
  }

  get hasStream(): boolean {
    return this.#stream?.isOpen === true;
  }

  /** Sends a request about the task, and takes over if the task is still active when it ends. */
  send(method: string, params: string | undefined, cause: Cause, pace: Pace): Transfer {
    const transfer = this.#session.request(method, params, cause, pace);
    if (isStreaming(method)) this.#stream = transfer;
    const isAnswer = method === 'SendMessage' && isWaiting(this.#operation.state);
    void transfer.ended.then(() => {
      if (isAnswer) this.#pollsOwed = POLLS_AFTER_ANSWER;
      return this.#recover();
    });
    return transfer;
  }

  get #isOutOfSight(): boolean {
    const { state, taskId } = this.#operation;
    const mayMove = isActive(state) || (isWaiting(state) && this.#pollsOwed > 0);
    return mayMove && taskId !== undefined && !this.hasStream && !this.#session.line.isClosed;
  }

  async #recover(): Promise<void> {
    if (this.#isRecovering || !this.#isOutOfSight) return;
    this.#isRecovering = true;
    const { line, canStream } = this.#session;
    const cause = { operation: this.#operation.id };
    const params = JSON.stringify({ id: this.#operation.taskId });
    if (canStream)
      line.note('following the task', `It is ${this.#operation.state}, and no stream is open.`, cause);
    else await sleep(line.clock, POLL_MS);

    for (let failures = 0; this.#isOutOfSight;) {
      const poll = this.#session.request('GetTask', params, cause, 'brief');
      const envelope = (await poll.reply)?.envelope;
      this.#pollsOwed--;
      failures = envelope?.type === 'result' ? 0 : failures + 1;
      if (!this.#isOutOfSight || !poll.exchange) break;
      if (failures >= MAX_FAILED_POLLS) {
        const reason =
          envelope?.type === 'error' ? errorText(envelope.error) : whyUnanswered(poll.exchange).reason;
        line.note(
          'lost sight of the task',
          `GetTask failed ${failures} times: ${reason}`,
          cause,
          'operation-lost',
        );
      } else if (failures === 0 && canStream && this.#resubscriptions++ < MAX_RESUBSCRIPTIONS) {
        this.#pollsOwed = 0;
        this.send('SubscribeToTask', params, cause, 'lasting');
      } else await sleep(line.clock, POLL_MS);
    }
    this.#isRecovering = false;
  }
}
