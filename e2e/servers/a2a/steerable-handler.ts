import { setImmediate as storeCaughtUp } from 'node:timers/promises';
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
import type { Cards } from './card';
import { textOf, type Run, type ScriptedExecutor } from './scripts';

class LoopbackPushStore extends InMemoryPushNotificationStore {
  override async save(
    taskId: string,
    context: ServerCallContext,
    config: TaskPushNotificationConfig,
  ): Promise<void> {
    if (!/^http:\/\/127\.0\.0\.1:\d+\//.test(config.url)) {
      throw new RequestMalformedError('Webhooks must be on 127.0.0.1.');
    }
    return super.save(taskId, context, config);
  }
}

/**
 * Answers a steer or an "auth" reply without a second executor run, which would damage the first stream.
 * The first run's reader stores what is published; it needs microtasks only, so one turn of the loop is enough.
 */
export class SteerableHandler extends DefaultRequestHandler {
  readonly #store: InMemoryTaskStore;
  readonly #executor: ScriptedExecutor;

  constructor({ signed, extended }: Cards, executor: ScriptedExecutor) {
    const store = new InMemoryTaskStore();
    super(
      AgentCard.fromJSON(signed),
      store,
      executor,
      undefined,
      new LoopbackPushStore(),
      undefined,
      extended,
    );
    this.#store = store;
    this.#executor = executor;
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
    const run = this.#executor.runs.get(params.id);
    if (run?.script === 'stubborn') throw new TaskNotCancelableError('This task cannot be canceled.');
    // Left to the SDK, the wait would look the same but store every later chunk twice.
    if (run?.script === 'deaf') await ended(run);
    return super.cancelTask(params, context);
  }

  /** Gives the run that took the message, or nothing if the message is the SDK's to handle or refuse. */
  async #steer(message: Message | undefined, context: ServerCallContext): Promise<Run | undefined> {
    if (!message?.messageId) return undefined;
    const run = this.#executor.runs.get(message.taskId);
    const text = textOf(message);
    if (!run || run.script === 'ask' || text.startsWith('raw-')) return undefined;
    const task = await this.#store.load(run.taskId, context);
    if (!task || (message.contextId && message.contextId !== task.contextId)) return undefined;

    await this.#store.save({ ...task, history: [...task.history, message] }, context);
    if (run.work) run.out.status('WORKING', `steered: ${text}`);
    else run.work = this.#executor.resumeAfterAuth(run, text);
    await storeCaughtUp();
    return run;
  }
}

async function ended(run: Run): Promise<void> {
  await run.work;
  await storeCaughtUp();
}
