/** Sorts one server's recorded messages into takes, in one pass. */
import { unpadded } from '../capture/masking/stand-ins';
import { isResponse, type Envelope } from '../framing/json-rpc';
import { isDeeperThan, MAX_DEPTH } from '../json/values';
import { CallTable, scopedKey } from '../model/exchanges/call-table';
import { carrierOf, isSuccess, type Exchange } from '../model/exchanges/exchange';
import { sessionIn } from '../capture/headers';
import { isActive } from '../model/operations/states';
import { getOrAdd } from './call-index';
import { isSessionNotice, mayAsk, mayChange, subscriptionOf } from './mcp/protocol';
import { standalone, type Asked, type MockProtocol } from './protocol';
import { answerKey, type RecordedCall, type Step, type Take } from './script';

export interface RecordedMessage {
  envelope: Envelope;
  exchange: Exchange;
  row: number;
  at: number;
}

interface Reading {
  call: RecordedCall;
  take: Take;
  /** The time of its request or of its latest reply. */
  at: number;
}

/** What one session or socket has been doing. */
interface Scope {
  /** The latest call that may have changed something. */
  latest?: Reading;
  /** The calls during which a server may ask something, oldest first. Those that are over are dropped from the end. */
  askable: Reading[];
}

/** So many of the latest calls may be the cause of a question. */
const MAX_PARALLEL = 64;

const isOver = ({ call, take }: Reading): boolean => call.isAnswered || take.wasInterrupted;

/** Whether a request never reached its handler, as with a redirect or a call to sign in. It may have been sent again. */
function wasTurnedAway(exchange: Exchange): boolean {
  const { response, call } = exchange;
  if (!response || isSuccess(exchange)) return false;
  return call?.answered === false || [401, 403, 429].includes(response.status);
}

export class TakeReader {
  readonly #protocol: MockProtocol;
  readonly #takes = new Set<Take>();
  readonly #tables = new Map<string, CallTable>();
  /** By the row of the request. */
  readonly #calls = new Map<number, Reading>();
  /** The server's requests that have no answer yet, by their ids, and the call that each is a step of. */
  readonly #questions = new Map<string, Step>();
  readonly #askers = new Map<Step, Reading>();
  readonly #tasks = new Map<string, Reading>();
  readonly #scopes = new Map<string, Scope>();
  readonly #lastInputAt = new Map<Take, number>();
  /** How many operations were left out by `leaveOut`. */
  leftOut = 0;

  constructor(protocol: MockProtocol) {
    this.#protocol = protocol;
  }

  /** A call that got nothing back is kept only if it was canceled, since it may never have reached the server. */
  get takes(): Take[] {
    const takes = [...this.#takes].filter(
      ({ opening, wasInterrupted }) => opening.steps.length > 0 || wasInterrupted,
    );
    for (const take of takes) take.reads = take.reads.filter(({ steps }) => steps.length > 0);
    return takes;
  }

  /** Returns the take that the message belongs to. */
  fromClient(message: RecordedMessage): Take | undefined {
    const { envelope, exchange, row, at } = message;
    if (isDeeperThan(MAX_DEPTH, envelope.json.value)) return undefined;
    const table = this.#tableOf(exchange);
    if (envelope.type === 'notification') {
      const canceled = table.find('client', envelope.params.get('requestId'), exchange);
      const reading = this.#calls.get(canceled?.row ?? -1);
      if (reading?.call.isAnswered === false && reading.call === reading.take.opening)
        reading.take.wasInterrupted = !this.#protocol.staysOpen(reading.call.asked);
      return undefined;
    }
    if (isResponse(envelope)) {
      const key = exchange.request.connection + scopedKey(exchange, envelope.id);
      const step = this.#questions.get(key);
      if (!step) return undefined;
      const { take } = this.#askers.get(step)!;
      this.#questions.delete(key);
      this.#askers.delete(step);
      take.inputs.push({ key: answerKey(envelope, step.question!) });
      this.#lastInputAt.set(take, at);
      return take;
    }
    table.match(envelope, 'client', exchange, row);
    const asked = this.#protocol.recorded(envelope.method, envelope.params, exchange);
    if (!asked) return undefined;
    const reading = this.#begin(asked, message);
    this.#calls.set(row, reading);
    const scope = this.#scopeOf(exchange);
    if (mayChange(asked.method)) scope.latest = reading;
    if (mayAsk(asked.method)) scope.askable.push(reading);
    return reading.take;
  }

