// The quoting agent's clients, which are the official SDKs'. Each quote has its own.
import {
  CancelTaskRequest,
  GetTaskRequest,
  SendMessageRequest,
  TaskState,
  type TaskStatus,
} from '@a2a-js/sdk';
import {
  ClientFactory,
  DefaultAgentCardResolver,
  JsonRpcTransportFactory,
  type Client as AgentClient,
} from '@a2a-js/sdk/client';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { textOf } from '../agent/executor';

/** Where a server is, and how to reach it. */
export interface Upstream {
  url: string;
  fetch: typeof fetch;
}

export interface Work {
  /** The `traceparent` for the next call. */
  nextSpan(): string;
  signal: AbortSignal;
}

/** A person may take a while over a question, or over a call that they hold. */
const PATIENCE_MS = 30 * 60_000;

export class Tools {
  readonly #client = new Client(
    { name: 'quoting-agent', version: '1.0.0' },
    { capabilities: { elicitation: { form: {} } }, versionNegotiation: { mode: { pin: '2026-07-28' } } },
  );
  readonly #work: Work;

  /** `approve` puts a tool's question to the user. */
  constructor(work: Work, approve: (question: string) => Promise<boolean>) {
    this.#work = work;
    this.#client.setRequestHandler('elicitation/create', async ({ params }) =>
      (await approve(params.message)) ? { action: 'accept', content: {} } : { action: 'decline' },
    );
  }

  async connect({ url, fetch }: Upstream): Promise<void> {
    const options = { signal: this.#work.signal, timeout: PATIENCE_MS };
    await this.#client.connect(new StreamableHTTPClientTransport(new URL(url), { fetch }), options);
    await this.#client.listTools(undefined, options);
  }

  /** Resolves to the result's text. */
  async call(
    name: string,
    values: Record<string, unknown>,
    onStep?: (step: string) => void,
  ): Promise<string> {
    const { content, isError } = await this.#client.callTool(
      { name, arguments: values, _meta: { traceparent: this.#work.nextSpan() } },
      {
        signal: this.#work.signal,
        timeout: PATIENCE_MS,
        onprogress: onStep && (({ message }) => message && onStep(message)),
      },
    );
    const text = content.map((part) => (part.type === 'text' ? part.text : '')).join('\n');
    if (isError) throw new Error(`${name} failed: ${text}`);
    return text;
  }

  close(): Promise<void> {
    return this.#client.close();
  }
}

/** One task of the pricing agent's. */
export class Negotiation {
  readonly #work: Work;
  /** Its stream stays open until the pricing agent has heard of a cancel. */
  readonly #hangUp = new AbortController();
  #client: AgentClient | undefined;
  #taskId: string | undefined;
  #state: TaskState | undefined;

  constructor(work: Work) {
    this.#work = work;
  }

  get isWorking(): boolean {
    return this.#state === TaskState.TASK_STATE_SUBMITTED || this.#state === TaskState.TASK_STATE_WORKING;
  }

  get isAsking(): boolean {
    return this.#state === TaskState.TASK_STATE_INPUT_REQUIRED;
  }

  async connect({ url, fetch: fetchImpl }: Upstream): Promise<void> {
    const factory = new ClientFactory({
      transports: [new JsonRpcTransportFactory({ fetchImpl })],
      cardResolver: new DefaultAgentCardResolver({ fetchImpl }),
    });
    this.#client = await factory.createFromUrl(url);
  }

  /** Resolves to the agent's question, or to its last word. */
  async say(text: string): Promise<string> {
    this.#work.signal.throwIfAborted();
    let status: TaskStatus | undefined;
    const options = { ...this.#traced(), signal: this.#hangUp.signal };
    for await (const { payload } of this.#client!.sendMessageStream(this.#message(text), options)) {
      if (payload?.$case === 'task') this.#taskId = payload.value.id;
      if (payload?.$case === 'task' || payload?.$case === 'statusUpdate') status = payload.value.status;
      this.#state = status?.state;
    }
    return this.#wordOf(status);
  }

  /** The same, asked for again. Someone else may have answered the task meanwhile, as a user can at a tap. */
  async check(): Promise<string> {
    const request = GetTaskRequest.fromJSON({ id: this.#taskId, historyLength: 0 });
    const { status } = await this.#client!.getTask(request, this.#traced());
    this.#state = status?.state;
    return this.#wordOf(status);
  }

  #wordOf(status: TaskStatus | undefined): string {
    if (!this.isAsking && this.#state !== TaskState.TASK_STATE_COMPLETED)
      throw new Error('The pricing agent has neither an offer nor an order for me.');
    return status?.message ? textOf(status.message) : '';
  }

  async steer(text: string): Promise<void> {
    await this.#client!.sendMessage(this.#message(text, { returnImmediately: true }), this.#traced());
  }

  /** Cancels the task, if it has not ended. */
  async close(): Promise<void> {
    try {
      if (this.#taskId && (this.isWorking || this.isAsking))
        await this.#client!.cancelTask(CancelTaskRequest.fromJSON({ id: this.#taskId }), this.#traced());
    } finally {
      this.#hangUp.abort();
    }
  }

  #traced(): { serviceParameters: Record<string, string> } {
    return { serviceParameters: { traceparent: this.#work.nextSpan() } };
  }

  #message(text: string, configuration?: object): SendMessageRequest {
    const message = { messageId: crypto.randomUUID(), role: 'ROLE_USER', taskId: this.#taskId };
    return SendMessageRequest.fromJSON({ message: { ...message, parts: [{ text }] }, configuration });
  }
}
