import type { ActionKind, Cause } from '../capture/records';
import type { Operation } from '../model/operation';
import { quoted, shortId } from '../model/phrases';
import { isFinal } from '../model/states';
import { CANCEL_PATIENCE_MS, watchCancel } from '../net/cancel-watch';
import type { Controls, Input, Pilot } from '../net/driver';
import type { Transfer } from '../net/transfer';
import { UsageError } from '../net/usage-error';
import { sendParams, textPart, type Session } from './session';
import { TaskFollower } from './task-follower';

/** Carries out the user's actions on one A2A task. Only cancel is a method; the rest are messages to the task. */
export class A2aPilot implements Pilot {
  readonly #session: Session;
  readonly #operation: Operation;
  readonly #follower: TaskFollower;
  readonly #first: Transfer;

  constructor(session: Session, operation: Operation, params: string | undefined) {
    this.#session = session;
    this.#operation = operation;
    this.#follower = new TaskFollower(session, operation);
    this.#first = this.#follower.send(operation.method, params, { operation: operation.id }, 'lasting');
  }

  controls(): Controls {
    const { state, taskId, openQuestion, wasSent } = this.#operation;
    if (isFinal(state)) return { effects: {} };
    if (taskId === undefined) {
      const cancel = wasSent
        ? 'sends CancelTask once the agent names the task'
        : 'sends nothing, as nothing was sent';
      return { effects: this.#first.isOpen ? { cancel } : {} };
    }
    const task = `task ${shortId(taskId)}`;
    const reply = openQuestion && `sends ${this.#replyMethod} to ${task}`;
    const steer = reply ?? `sends SendMessage to ${task}`;
    return {
      effects: { cancel: `sends CancelTask for ${task}`, approve: reply, decline: reply, steer },
      steering: { type: 'text' },
    };
  }

  cancel(): void {
    const { line } = this.#session;
    const cause = line.act(this.#operation, 'cancel', this.controls().effects.cancel!);
    if (!this.#first.exchange) this.#first.close('cancelled before it was sent');
    else if (this.#operation.taskId === undefined) void this.#cancelOnceNamed(cause);
    else this.#cancelTask(cause);
  }

  approve(answer: Input | undefined): void {
    this.#tell('approve', answer?.text ? answer : { type: 'text', text: 'yes' });
  }

  decline(answer: Input | undefined): void {
    this.#tell('decline', answer?.text ? answer : { type: 'text', text: 'no' });
  }

  steer(input: Input): void {
    if (input.text.trim() === '') throw new UsageError('Write what the agent should do differently.');
    this.#tell('steer', input);
  }

  /** A second stream on a task would repeat its events, and some agents refuse one after taking the message. */
  get #replyMethod(): string {
    return this.#session.canStream && !this.#follower.hasStream ? 'SendStreamingMessage' : 'SendMessage';
  }

  #tell(kind: ActionKind, { type, text }: Input): void {
    const operation = this.#operation;
    const question = operation.openQuestion;
    const method = question ? this.#replyMethod : 'SendMessage';
    const effect = `${quoted(text)} · ${this.controls().effects[kind]}`;
    const cause = this.#session.line.act(operation, kind, effect, text, question);
    const params = sendParams(method, type === 'json' ? `{"data":${text}}` : textPart(text), operation);
    this.#follower.send(method, params, cause, method === 'SendMessage' ? 'brief' : 'lasting');
  }

  #cancelTask(cause: Cause): void {
    this.#follower.send('CancelTask', JSON.stringify({ id: this.#operation.taskId }), cause, 'cancel');
    watchCancel(this.#session.line, this.#operation, cause);
  }

  async #cancelOnceNamed(cause: Cause): Promise<void> {
    const callOff = this.#session.line.clock.after(CANCEL_PATIENCE_MS, () =>
      this.#first.close('the agent named no task to cancel, and may work on', cause),
    );
    await this.#first.reply;
    callOff();
    if (this.#operation.taskId !== undefined && !isFinal(this.#operation.state)) this.#cancelTask(cause);
  }
}
