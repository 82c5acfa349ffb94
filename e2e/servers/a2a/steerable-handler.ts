import {
  AgentCard,
  GetTaskRequest,
  SubscribeToTaskRequest,
  type CancelTaskRequest,
  type Message,
  type SendMessageRequest,
  type StreamResponse,
  type Task,
  type TaskPushNotificationConfig,
} from '@a2a-js/sdk';
import { RequestMalformedError, TaskNotCancelableError } from '@a2a-js/sdk/errors';
import {
  DefaultRequestHandler,
  InMemoryPushNotificationStore,
  InMemoryTaskStore,
  type ServerCallContext,
} from '@a2a-js/sdk/server';
import { isLoopbackWebhook, WEBHOOK_REFUSAL } from './access';
import type { Cards } from './card';
import { createExecutor, textOf } from './executor';
import { ended, type Run } from './run';
import type { Scripts } from './scripts';

class LoopbackPushStore extends InMemoryPushNotificationStore {
  override async save(
    taskId: string,
    context: ServerCallContext,
    config: TaskPushNotificationConfig,
  ): Promise<void> {
    if (!isLoopbackWebhook(config.url)) throw new RequestMalformedError(WEBHOOK_REFUSAL);
    return super.save(taskId, context, config);
  }
}

/** Answers a steer or an "auth" reply without a second executor run, which would damage the first stream. */
export class SteerableHandler extends DefaultRequestHandler {
  readonly #store: InMemoryTaskStore;
  readonly #scripts: Scripts;

  constructor({ signed, extended }: Cards, scripts: Scripts, store = new InMemoryTaskStore()) {
    super(
      AgentCard.fromJSON(signed),
      store,
      createExecutor(scripts),
      undefined,
      new LoopbackPushStore(),
      undefined,
      extended,
    );
    this.#store = store;
    this.#scripts = scripts;
  }

  override async sendMessage(
    params: SendMessageRequest,
    context: ServerCallContext,
  ): Promise<Message | Task> {
    const run = await this.#steer(params.message, context);
    if (!run) return super.sendMessage(params, context);
    const { returnImmediately, historyLength } = params.configuration ?? {};
    if (!returnImmediately) await ended(run);
    return this.getTask(GetTaskRequest.fromJSON({ id: run.taskId, historyLength }), context);
  }

  override async *sendMessageStream(
    params: SendMessageRequest,
    context: ServerCallContext,
  ): AsyncGenerator<StreamResponse, void, undefined> {
    const run = await this.#steer(params.message, context);
    if (run) yield* this.resubscribe(SubscribeToTaskRequest.fromJSON({ id: run.taskId }), context);
    else yield* super.sendMessageStream(params, context);
  }

  override async cancelTask(params: CancelTaskRequest, context: ServerCallContext): Promise<Task> {
    if (await this.#scripts.resistsCancel(params.id))
      throw new TaskNotCancelableError('This task cannot be canceled.');
    return super.cancelTask(params, context);
  }

  /** Gives the run that took the message, or nothing if the message is the SDK's to handle or refuse. */
  async #steer(message: Message | undefined, context: ServerCallContext): Promise<Run | undefined> {
    if (!message?.messageId) return undefined;
    const text = textOf(message);
    const run = this.#scripts.steerable(message.taskId, text);
    if (!run) return undefined;
    const task = await this.#store.load(run.taskId, context);
    if (!task || (message.contextId && message.contextId !== task.contextId)) return undefined;

    await this.#store.save({ ...task, history: [...task.history, message] }, context);
    await this.#scripts.steer(run, text);
    return run;
  }
}
