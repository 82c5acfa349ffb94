import type { ActionKind, Cause } from '../../capture/records';
import { partsText, textParts } from '../../model/operations/content';
import type { Operation } from '../../model/operations/operation';
import { refusalText } from '../../model/operations/question';
import { isActive, isFinal, isWaiting } from '../../model/operations/states';
import { quoted, shortId } from '../../model/phrases';
import type { Controls, Input, Offer, OperationController, Prepared } from '../../net/client/driver';
import type { MessageDraft } from '../../net/client/message-draft';
import { CANCEL_PATIENCE_MS, watchCancel } from '../../net/client/watchdogs';
import type { Transfer } from '../../net/transport/transfer';
import { requireJsonText } from '../../net/require-json';
import { UsageError } from '../../net/usage-error';
import { followsTask, verbOf } from '../methods';
import { answerParts } from '../questions';
import { sendParams, type Push } from './message-draft';
import type { Session } from './session';
import { TaskFollower } from './task-follower';

/** Carries out the user's actions on one A2A task. Only cancel is a method; the rest are messages to the task. */
export class A2aController implements OperationController {
  readonly #session: Session;
  readonly #operation: Operation;
  readonly follower: TaskFollower;
  /** Absent for a task that a tapped client started, as is `#firstRequest`. */
  readonly #startTask: ((draft: MessageDraft) => void) | undefined;
  #firstRequest: Transfer | undefined;
  #lastSteer: MessageDraft | undefined;
  #queued: MessageDraft | undefined;
  /** An offer that the driver adds, for a problem with the whole connection. */
  offer: Offer | undefined;

  constructor(session: Session, operation: Operation, startTask?: (draft: MessageDraft) => void) {
    this.#session = session;
    this.#operation = operation;
    this.follower = new TaskFollower(session, operation);
    this.#startTask = startTask;
  }

  start(request: Prepared): Transfer {
    const { method, id } = this.#operation;
    const transfer = this.#session.client.send({ ...request, cause: { operation: id }, priority: 'lasting' });
    this.follower.watch(verbOf(method), transfer);
    return (this.#firstRequest = transfer);
  }

  /** No message or cancel can reach the task. Following it again may still find it, as on another replica. */
  get #isGone(): boolean {
    return this.#operation.isForgotten && this.#operation.state === 'unknown';
  }

