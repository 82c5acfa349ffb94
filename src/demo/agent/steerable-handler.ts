import {
  GetTaskRequest,
  type AgentCard,
  type ListTasksRequest,
  type ListTasksResponse,
  type Message,
  type SendMessageRequest,
  type StreamResponse,
  type SubscribeToTaskRequest,
  type Task,
} from '@a2a-js/sdk';
import { RequestMalformedError } from '@a2a-js/sdk/errors';
import {
  DefaultRequestHandler,
  InMemoryTaskStore,
  type AgentExecutor,
  type ServerCallContext,
} from '@a2a-js/sdk/server';
import { textOf } from './executor';

/** Work that can take a message while it goes on. */
export interface Steerable {
  steer(text: string): void;
  /** Resolves once the work has ended, or waits for an answer. */
  finished: Promise<void>;
}

export interface SteerableExecutor extends AgentExecutor {
  underWay(taskId: string): Steerable | undefined;
}

type Events = AsyncGenerator<StreamResponse, void, undefined>;

/** The SDK's store makes page tokens with Node's Buffer. Here a token is the id of its page's first task. */
class PortableTaskStore extends InMemoryTaskStore {
  override async list(params: ListTasksRequest, context: ServerCallContext): Promise<ListTasksResponse> {
    const { pageToken, pageSize = 50 } = params;
    const { tasks, totalSize } = await super.list({ ...params, pageToken: '', pageSize: Infinity }, context);
    const start = pageToken ? tasks.findIndex(({ id }) => id === pageToken) : 0;
    if (start < 0) throw new RequestMalformedError('Unknown page token.');
    const end = start + pageSize;
    return { tasks: tasks.slice(start, end), nextPageToken: tasks[end]?.id ?? '', pageSize, totalSize };
  }
}

/**
 * Hands a message for a working task to the run that is under way. The stock handler would start the executor
 * a second time, which ends the first stream or stores its chunks twice.
 */
export class SteerableHandler extends DefaultRequestHandler {
  readonly #store: PortableTaskStore;
  readonly #executor: SteerableExecutor;

  constructor(card: AgentCard, executor: SteerableExecutor) {
    const store = new PortableTaskStore();
    super(card, store, executor);
    this.#store = store;
    this.#executor = executor;
  }

  override async sendMessage(
    params: SendMessageRequest,
    context: ServerCallContext,
  ): Promise<Message | Task> {
    const work = await this.#steer(params.message, context);
    if (!work) return super.sendMessage(params, context);
    const { returnImmediately, historyLength } = params.configuration ?? {};
    if (!returnImmediately) {
      await work.finished;
      // The first request's reader stores the closing events, within this turn of the event loop.
      await new Promise((resolve) => setTimeout(resolve));
    }
    return this.getTask(GetTaskRequest.fromJSON({ id: params.message?.taskId, historyLength }), context);
  }

  override async *sendMessageStream(params: SendMessageRequest, context: ServerCallContext): Events {
    const { message, tenant } = params;
    if (message && (await this.#steer(message, context)))
      yield* this.resubscribe({ id: message.taskId, tenant }, context);
    else yield* super.sendMessageStream(params, context);
  }

  /** Each answer publishes the Task again. That is left out, since after its snapshot a subscriber must get only updates. */
  override async *resubscribe(params: SubscribeToTaskRequest, context: ServerCallContext): Events {
    let opened = false;
    for await (const event of super.resubscribe(params, context)) {
      if (!opened || event.payload?.$case !== 'task') yield event;
      opened = true;
    }
  }

  /** Returns the work that took the message, or undefined if the SDK is to handle or refuse it. */
  async #steer(message: Message | undefined, context: ServerCallContext): Promise<Steerable | undefined> {
    if (!message?.messageId) return undefined;
    const task = await this.#store.load(message.taskId, context);
    const work = this.#executor.underWay(message.taskId);
    if (!task || !work || (message.contextId && message.contextId !== task.contextId)) return undefined;
    work.steer(textOf(message));
    await this.#store.save({ ...task, history: [...task.history, message] }, context);
    return work;
  }
}
