import type { Json } from '../../json/json';
import { BoundedMap } from '../../model/bounded-map';
import type { Check, FramePlace } from '../../model/checks/check';
import { hasGaps } from '../../model/checks/race';
import type { Place } from '../../model/checks/rule';
import { isSuccess, type Call, type Exchange, type Message } from '../../model/exchanges/exchange';
import { codeOf } from '../errors';
import { keptContextId, readEvent, stateOf, taskIdOf, type AgentEvent } from '../events';
import { cardVersion } from './card-version';
import type { A2aCheck, A2aContext, Answer, Asked, Task } from './check';
import { inquiryBehind, inquiryIn, isSending, serviceParam, type Inquiry } from './inquiry';
import { checkDialect } from './messages/versions';
import { reporterFor } from './rule';

const MAX_TASKS = 10_000;
/** In HTTP+JSON these have routes that any web application might have. */
const COMMON_ROUTES = new Set(['get', 'list', 'cancel', 'card']);

/** A body that was cut short, or that a HAR left out, is not what the server sent. */
const isIntact = (exchange: Exchange, isEmpty: boolean): boolean =>
  (exchange.close?.by ?? 'server') === 'server' && !(isEmpty && hasGaps(exchange));

const taskKey = ({ endpoint, call }: Inquiry, id: string): string =>
  `${endpoint} ${call.params.get('tenant').string ?? ''} ${id}`;

/** Works out once what each message is, and tells the checks. */
export class Dispatcher implements Check {
  readonly #context: A2aContext;
  readonly #checks: A2aCheck[];
  /** The two hooks that every event of a flood passes through, of just the checks that have them. */
  readonly #onEnvelope: Required<A2aCheck>['envelope'][];
  readonly #onAnswer: Required<A2aCheck>['answered'][];
  readonly #asked = new WeakMap<Call, Asked>();
  readonly #latestOnSocket = new WeakMap<Exchange, Asked>();
  readonly #tasks = new BoundedMap<Task>(MAX_TASKS);

  constructor(context: A2aContext, checks: A2aCheck[]) {
    this.#context = context;
    this.#checks = checks;
    this.#onEnvelope = checks.flatMap((check) => check.envelope?.bind(check) ?? []);
    this.#onAnswer = checks.flatMap((check) => check.answered?.bind(check) ?? []);
  }