  fromServer(message: RecordedMessage): void {
    const { envelope, exchange, row, at } = message;
    const reading = this.#ownerOf(message);
    const reply =
      reading && !wasTurnedAway(exchange) && this.#protocol.replyOf(envelope, exchange, reading.call.asked);
    if (!reply) return;
    const { call, take } = reading;
    const since = Math.max(reading.at, this.#lastInputAt.get(take) ?? 0);
    const isAside = !isResponse(envelope) && (call.isAnswered || isSessionNotice(envelope));
    const step: Step = { ...reply, row, turn: take.inputs.length, delay: Math.max(at - since, 0), isAside };
    call.steps.push(step);
    call.isAnswered ||= isResponse(envelope);
    reading.at = at;
    if (envelope.type === 'request') {
      step.question = ++take.questions;
      this.#askers.set(step, reading);
      this.#questions.set(exchange.request.connection + scopedKey(exchange, envelope.id), step);
    }

    const task = this.#protocol.taskIn(envelope, call.asked);
    take.state = task?.state ?? take.state;
    if (call !== take.opening || call.asked.role !== 'open') return;
    take.ids.context ??= task?.ids.context;
    if (take.ids.task === undefined && task?.ids.task !== undefined)
      this.#tasks.set(unpadded((take.ids.task = task.ids.task)), reading);
  }

  leaveOut(take: Take): void {
    if (this.#takes.delete(take)) this.leftOut++;
  }

  #begin(asked: Asked, { exchange, at }: RecordedMessage): Reading {
    const call: RecordedCall = { asked, turn: 0, steps: [], isAnswered: false };
    const take = asked.role === 'open' ? undefined : this.#tasks.get(unpadded(asked.ids.task ?? ''))?.take;
    if (!take) {
      call.asked = standalone(asked);
      const wasLeft = exchange.close?.by === 'client' && exchange.call?.answered === false;
      const wasInterrupted = wasLeft && !this.#protocol.staysOpen(asked);
      const ids = asked.role === 'open' ? { ...asked.ids } : {};
      const opened: Take = {
        opening: call,
        inputs: [],
        reads: [],
        questions: 0,
        ids,
        state: undefined,
        wasInterrupted,
      };
      this.#takes.add(opened);
      return { call, take: opened, at };
    }
    if (asked.role === 'read') take.reads.push(call);
    else if (!wasTurnedAway(exchange)) {
      take.wasInterrupted ||= take.state !== undefined && isActive(take.state);
      take.inputs.push({ key: asked, call });
      this.#lastInputAt.set(take, at);
    }
    call.turn = take.inputs.length;
    return { call, take, at };
  }

  /** On a socket or a session's own stream, only a token or a task's id ties a message to a call. Else its time does. */
  #ownerOf({ envelope, exchange, row }: RecordedMessage): Reading | undefined {
    const table = this.#tableOf(exchange);
    if (isResponse(envelope))
      return this.#calls.get(table.match(envelope, 'server', exchange, row)?.row ?? -1);
    const token = envelope.params.get('progressToken');
    if (token.exists)
      return this.#calls.get(table.withProgressToken('client', token, exchange).at(-1)?.row ?? -1);
    const own = this.#calls.get(exchange.call?.row ?? -1);
    if (own && !isSessionNotice(envelope) && !subscriptionOf(envelope).exists) return own;
    const scope = this.#scopeOf(exchange);
    const ofTask = this.#tasks.get(unpadded(this.#protocol.taskIn(envelope, undefined)?.ids.task ?? ''));
    if (ofTask) {
      if (envelope.type !== 'request') return ofTask;
      return scope.askable.findLast(({ take, call }) => take === ofTask.take && !call.isAnswered) ?? ofTask;
    }
    if (isSessionNotice(envelope)) return scope.latest;
    const subscription = subscriptionOf(envelope);
    if (subscription.exists) return this.#calls.get(table.find('client', subscription, exchange)?.row ?? -1);
    while (scope.askable.length > 0 && isOver(scope.askable.at(-1)!)) scope.askable.pop();
    // What a server asks for its own sake, such as the roots after the handshake, is no step of any call.
    if (envelope.type !== 'request') return scope.askable.at(-1) ?? scope.latest;
    if (envelope.method === 'roots/list') return undefined;
    this.#spreadQuestions(scope.askable.slice(-MAX_PARALLEL).filter((reading) => !isOver(reading)));
    return scope.askable.at(-1);
  }

  /**
   * Frees the latest call for a new question. Two open questions during two open calls are likelier one each, in the
   * order of the calls, than both the latest's.
   */
  #spreadQuestions(open: Reading[]): void {
    const free = open.findLastIndex(({ call }) => !this.#askers.has(call.steps.at(-1)!));
    if (free < 0) return;
    for (const [index, from] of open.slice(free + 1).entries()) {
      const [to, step] = [open[free + index]!, from.call.steps.pop()!];
      from.take.questions--;
      to.call.steps.push(Object.assign(step, { turn: to.take.inputs.length, question: ++to.take.questions }));
      this.#askers.set(step, to);
    }
  }

  #tableOf({ request }: Exchange): CallTable {
    return getOrAdd(this.#tables, request.connection, () => new CallTable());
  }

  #scopeOf(exchange: Exchange): Scope {
    const { connection, headers } = exchange.request;
    const key = `${connection} ${carrierOf(exchange)?.request.exchange ?? sessionIn(headers)}`;
    return getOrAdd(this.#scopes, key, (): Scope => ({ askable: [] }));
  }
}
