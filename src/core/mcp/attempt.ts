import type { Cause } from '../capture/records';
import { objectText, withMembers, type Member } from '../json/text';
import type { Operation, Question } from '../model/operation';
import { shortId } from '../model/phrases';
import type { Transfer } from '../net/transfer';
import { needsAnotherRound, taskHandle } from './results';
import type { Session } from './session';
import { TaskFollower } from './task-follower';

/** Rounds that ask nothing are sent again at once, which must not go on for ever. */
const MAX_SILENT_ROUNDS = 10;
/** How long a legacy stream stays open after a cancel, to show whether the server heeds it. */
const LATE_FRAME_WINDOW_MS = 1500;

/** One try at a call with one set of arguments: its input rounds, or its task. A steer starts a new one. */
export class Attempt {
  readonly #session: Session;
  readonly #operation: Operation;
  #transfer!: Transfer;
  #task: TaskFollower | undefined;
  #requestState: string | undefined;
  #answers: Member[] = [];
  #isStopped = false;

  constructor(
    session: Session,
    operation: Operation,
    readonly params: string | undefined,
    cause: Cause,
  ) {
    this.#session = session;
    this.#operation = operation;
    void this.#sendRound(params, cause, 0);
  }

  get stopEffect(): string {
    if (this.#task) return `sends tasks/cancel for task ${shortId(this.#task.id)}`;
    if (!this.#isUnderWay) return 'sends nothing, as no request is open';
    if (this.#session.isModern) return 'closes the response stream';
    return `sends notifications/cancelled for request ${this.#transfer.exchange?.call?.id.text}`;
  }

  get answerEffect(): string {
    if (this.#operation.questions.filter(({ answer }) => !answer).length > 1)
      return 'waits for the next answer';
    return this.#task ? 'sends tasks/update' : `sends ${this.#operation.method} again`;
  }

  /** Gives the signal that this revision defines. A task is followed on, unless it is `abandoned`. */
  stop(cause: Cause, abandoned: boolean): void {
    const session = this.#session;
    const transfer = this.#transfer;
    if (this.#task) {
      this.#task.cancel(cause);
      if (abandoned) this.#task.stop('the call was started again');
      return;
    }
    this.#isStopped = true;
    const id = transfer.exchange?.call?.id.text;
    if (!this.#isUnderWay || session.isModern || id === undefined)
      return transfer.close('this cancels the call', cause);

    const reason = JSON.stringify(abandoned ? 'Started again with other arguments' : 'Cancelled by the user');
    session.notify('notifications/cancelled', withMembers('{}', { requestId: id, reason }), cause, 'cancel');
    // Some servers leave the stream open for ever, and sessionless ones stop only when it closes.
    session.line.clock.after(abandoned ? 0 : LATE_FRAME_WINDOW_MS, () =>
      transfer.close('the call was cancelled', cause),
    );
  }

  /** The answers to a round go out together, once the last is in. */
  answer(question: Question, answer: string, cause: Cause): void {
    this.#answers.push([question.id, answer]);
    if (this.#operation.openQuestion) return;
    const inputResponses = objectText(this.#answers.splice(0));
    if (this.#task) this.#task.update(inputResponses, cause);
    else void this.#sendRound(this.#retryParams(inputResponses), cause, 0);
  }

  /** A legacy server works on after its stream breaks, so only an answer ends a request there. */
  get #isUnderWay(): boolean {
    const { exchange, isOpen } = this.#transfer;
    return exchange?.call?.answered === false && (isOpen || !this.#session.isModern);
  }

  #retryParams(inputResponses: string | undefined): string {
    return withMembers(this.params ?? '{}', { inputResponses, requestState: this.#requestState });
  }

  async #sendRound(params: string | undefined, cause: Cause, silentRounds: number): Promise<void> {
    const operation = this.#operation;
    this.#transfer = this.#session.request(operation.method, params, cause, 'lasting');
    const envelope = (await this.#transfer.reply)?.envelope;
    if (this.#isStopped || envelope?.type !== 'result') return;

    const { result } = envelope;
    const handle = taskHandle(result);
    if (handle) {
      this.#task = new TaskFollower(this.#session, operation, handle.id, handle.design);
      return this.#task.follow(handle.task);
    }
    if (!needsAnotherRound(result)) return;
    this.#requestState = result.get('requestState').exists ? result.get('requestState').text : undefined;
    if (operation.openQuestion) return;
    const ownCause = { operation: operation.id };
    if (silentRounds < MAX_SILENT_ROUNDS)
      return this.#sendRound(this.#retryParams(undefined), ownCause, silentRounds + 1);
    const text = `The server wanted another round ${MAX_SILENT_ROUNDS} times running without asking anything.`;
    this.#session.line.note('rounds stopped', text, ownCause, 'operation-lost');
  }
}
