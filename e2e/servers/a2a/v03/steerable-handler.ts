import type {
  AgentCard,
  Message,
  MessageSendParams,
  PushNotificationConfig,
  Task,
  TaskIdParams,
} from 'a2a-sdk-v03';
import {
  A2AError,
  DefaultRequestHandler,
  InMemoryPushNotificationStore,
  InMemoryTaskStore,
  type AgentExecutionEvent,
  type ServerCallContext,
} from 'a2a-sdk-v03/server';
import { isLoopbackWebhook, WEBHOOK_REFUSAL } from '../access';
import { ended, type Run } from '../run';
import type { Scripts } from '../scripts';
import { createExecutor, textOf } from './executor';

class LoopbackPushStore extends InMemoryPushNotificationStore {
  override async save(taskId: string, config: PushNotificationConfig): Promise<void> {
    if (!isLoopbackWebhook(config.url)) throw A2AError.invalidParams(WEBHOOK_REFUSAL);
    return super.save(taskId, config);
  }
}

/** As on 1.0, a steer is answered without a second executor run, which would store every chunk twice. */
export class SteerableHandler extends DefaultRequestHandler {
  readonly #store: InMemoryTaskStore;
  readonly #scripts: Scripts;

  constructor(card: AgentCard, extended: AgentCard, scripts: Scripts) {
    const store = new InMemoryTaskStore();
    super(card, store, createExecutor(scripts), undefined, new LoopbackPushStore(), undefined, extended);
    this.#store = store;
    this.#scripts = scripts;
  }

  override async sendMessage(
    params: MessageSendParams,
    context?: ServerCallContext,
  ): Promise<Message | Task> {
    const run = await this.#steer(params.message);
    if (!run) return super.sendMessage(params, context);
    // To this SDK, a length of 0 means the whole history, which is what its own sends give.
    const { blocking = true, historyLength = 0 } = params.configuration ?? {};
    if (blocking) await ended(run);
    return this.getTask({ id: run.taskId, historyLength }, context);
  }

  override async *sendMessageStream(
    params: MessageSendParams,
    context?: ServerCallContext,
  ): AsyncGenerator<AgentExecutionEvent, void, undefined> {
    const run = await this.#steer(params.message);
    yield* run ? this.resubscribe({ id: run.taskId }, context) : super.sendMessageStream(params, context);
  }

  override async cancelTask(params: TaskIdParams, context?: ServerCallContext): Promise<Task> {
    if (await this.#scripts.resistsCancel(params.id)) throw A2AError.taskNotCancelable(params.id);
    return super.cancelTask(params, context);
  }

  async #steer(message: Message): Promise<Run | undefined> {
    const text = textOf(message);
    const run = this.#scripts.steerable(message.taskId ?? '', text);
    // "auth" has closed its stream here, so its reply is an ordinary turn.
    if (!run?.work || !message.messageId) return undefined;
    // The store shares this array with the first run, which would overwrite a saved copy.
    (await this.#store.load(run.taskId))?.history?.push(message);
    await this.#scripts.steer(run, text);
    return run;
  }
}
