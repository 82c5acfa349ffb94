import type { Json } from '../../json/json';
import { BoundedMap } from '../../model/bounded-map';
import type { Check, FramePlace } from '../../model/checks/check';
import { ALL_MESSAGES, REQUESTS } from '../../model/checks/evidence';
import type { Place } from '../../model/checks/rule';
import {
  isProvisional,
  isSuccess,
  type Call,
  type Exchange,
  type Message,
} from '../../model/exchanges/exchange';
import { encodingOf } from '../bindings/binding';
import { bindingOf } from '../bindings';
import { endedStreamId } from '../bindings/websocket';
import { eventIn, keptContextId } from '../events';
import type { Verb } from '../methods';
import { describeCall, inferCall, isSending, serviceParam, type A2aCall } from './call';
import type { A2aCheck, A2aContext, CheckedCall, ResultReply, Task } from './context';
import { cardVersion } from './known-agents';
import { checkEncoding } from './messages/versions';
import { reporterFor } from './rule';

const MAX_TASKS = 10_000;
/** Any web application may have the routes of these, so they are checked only given another sign of A2A. */
const COMMON_ROUTES: Verb[] = ['get', 'list', 'cancel', 'card'];

/** False for a body that was cut short, or that a HAR file may have left out: that is not what the server sent. */
const isBodyIntact = (exchange: Exchange, isEmpty: boolean): boolean =>
  (exchange.close?.by ?? 'server') === 'server' && (!isEmpty || ALL_MESSAGES.isMet(exchange));

const taskKey = ({ endpoint, params }: A2aCall, id: string): string =>
  `${endpoint} ${params.get('tenant').string ?? ''} ${id}`;

/** Works out once which call and which task each message belongs to, and calls the checks' hooks. */
export class Dispatcher implements Check {
  readonly #context: A2aContext;
  readonly #checks: A2aCheck[];
  /** Every event of a flood passes through these two hooks, so the checks that have them are listed ahead. */
  readonly #onEnvelope: Required<A2aCheck>['envelope'][];
  readonly #onResult: Required<A2aCheck>['result'][];
  readonly #calls = new WeakMap<Call, CheckedCall>();
  readonly #latestOnChannel = new WeakMap<Exchange, CheckedCall>();
  readonly #tasks = new BoundedMap<Task>(MAX_TASKS);

  constructor(context: A2aContext, checks: A2aCheck[]) {
    this.#context = context;
    this.#checks = checks;
    this.#onEnvelope = checks.flatMap((check) => check.envelope?.bind(check) ?? []);
    this.#onResult = checks.flatMap((check) => check.result?.bind(check) ?? []);
  }