  message(message: Message): void {
    const { envelope, exchange, from } = message;
    if (exchange.request.channel === 'webhook') {
      for (const check of this.#checks) check.pushed?.(message, message);
      return;
    }
    const asked = from === 'client' ? this.#readRequest(message) : this.#answeredBy(message);
    if (exchange.request.restMethod === undefined) for (const hook of this.#onEnvelope) hook(message, asked);
    if (!asked || from === 'client') return;
    if (envelope.type === 'result') this.#readResult(asked, envelope.result, message);
    else if (envelope.type === 'error') this.#readError(asked, envelope.error, message);
  }

  frame(place: FramePlace): void {
    const { contents, exchange, from } = place;
    const type = contents[0]?.type;
    if (type === 'message' || type === 'comment' || from === 'client') return;
    if (exchange.request.channel === 'webhook') {
      for (const check of this.#checks) check.pushed?.(place, undefined);
    } else if (exchange.call || exchange.isCarrier) this.#readOther(place);
    else if (exchange.document) this.#readCard(exchange.document, place, false);
  }

  closed(exchange: Exchange): void {
    for (const check of this.#checks) check.closed?.(exchange);
  }

  #readRequest(message: Message): Asked | undefined {
    const { envelope, call } = message;
    const inquiry = envelope.type === 'request' && call && inquiryIn(call, envelope.json);
    if (!inquiry || this.#mayBeUnrelated(inquiry)) return undefined;
    const asked = this.#follow(inquiry);
    if (asked.taskId !== undefined) asked.task = asked.named = this.#tasks.get(taskKey(asked, asked.taskId));
    if (asked.transport === 'websocket') this.#latestOnSocket.set(asked.opener, asked);
    for (const check of this.#checks) check.asked?.(asked, message);
    return asked;
  }

  #mayBeUnrelated(inquiry: Inquiry): boolean {
    return (
      inquiry.transport === 'http+json' &&
      inquiry.opener.request.isObserved === true &&
      COMMON_ROUTES.has(inquiry.verb) &&
      serviceParam(inquiry, 'A2A-Version') === undefined &&
      !this.#context.agents.speaks(inquiry)
    );
  }

  #answeredBy(message: Message): Asked | undefined {
    // What comes on a request's own response answers it, whatever its id says.
    const call = message.exchange.call ?? (message.envelope.type === 'request' ? undefined : message.call);
    const known = call && this.#asked.get(call);
    if (known || !message.exchange.vantage.blindSpots.includes('requests')) return known;
    const inquiry = inquiryBehind(message);
    return inquiry && this.#follow(inquiry);
  }

  #follow(inquiry: Inquiry): Asked {
    const asked = { ...inquiry, ...reporterFor(this.#context, inquiry.version), answers: 0 };
    this.#asked.set(inquiry.call, asked);
    return asked;
  }

  #readResult(asked: Asked, result: Json, message: Message): void {
    const { exchange } = message;
    if (asked.transport === 'http+json') {
      if (!isSuccess(exchange) || !isIntact(exchange, result.value === undefined)) return;
      // The specification gives an error in the middle of a stream no form.
      if (result.get('error').exists) return this.#readError(asked, result.get('error'), message);
    }
    const isFirst = ++asked.answers === 1;
    const event = readEvent(result);
    const isForeign = event !== undefined && !checkDialect(asked, result, event, message);
    if (isForeign || !event) asked.isGarbled = true;
    if (isForeign) return;
    if (isFirst) this.#context.agents.addAnswer(asked);
    const task = (asked.task = event && this.#taskOf(asked, event, isFirst));
    const answer: Answer = { asked, message, result, isFirst, event, state: event && stateOf(event), task };
    for (const hook of this.#onAnswer) hook(answer);
    if (task && event?.name === 'task') task.contextId = keptContextId(task.contextId, event);
    // 0.3's HTTP+JSON prints a card by its proto, which is not the card of the specification.
    if (asked.verb === 'card' && (asked.version === '1.0' || asked.transport !== 'http+json'))
      this.#readCard(result, message, true);
  }

  #readError(asked: Asked, error: Json, message: Message): void {
    const code = codeOf(error, asked.transport);
    const refusal = { asked, message, error, isFirst: ++asked.answers === 1, code };
    for (const check of this.#checks) check.refused?.(refusal);
  }

  #readOther(place: FramePlace): void {
    const { frame, contents, exchange } = place;
    const type = contents[0]?.type;
    const asked = exchange.call ? this.#asked.get(exchange.call) : this.#latestOnSocket.get(exchange);
    if (!asked || !(isSuccess(exchange) || exchange.isCarrier)) return;
    // An event with a name of its own is a keep-alive, unless it holds an object.
    if (type !== 'event' || frame.text?.startsWith('{')) asked.isGarbled = true;
    if (type === 'event' || (frame.type === 'unfinished' && hasGaps(exchange))) return;
    if (isIntact(exchange, type === 'empty'))
      for (const check of this.#checks) check.unreadable?.(asked, frame.text ?? '', place);
  }

  #readCard(card: Json, place: Place, isExtended: boolean): void {
    const version = cardVersion(card, place.exchange.request.url);
    if (!version) return;
    const seen = { card, version, place, isExtended, ...reporterFor(this.#context, version) };
    this.#context.agents.addCard(seen);
    for (const check of this.#checks) check.card?.(seen);
  }

  #taskOf(asked: Asked, event: AgentEvent, isFirst: boolean): Task | undefined {
    const id = taskIdOf(event);
    if (id === undefined) return undefined;
    if (asked.task?.id === id) return asked.task;
    const key = taskKey(asked, id);
    // An agent that was started again may count its ids from the start.
    const isNew = isFirst && isSending(asked) && asked.taskId !== id;
    if (isNew || !this.#tasks.has(key)) this.#tasks.set(key, { id });
    return this.#tasks.get(key);
  }
}
