import type { Cause } from '../capture/records';
import { Json } from '../json/json';
import { objectText, textAt, withMembers, type Member } from '../json/text';
import { isOnChannel } from '../model/exchange';
import type { Operation } from '../model/operation';
import { shortId } from '../model/phrases';
import { isUnanswered } from '../model/question';
import type { Transfer } from '../net/transfer';
import { rootsKeysIn } from './questions';
import { needsAnotherRound, taskHandle } from './results';
import type { Session } from './session';
import { TaskFollower } from './task-follower';

/** Rounds that ask the user nothing are sent again at once, which must not go on for ever. */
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
  #rootsKeys: string[] = [];
  #isStopped = false;

  constructor(
    session: Session,
    operation: Operation,
    readonly params: string | undefined,
    /** Why to send it; or else the task that an earlier visit got for it. */
    origin: Cause | { taskId: string },
  ) {
    this.#session = session;
    this.#operation = operation;
    if (!('taskId' in origin)) void this.#sendRound(params, origin, 0);
    else {
      this.#task = new TaskFollower(
        session,
        operation,
        origin.taskId,
        session.isModern ? 'extension' : 'core',
      );
      void this.#task.follow(Json.parse('{}'));
      this.#task.pollNow();
    }
  }

  get task(): TaskFollower | undefined {
    return this.#task;
  }

  get stopEffect(): string {
    if (this.#task) return `sends tasks/cancel for task ${shortId(this.#task.id)}`;
    if (!this.#isUnderWay) return 'sends nothing, as no request is open';
    if (this.#session.isStateless) return 'closes the response stream';
    return `sends notifications/cancelled for request ${this.#transfer.exchange?.call?.id.text}`;
  }

  get answerEffect(): string {
    if (this.#operation.questions.filter(isUnanswered).length > 1) return 'waits for the next answer';
    return this.#task ? 'sends tasks/update' : `sends ${this.#operation.method} again`;
  }

  /** Gives the signal that this revision and transport define. A task is followed on, unless it is `abandoned`. */
  stop(cause: Cause, abandoned: boolean): void {
    const session = this.#session;
    const transfer = this.#transfer;
    if (this.#task) {
      if (abandoned) this.#task.stop('the call was started again');
      return this.#task.cancel(cause);
    }
    this.#isStopped = true;
    const id = transfer.exchange?.call?.id.text;
    if (!this.#isUnderWay || session.isStateless || id === undefined)
      return transfer.close('this cancels the call', cause);

    const reason = JSON.stringify(abandoned ? 'Started again with other arguments' : 'Cancelled by the user');
    session.notify('notifications/cancelled', withMembers('{}', { requestId: id, reason }), cause, 'cancel');
    // A handle may be on its way, and its task would run on unless that is read.
    const mayBeTask = textAt(this.params, 'task') !== undefined;
    session.line.clock.after(abandoned && !mayBeTask ? 0 : LATE_FRAME_WINDOW_MS, () => {
      // Some servers leave the stream open for ever, and sessionless ones stop only when it closes.
      const { exchange } = transfer;
      const hasOwnStream = !exchange?.carrier || (!isOnChannel(exchange) && !exchange.close);
      if (hasOwnStream) transfer.close('the call was cancelled', cause);
    });
  }

  /** The answers to a round go out together, once the last is in. */
  sendAnswers(cause: Cause): void {
    const { openQuestion, questions } = this.#operation;
    if (openQuestion) return;
    const answers = questions
      .filter(({ answer }) => answer!.outcome !== 'delivered')
      .map(({ id, answer }): Member => [id, answer!.input!]);
    if (this.#task) this.#task.update(answers, cause);
    else void this.#sendRound(this.#retryParams(answers), cause, 0);
  }

  /** A server with a session works on after its stream breaks, so only an answer ends a request there. */
  get #isUnderWay(): boolean {
    const { exchange, isOpen } = this.#transfer;
    return exchange?.call?.answered === false && (isOpen || !this.#session.isStateless);
  }

  #retryParams(answers: Member[]): string {
    const all = [...answers, ...this.#rootsKeys.map((key): Member => [key, this.#session.rootsResult])];
    const inputResponses = all.length > 0 ? objectText(all) : undefined;
    return withMembers(this.params ?? '{}', { inputResponses, requestState: this.#requestState });
  }

  async #sendRound(params: string | undefined, cause: Cause, silentRounds: number): Promise<void> {
    const operation = this.#operation;
    const ownCause = { operation: operation.id };
    this.#transfer = this.#session.request(operation.method, params, cause, 'lasting');
    const envelope = (await this.#transfer.reply)?.envelope;
    if (envelope?.type !== 'result') return;

    const { result } = envelope;
    const handle = taskHandle(result);
    if (handle) {
      const task = new TaskFollower(this.#session, operation, handle.id, handle.design);
      // The cancel crossed the handle, and so did not reach the task.
      if (this.#isStopped) return task.cancelOnce(ownCause);
      this.#task = task;
      return task.follow(handle.task);
    }
    if (this.#isStopped || !needsAnotherRound(result)) return;
    this.#requestState = result.get('requestState').exists ? result.get('requestState').text : undefined;
    this.#rootsKeys = rootsKeysIn(result.get('inputRequests'));
    if (operation.openQuestion) return;
    if (silentRounds < MAX_SILENT_ROUNDS)
      return this.#sendRound(this.#retryParams([]), ownCause, silentRounds + 1);
    const text = `The server wanted another round ${MAX_SILENT_ROUNDS} times running without asking anything.`;
    this.#session.line.note('rounds stopped', text, ownCause, 'operation-lost');
  }
}
