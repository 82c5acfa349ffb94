import { isMasked } from '../../../capture/masking/stand-ins';
import type { Json } from '../../../json/json';
import { awaitsCarrier, isOpen, type Call, type Message } from '../../../model/exchanges/exchange';
import { taskHandle } from '../../results';
import { isAnonymous, type McpCheckContext } from '../conversations';
import { otherSide } from '../ordering';
import { Register } from '../register';
import { isFinalStatus, taskReportsIn } from '../tasks/reports';

export type Token = string | number;

/** One request's use of a progress token. */
export interface TokenUse {
  token: Token;
  call: Call;
  /** An earlier request had it too, and progress on a shared stream may be for either. */
  isAmbiguous: boolean;
  isCancelled?: boolean;
  /** Its task's result has been asked for, and what was queued for the task may come ahead of that. */
  isDraining?: boolean;
  end?: Message | undefined;
  last?: { message: Message; progress: number };
}

/** Larger numbers lose digits, and would be taken for one another. */
export const tokenIn = ({ string, number }: Json): Token | undefined =>
  string ?? (Math.abs(number ?? Infinity) <= Number.MAX_SAFE_INTEGER ? number : undefined);

export const tokenAskedBy = ({ params }: Call): Json => params.get('_meta').get('progressToken');

/** A client that was redirected, refused or cut off may send the same request again. */
export const isRunning = ({ call: { answered, exchange }, isCancelled }: TokenUse): boolean =>
  !answered &&
  !isCancelled &&
  (exchange.response?.status ?? 0) < 300 &&
  (isOpen(exchange) || awaitsCarrier(exchange));

/** Follows each progress token from its request to the end of that request, or of its task. */
export class ProgressTokens {
  readonly #context: McpCheckContext;
  readonly #byCall = new WeakMap<Call, TokenUse>();
  /** Both under the side that asked. */
  readonly #byToken: Register<Token, TokenUse>;
  readonly #byTask: Register<string | undefined, TokenUse>;
  /** A task may outlive its session, and take its token along. */
  readonly ofTasks = new Set<Token>();
  /** A token that was masked in its request, and so could be any. */
  masked: string | undefined;

  constructor(context: McpCheckContext) {
    this.#context = context;
    this.#byToken = new Register(context.conversations);
    this.#byTask = new Register(context.conversations);
  }

  /** Returns the token's previous use, if it had one. */
  begin({ exchange, from }: Message, call: Call): TokenUse | undefined {
    const token = tokenIn(tokenAskedBy(call));
    if (token === undefined) return undefined;
    if (typeof token === 'string' && isMasked(token)) this.masked = token;
    const uses = this.#byToken.of(exchange, from);
    const previous = uses.get(token);
    const isSettled = !previous || (exchange.carrier && previous.end && !previous.isAmbiguous);
    const use = { token, call, isAmbiguous: !isSettled || isAnonymous(exchange) };
    uses.set(token, use);
    this.#byCall.set(call, use);
    return previous;
  }

  /** The use that a notification is certainly about, if it came on the stream of its request. */
  own({ exchange: { call, vantage }, from }: Message, token: Token): TokenUse | undefined {
    if (!call || from === 'client') return undefined;
    // Where only the response was saved, its first token is taken for the request's.
    if (!this.#byCall.has(call) && vantage.blindSpots.includes('requests'))
      this.#byCall.set(call, { token, call, isAmbiguous: false });
    const use = this.#byCall.get(call);
    return use?.token === token ? use : undefined;
  }

  latest({ exchange, from }: Message, token: Token): TokenUse | undefined {
    return this.#byToken.of(exchange, otherSide(from)).get(token);
  }

  /** Any message but progress, for what it ends. */
  read(message: Message): void {
    const { envelope, exchange, from, call } = message;
    if (envelope.type === 'request' && envelope.method === 'tasks/result') {
      const use = this.#byTask.of(exchange, from).get(envelope.params.get('taskId').string);
      if (use && !use.isDraining) Object.assign(use, { isDraining: true, end: undefined });
    } else if (envelope.type === 'notification' && envelope.method === 'notifications/cancelled') {
      const cancelled = this.#context.calls.find(from, envelope.params.get('requestId'), exchange);
      const use = cancelled && this.#byCall.get(cancelled);
      if (use) use.isCancelled = true;
    } else if (call && envelope.type !== 'request') this.#readAnswer(message, call);

    for (const task of taskReportsIn(message)) {
      const use = this.#byTask.of(exchange, otherSide(from)).get(task.get('taskId').string);
      if (use && !use.isDraining && isFinalStatus(task.get('status').string)) use.end ??= message;
    }
  }

  #readAnswer(message: Message, call: Call): void {
    const { envelope, exchange, from } = message;
    const tasks = this.#byTask.of(exchange, otherSide(from));
    const use = this.#byCall.get(call);
    const handle = envelope.type === 'result' ? taskHandle(envelope.result) : undefined;
    if (use && handle?.design === 'core') {
      tasks.set(handle.id, use);
      this.ofTasks.add(use.token);
    } else if (use) use.end ??= message;
    const fetched = call.method === 'tasks/result' && tasks.get(call.params.get('taskId').string);
    if (fetched && envelope.type === 'result') fetched.end ??= message;
  }
}