  message(message: Message): void {
    const { envelope, exchange, from } = message;
    if (exchange.request.channel === 'webhook') {
      for (const check of this.#checks) check.push?.(message, message);
      return;
    }
    const call = from === 'client' ? this.#readRequest(message) : this.#callAnsweredBy(message);
    if (bindingOf(exchange).hasEnvelopes) for (const hook of this.#onEnvelope) hook(message, call);
    const endedId = endedStreamId(message);
    if (endedId) return this.#readStreamEnd(endedId, message);
    if (!call || from === 'client') return;
    if (envelope.type === 'error') this.#readError(call, envelope.error, message);
    else if (envelope.type === 'result') this.#readResult(call, envelope.result, message);
  }

  needsRepeats(message: Message): boolean {
    const call = this.#callAnsweredBy(message);
    return call !== undefined && this.#checks.some((check) => check.needsRepeats?.(call));
  }

  frame(place: FramePlace): void {
    const { contents, exchange, from } = place;
    const type = contents[0]?.type;
    if (type === 'message' || type === 'comment' || from === 'client') return;
    if (exchange.request.channel === 'webhook') {
      for (const check of this.#checks) check.push?.(place, undefined);
    } else if (exchange.call || exchange.isCarrier) this.#readUnreadable(place);
    else if (exchange.document) this.#readCard(exchange.document, place, false);
  }

  closed(exchange: Exchange): void {
    const call = exchange.call && this.#calls.get(exchange.call);
    for (const check of this.#checks) check.closed?.(exchange, call);
  }

  #readRequest(message: Message): CheckedCall | undefined {
    const { envelope, call: source } = message;
    const described = envelope.type === 'request' && source && describeCall(source, envelope);
    if (!described || this.#mayNotBeA2a(described)) return undefined;
    const call = this.#track(source, described);
    if (call.taskId !== undefined) call.task = call.namedTask = this.#tasks.get(taskKey(call, call.taskId));
    if (call.binding.isMultiplexed) this.#latestOnChannel.set(call.http, call);
    for (const check of this.#checks) check.request?.(call, message);
    return call;
  }

  #mayNotBeA2a(call: A2aCall): boolean {
    return (
      call.binding.routes !== undefined &&
      COMMON_ROUTES.includes(call.verb) &&
      call.http.request.isObserved === true &&
      serviceParam(call.serviceParams, 'A2A-Version') === undefined &&
      !this.#context.agents.speaks(call)
    );
  }

  #callAnsweredBy(message: Message): CheckedCall | undefined {
    // What comes on a request's own response answers it, whatever its id says.
    const source = message.exchange.call ?? (message.envelope.type === 'request' ? undefined : message.call);
    const known = source && this.#calls.get(source);
    if (known || REQUESTS.isMet(message.exchange)) return known;
    const inferred = inferCall(message);
    return inferred && this.#track(message.call!, inferred);
  }

  #track(source: Call, described: A2aCall): CheckedCall {
    const call = { ...described, ...reporterFor(this.#context, described.version), replyCount: 0 };
    this.#calls.set(source, call);
    return call;
  }

  #readResult(call: CheckedCall, result: Json, message: Message): void {
    if (!call.binding.hasEnvelopes) {
      // With no envelope, any body passes for a result. Only the whole body of a success is one.
      if (!isSuccess(message.exchange) || !isBodyIntact(message.exchange, result.value === undefined)) return;
      // The specification gives no form to an error in the middle of a stream.
      if (result.get('error').exists) return this.#readError(call, result.get('error'), message);
    }
    const isFirst = ++call.replyCount === 1;
    const event = eventIn(message);
    const isMisencoded = event !== undefined && !checkEncoding(call, result, event, message);
    if (isMisencoded || !event) call.hasUnreadReply = true;
    if (isMisencoded) return;
    if (isFirst) this.#context.agents.addAnswer(call);
    const task = (call.task =
      event?.taskId === undefined ? undefined : this.#taskOf(call, event.taskId, isFirst));
    const reply: ResultReply = { call, message, isFirst, result, event, task };
    for (const hook of this.#onResult) hook(reply);
    if (task && event?.name === 'task') task.contextId = keptContextId(task.contextId, event);
    // The card in 0.3's proto is not the card of its specification.
    if (call.verb === 'card' && encodingOf(call) !== '0.3 proto') this.#readCard(result, message, true);
  }

  #readError(call: CheckedCall, error: Json, message: Message): void {
    const isFirst = ++call.replyCount === 1;
    const reply = { call, message, isFirst, error, code: call.binding.errors.codeOf(error) };
    for (const check of this.#checks) check.error?.(reply);
  }

  #readStreamEnd(id: Json, message: Message): void {
    const source = this.#context.calls.find('client', id, message.exchange);
    const call = source && this.#calls.get(source);
    if (call) for (const check of this.#checks) check.streamEnd?.(call, message);
  }

  #readUnreadable(place: FramePlace): void {
    const { frame, contents, exchange } = place;
    const type = contents[0]?.type;
    const call = exchange.call ? this.#calls.get(exchange.call) : this.#latestOnChannel.get(exchange);
    if (!call || !(isSuccess(exchange) || exchange.isCarrier) || isProvisional(exchange)) return;
    // An SSE event with a name of its own is a keep-alive, unless it holds an object.
    if (type !== 'event' || frame.text?.startsWith('{')) call.hasUnreadReply = true;
    if (type === 'event' || (exchange.close?.by ?? 'server') !== 'server') return;
    for (const check of this.#checks) check.unreadable?.(call, frame.text ?? '', place);
  }

  #readCard(card: Json, place: Place, isExtended: boolean): void {
    const version = cardVersion(card, place.exchange.request.url);
    if (!version) return;
    const checked = { card, version, place, isExtended, ...reporterFor(this.#context, version) };
    this.#context.agents.addCard(checked);
    for (const check of this.#checks) check.card?.(checked);
  }

  #taskOf(call: CheckedCall, id: string, isFirst: boolean): Task | undefined {
    if (call.task?.id === id) return call.task;
    const key = taskKey(call, id);
    // An agent that was restarted may use its old ids again.
    const isNew = isFirst && isSending(call) && call.taskId !== id;
    if (isNew || !this.#tasks.has(key)) this.#tasks.set(key, { id });
    return this.#tasks.get(key);
  }
}
