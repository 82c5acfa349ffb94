import { RESTARTING } from '../../capture/records';
import { errorText } from '../../framing/json-rpc';
import type { Json } from '../../json/json';
import {
  isHttpError,
  isOnChannel,
  isSuccess,
  type Call,
  type Exchange,
  type Message,
} from '../../model/exchanges/exchange';
import { giveUpUnanswered } from '../../model/exchanges/unanswered';
import { didNotArrive, type Action } from '../../model/operations/action';
import { textParts } from '../../model/operations/content';
import { whyUndelivered } from '../../model/operations/delivery';
import type { Moment, Operation } from '../../model/operations/operation';
import type { Question } from '../../model/operations/question';
import { isFinal, isWaiting, stateFromWire, type State } from '../../model/operations/states';
import { joined } from '../../model/phrases';
import {
  confirmCancel,
  enterCanceled,
  isCancelledByClosing,
  needsCancelNotice,
  settleCancel,
} from '../cancellation';
import { needsAnotherRound, taskHandle } from '../results';
import { keepError, keepResult, messageText } from './content';
import { PendingStop } from './pending-stop';
import { questionFrom, questionsIn } from './questions';

/** Follows one MCP operation through its rounds, its task and its restarts. */
export class OperationReader {
  /** The latest round or restart. Answers to earlier ones are shown, but change no state. */
  #call: Call | undefined;
  /** A 2025 task's `tasks/result`, without which its outcome is not known. */
  #resultCall: Call | undefined;
  /** A task's final status, which is not reported until its outcome has come. */
  #heldStatus: string | undefined;
  /** The task as the call's result handed it out. */
  #handle: Json | undefined;
  /** The row in which its task last asked something. */
  #questionRow = -1;
  /** The questions that the latest round answers, which are open again if that round is refused. */
  #answered: Question[] = [];
  /** A cancel that crossed the task's handle in transit, and so was accepted for a plain call. */
  #crossedCancel: Action | undefined;
  /** The call that a steer has stopped. The new call may not have been sent yet. */
  #steeredCall: Call | undefined;
  #pendingStop: PendingStop | undefined;

  constructor(readonly operation: Operation) {}

  /** Made when it is first needed, since most calls are never stopped. */
  get #stop(): PendingStop {
    return (this.#pendingStop ??= new PendingStop());
  }

  request(call: Call, at: number): void {
    const { operation } = this;
    if (call.method === operation.method) {
      const { action, request } = call.exchange;
      if (request.follows === undefined) {
        this.#answered = action?.kind === 'steer' ? [] : operation.questions;
        this.#pendingStop = undefined;
      }
      this.#call = call;
      this.#handle = this.#resultCall = this.#heldStatus = undefined;
      operation.taskId = operation.progress = operation.origin = undefined;
      operation.activity = '';
      operation.closingParts = [];
      operation.enter('working', at);
    } else if (call.method === 'tasks/result') this.#resultCall = call;
  }