  controls(): Controls {
    const { state, taskId, openQuestion: question, wasSent } = this.#operation;
    const cancelMethod = this.#session.methodName('cancel');
    if (isFinal(state) || this.#isGone) return { effects: {} };
    if (taskId === undefined) {
      const onceSent = followsTask(this.#operation.method)
        ? `sends ${cancelMethod} once the agent names the task`
        : 'stops waiting for the answer';
      const cancel = wasSent ? onceSent : 'sends nothing, as nothing was sent';
      return { effects: this.#firstRequest?.isOpen ? { cancel } : {} };
    }
    const to = `${this.#session.methodName(this.#messageVerb)} to task ${shortId(taskId)}`;
    const answers = question && {
      approve: `sends ${question.data ? 'the data' : 'your reply, or “yes”,'} by ${to}`,
      decline: `sends ${question.data ? 'the data' : '“no”'}, with your reason, by ${to}`,
      reply: `sends what you typed by ${to}`,
    };
    const steer = `sends ${to}${question ? '' : ', which the agent may refuse or ignore'}`;
    return {
      effects: { cancel: `sends ${cancelMethod} for task ${shortId(taskId)}`, ...answers, steer },
      steering: { type: 'text' },
    };
  }

  offers(): Offer[] {
    const { state, taskId } = this.#operation;
    // Signing in happens out of band, and the task may then go on without a message from us.
    const mayHaveMoved = state === 'unknown' || (state === 'auth-required' && !this.follower.hasStream);
    // A tapped client may have abandoned its task, which we poll only when the user asks.
    const isUnwatched = !this.#startTask && isActive(state) && !this.follower.isWatching;
    const follow = {
      label: 'Follow it again',
      effect: `sends ${this.#session.methodName('get')}`,
      take: () => this.follower.resume(),
    };
    return [
      ...((mayHaveMoved || isUnwatched) && taskId !== undefined ? [follow] : []),
      ...this.#steerOffers(),
      ...(this.offer ? [this.offer] : []),
    ];
  }

  /** What the user can do after the agent has refused a steer. */
  #steerOffers(): Offer[] {
    const { state, actions } = this.#operation;
    const draft = this.#lastSteer;
    const last = actions.at(-1);
    if (!draft || !this.#startTask || last?.kind !== 'steer' || last.outcome !== 'refused') return [];
    const queue = (): void => this.#queue(draft);
    if (this.#isGone)
      return [
        {
          label: 'Send as a new task',
          effect: 'starts it in this context',
          take: () => this.#startAnew(draft),
        },
      ];
    const offers = [
      { label: 'Queue it', effect: 'sends the text when the task next asks for input, or ends', take: queue },
    ];
    const resend = {
      label: 'Cancel and resend',
      effect: 'cancels, then starts a new task in this context',
      take: () => (queue(), this.cancel()),
    };
    return isFinal(state) ? offers : [...offers, resend];
  }

  /** Sends the queued steer, if the task can take it. This is called after each message. */
  sendQueued(): void {
    const draft = this.#queued;
    const { state } = this.#operation;
    if (!draft || !(isFinal(state) || isWaiting(state))) return;
    this.#queued = undefined;
    if (isFinal(state)) this.#startAnew(draft);
    else this.#sendMessage('steer', draft);
  }

  cancel(): void {
    const cause = this.#session.live.recordAction(this.#operation, 'cancel', this.controls().effects.cancel!);
    if (this.#operation.taskId !== undefined) this.#cancelTask(cause);
    else if (!this.#firstRequest?.exchange) this.#firstRequest?.close('cancelled before it was sent');
    else if (followsTask(this.#operation.method)) void this.#cancelOnceNamed(this.#firstRequest, cause);
    else this.#firstRequest.close('cancelled', cause);
  }

  approve(answer: Input | undefined): void {
    this.#sendMessage('approve', this.#answer('approve', answer));
  }

  decline(answer: Input | undefined): void {
    this.#sendMessage('decline', this.#answer('decline', answer));
  }

  steer({ type, text }: Input): void {
    if (text.trim() === '') throw new UsageError('Write what the agent should do differently.');
    this.#lastSteer = {
      parts: type === 'json' ? answerParts(requireJsonText(text, 'The data')) : [{ type, text }],
    };
    this.#sendMessage('steer', this.#lastSteer);
  }

  /** Without an open question, it is a steer. */
  reply(draft: MessageDraft, push?: Push): void {
    this.#lastSteer = draft;
    this.#sendMessage('steer', draft, this.#operation.openQuestion && true, push);
  }

  /** A message to this task. It waits for the task's end only if the draft asks for that. */
  compose(draft: MessageDraft, push?: Push): [verb: 'stream' | 'send', params: string] {
    const { taskId, contextId } = this.#operation;
    const { mode = 'stream' } = draft;
    const verb = mode === 'stream' ? this.#messageVerb : 'send';
    const waits = verb === 'stream' ? undefined : mode === 'block';
    return [verb, sendParams(this.#session.target, draft, { taskId, contextId, waits, push })];
  }

  /** An answer opens a stream, unless one is open: a second would repeat its events, and some agents refuse it. */
  get #messageVerb(): 'stream' | 'send' {
    const { mayStream, hasStream } = this.follower;
    return this.#operation.openQuestion && mayStream && !hasStream ? 'stream' : 'send';
  }

  #answer(kind: 'approve' | 'decline', answer: Input | undefined): MessageDraft {
    const { data } = this.#operation.openQuestion!;
    const typed = answer?.type === 'text' ? answer.text : answer?.remark;
    const words = typed?.trim() && (kind === 'decline' ? refusalText(typed) : typed);
    const given = answer?.type === 'json' ? requireJsonText(answer.text, 'The answer') : data?.[kind];
    if (given === undefined)
      return { parts: [{ type: 'text', text: words || (kind === 'approve' ? 'yes' : 'no') }] };
    return { parts: [...answerParts(given, data), ...textParts(words)] };
  }

  #sendMessage(kind: ActionKind, draft: MessageDraft, isReply?: boolean, push?: Push): void {
    const session = this.#session;
    const { openQuestion, taskId } = this.#operation;
    const [verb, params] = this.compose(draft, push);
    const text = partsText(draft.parts);
    const effect = `${quoted(text)} · sends ${session.methodName(verb)} to task ${shortId(taskId)}`;
    const cause = session.live.recordAction(this.#operation, kind, effect, text, openQuestion, isReply);
    this.follower.send(verb, cause, params);
  }

  #startAnew(draft: MessageDraft): void {
    this.#lastSteer = undefined;
    this.#startTask?.({ ...draft, contextId: this.#operation.contextId ?? null });
  }

  #queue(draft: MessageDraft): void {
    this.#queued = draft;
    this.#lastSteer = undefined;
    const text = `${quoted(partsText(draft.parts))} will be sent when the task next asks for input, or ends.`;
    this.#session.live.note('queued', text, { operation: this.#operation.id });
    this.sendQueued();
  }

  #cancelTask(cause: Cause): void {
    this.follower.send('cancel', cause);
    watchCancel(this.#session.live, this.#operation, cause);
  }

  /** A task can be canceled only by its id, which comes with the first reply. */
  async #cancelOnceNamed(first: Transfer, cause: Cause): Promise<void> {
    const { live } = this.#session;
    const clearTimer = live.clock.after(CANCEL_PATIENCE_MS, () => {
      const text = 'The agent sent no task id to cancel, so it may still be working.';
      live.note('nothing to cancel', text, cause, 'operation-lost');
      first.close('the agent named no task to cancel', cause);
    });
    await first.reply;
    clearTimer();
    if (this.#operation.taskId !== undefined && !isFinal(this.#operation.state)) this.#cancelTask(cause);
  }
}