  /** Returns the state that the answer stands for, if any. */
  answer(message: Message, call: Call): State | undefined {
    const { envelope } = message;
    this.#reviewStop(message.at);
    if (envelope.type === 'error') this.#stop.hold(() => this.#readError(call, envelope.error, message));
    if (envelope.type !== 'result') return undefined;
    if (call.method === 'tasks/cancel' && this.#stop.isSteer) this.#steeredCall = this.#call;
    if (call === this.#call || call === this.#resultCall) settleCancel(this.operation, message);
    if (call === this.#call) return this.#readCallResult(envelope.result, message);
    if (call === this.#resultCall) this.#finish(envelope.result, message);
    return this.taskStatus(envelope.result, message, call.exchange.firstRow);
  }

  notification(message: Message, method: string, params: Json): void {
    const { operation } = this;
    if (message.exchange.call?.method === operation.method && message.exchange.call !== this.#call) return;
    settleCancel(operation, message);
    if (isFinal(operation.state)) return;
    const done = params.get('progress').number;
    if (method === 'notifications/progress' && done !== undefined) {
      operation.progress = { done, total: params.get('total').number };
    }
    const isChange = method.endsWith('updated') || method.endsWith('changed');
    operation.activity =
      messageText(params) ?? (isChange ? joined(method, params.get('uri').string) : operation.activity);
  }

  /** `askedAt` is the row of the poll, if it answers one. */
  taskStatus(task: Json, moment: Moment, askedAt = moment.row): State | undefined {
    const { operation } = this;
    const status = task.get('status').string;
    if (status === undefined) return undefined;
    const state = stateFromWire(status);
    if (task.get('taskId').string !== operation.taskId) return state;
    if (isFinal(operation.state)) {
      if (state === 'canceled') confirmCancel(operation, moment.row);
      return state;
    }
    if (isFinal(state) && this.#stop.isSteer) {
      this.#stop.hold(() => this.taskStatus(task, moment, askedAt));
      return state;
    }

    // The task has been found again, so the reason why it was lost no longer applies.
    if (operation.state === 'unknown' && !this.#heldStatus) operation.closingParts = [];
    operation.activity = task.get('statusMessage').string ?? operation.activity;
    if (task.get('result').exists) keepResult(operation, task.get('result'), moment);
    if (task.get('error').exists) keepError(operation, task.get('error'), moment);
    // A handle carries no outcome, and a poll can be older than a question that came on another stream.
    const isResultDue = task === this.#handle || this.#resultCall?.answered === false;
    // If tasks/result was answered and the task goes on, that was a refusal, and it will be asked again.
    const awaitsResult =
      state === 'completed' ? isResultDue || !!this.#resultCall : state === 'failed' && isResultDue;
    const isStale =
      state === 'working' &&
      operation.questions.some(({ isRequest }) => isRequest || askedAt < this.#questionRow);
    if (awaitsResult && !task.get('result').exists && !task.get('error').exists) this.#heldStatus = status;
    else if (!isStale) operation.report(state, status, moment);
    const asked = questionsIn(task.get('inputRequests'));
    if (isWaiting(state) && asked.length > 0) {
      operation.ask(asked);
      this.#questionRow = moment.row;
    }
    return state;
  }

  /** A legacy server's question, which comes as a request of its own. */
  question(call: Call, at: number): void {
    if (isFinal(this.operation.state)) return;
    this.operation.enter('input-required', at);
    this.operation.questions.push({
      ...questionFrom(call.id.text, call.method, call.params),
      isRequest: true,
    });
  }

  /** The server has accepted the answer to its question. */
  questionAnswered(id: string, action: Action | undefined, at: number): void {
    if (action?.kind === 'cancel') enterCanceled(this.operation, at);
    else this.questionOver(id, at, false);
  }

  /** The question was answered or withdrawn. */
  questionOver(id: string, at: number, isWithdrawn: boolean): void {
    const { operation } = this;
    const over = operation.questions.find((question) => question.id === id);
    operation.questions = operation.questions.filter((question) => question !== over);
    if (isWithdrawn && over) {
      operation.expiredQuestion = over;
      operation.activity = 'The server withdrew its question.';
    }
    if (operation.questions.length > 0 || !isWaiting(operation.state)) return;
    operation.enter(this.#call ? 'working' : 'completed', at);
  }

  /** On a channel, this is how a server may end a subscription. */
  endedByServer(reason: string | undefined, at: number): void {
    if (isFinal(this.operation.state)) return;
    this.operation.closingParts = textParts(joined('The server ended the subscription', reason));
    this.operation.enter('completed', at);
  }

  /** The user has cancelled or steered. */
  stop(action: Action): void {
    const { taskId, method, openQuestion, isRaw } = this.operation;
    const call = this.#call;
    const awaitsNotice = needsCancelNotice(call) && call !== this.#steeredCall;
    if (action.kind === 'steer') {
      action.decidedBy = method;
      if (taskId !== undefined || awaitsNotice) this.#stop.add(action);
    } else if (taskId !== undefined && call && call === this.#steeredCall) {
      // The steer has stopped the task, which is no longer polled, and its new call has not been sent.
      this.operation.taskId = undefined;
      enterCanceled(this.operation, action.at, 'It was still queued, so nothing was sent.');
    } else if (taskId !== undefined) this.#stop.release();
    else if (awaitsNotice) this.#stop.add(action);
    else if (call?.answered)
      enterCanceled(this.operation, action.at, 'No request was open, so the server was not told.');
    else if (call || !(openQuestion || isRaw)) enterCanceled(this.operation, action.at);
  }

  /** A `notifications/cancelled` for this operation is on its way. */
  noticeSent(exchange: Exchange): void {
    this.#stop.notices.add(exchange);
  }

  noticeEnded(exchange: Exchange, at: number): void {
    // A late notifications/cancelled says nothing about a call that has been started since.
    if (!this.#stop.notices.delete(exchange)) return;
    const why = whyUndelivered(exchange);
    if (why !== undefined) {
      if (!exchange.action) this.operation.activity = `notifications/cancelled failed: ${why}`;
      this.#stop.review();
    } else if (this.#stop.isSteer) this.#steeredCall = this.#call;
    else {
      enterCanceled(this.operation, at);
      this.#stop.release();
    }
  }

  ended(exchange: Exchange, at: number): void {
    const { call } = exchange;
    this.#reviewStop(at);
    // We would ask again, but someone else's client may not.
    if (call === this.#resultCall && exchange.request.isObserved) this.#resultCall = undefined;
    if (!call || call.answered) return;
    if (call === this.#call) this.#stop.hold(() => this.#readEnd(exchange, call, at));
    else this.#noteObservedFailure(call, whyUndelivered(exchange));
  }

  #readEnd(exchange: Exchange, call: Call, at: number): void {
    if (exchange.close?.by === 'client' && exchange.close.reason !== RESTARTING) {
      if (!exchange.request.isObserved) return;
      if (isCancelledByClosing(call)) return this.operation.enter('canceled', at);
    } else if (this.#answered.length > 0 && !isSuccess(exchange) && !isOnChannel(exchange))
      return this.#askAgain(at);
    giveUpUnanswered(this.operation, exchange, at);
  }

  #askAgain(at: number): void {
    if (isFinal(this.operation.state)) return;
    this.operation.enter('input-required', at);
    this.operation.questions = this.#answered;
  }

  #reviewStop(at: number): void {
    this.#pendingStop?.review();
    // The call was cancelled, but had become a task, which has now refused a cancel of its own.
    const cancel = this.#crossedCancel;
    if (!cancel || !didNotArrive(cancel)) return;
    this.#crossedCancel = undefined;
    this.operation.reopen(at);
  }

  /** Another client's requests have no action to say what came of them. */
  #noteObservedFailure({ method, exchange }: Call, why: string | undefined): void {
    if (why && exchange.request.isObserved && /^tasks\/(cancel|update)$/.test(method))
      this.operation.activity = `${method} failed: ${why}`;
  }

  #readCallResult(result: Json, moment: Moment): State | undefined {
    const { operation } = this;
    const handle = taskHandle(result);
    if (handle) {
      operation.taskId = handle.id;
      this.#handle = handle.task;
      if (operation.state === 'canceled') this.#crossedCancel = operation.lastCancel;
      return this.taskStatus(handle.task, moment);
    }
    if (!needsAnotherRound(result)) {
      this.#finish(result, moment);
      return undefined;
    }
    const questions = questionsIn(result.get('inputRequests'));
    if (questions.length > 0 && !isFinal(operation.state)) {
      operation.enter('input-required', moment.at, 'input_required');
      operation.questions = questions;
    }
    return 'input-required';
  }

  #finish(result: Json, moment: Moment): void {
    if (this.#pendingStop?.isSteer) return this.#stop.hold(() => this.#finish(result, moment));
    keepResult(this.operation, result, moment);
    const state = result.get('isError').value === true ? 'failed' : 'completed';
    const held = this.#heldStatus;
    this.operation.report(held ? stateFromWire(held) : state, held, moment);
  }

  #readError(call: Call, error: Json, moment: Message): void {
    const { operation } = this;
    if (call === this.#call || call === this.#resultCall) settleCancel(operation, moment);
    this.#noteObservedFailure(call, errorText(error));
    if (call === this.#call && !isFinal(operation.state)) {
      if (isHttpError(call.exchange) && this.#answered.length > 0) return this.#askAgain(moment.at);
      keepError(operation, error, moment, call.exchange);
      operation.enter('failed', moment.at);
    }
    if (call !== this.#resultCall || isFinal(operation.state)) return;
    // A cancelled task fails its tasks/result too, so the state is left to the polls.
    keepError(operation, error, moment);
    if (this.#heldStatus) operation.report(stateFromWire(this.#heldStatus), this.#heldStatus, moment);
  }
}
