import { mediaType } from '../../../capture/headers';
import type { CaptureRecord } from '../../../capture/records';
import { type Exchange, awaitsCarrier, isOpen } from '../../exchanges/exchange';
import { REACH } from '../../interventions/intervention';
import type { Operation } from '../../operations/operation';
import { isFinal, isWaiting, isActive } from '../../operations/states';
import { duration, oneLine } from '../../phrases';
import type { RowClass } from '../../rows/row-index';
import { TIMES } from '../evidence';
import { requestPlace, type Rule } from '../rule';
import type { TimingContext } from './terms';

export const STALL_MS = 30_000;

export const CALL_STALLED: Rule = {
  id: 'call-stalled',
  level: 'note',
  side: 'server',
  scope: 'Any',
  summary: 'A call or task that waits on the server gets a message at least every 30 s.',
  fix: 'Report progress or status while the work goes on, since clients and proxies give up on a silent request.',
  spec: 'https://modelcontextprotocol.io/specification/2026-07-28/basic/patterns/progress#progress-flow',
  survives: REACH.timing,
};

type Stall = Silence & { wait: Wait };

/** Finds long silences on one connection. Only a record of that connection shows that time passed on it. */
export class Stalls {
  readonly #context: TimingContext;
  readonly #waits = new Map<Operation, Wait>();
  /** The server's questions that name no call. While one is open, any call may be waiting for the user. */
  readonly #looseQuestions = new Set<Operation>();
  /** Silence before this time does not count. */
  #floor = 0;
  #nextCheckAt = 0;

  constructor(context: TimingContext) {
    this.#context = context;
  }

  /** Call this before a record is read, while the model is still as it was during the silence. */
  before(record: CaptureRecord, exchange: Exchange | undefined): void {
    const { type, at } = record;
    // A resumed connection begins with a route record, and nothing was being recorded until then.
    if (type === 'route') this.#floor = at;
    if (type === 'status' || type === 'finding') return;
    if (at >= this.#nextCheckAt) {
      for (const stall of this.#overdue(at)) this.#report(stall, record, exchange);
      this.#nextCheckAt = this.nextDue(at);
    }
    const operation = type === 'chunk' && exchange?.operation;
    const wait = operation && this.#waits.get(operation);
    if (wait) wait.lastByteAt = at;
  }

  row({ operation, exchange, from, kind, state }: RowClass): void {
    if (operation?.state === 'completed') return void this.#waits.delete(operation);
    if (!operation || !exchange || kind !== 'request') return;
    if (from === 'server') {
      if (state && isWaiting(state) && !this.#waits.has(operation)) this.#looseQuestions.add(operation);
      return;
    }
    const { roleOf } = this.#context;
    const ownRole = roleOf(exchange, operation.method);
    if (!exchange.call || ownRole === 'subscription' || ownRole === 'blocking') return;
    const wait = this.#waits.get(operation) ?? new Wait(operation);
    this.#waits.set(operation, wait);
    wait.add(exchange, roleOf(exchange, exchange.call.method) === 'blocking');
  }

  /** The operations that have stalled by now, but have no finding yet because no record has come since. */
  stalledAt(now: number): Operation[] {
    return this.#overdue(now).map(({ wait }) => wait.operation);
  }

  /** The earliest time at which another operation can stall. */
  nextDue(now: number): number {
    return this.#silences(now).reduce((earliest, { since }) => Math.min(earliest, since), now) + STALL_MS;
  }

  #overdue(now: number): Stall[] {
    return this.#silences(now).filter(({ since }) => now >= since + STALL_MS);
  }

  #silences(now: number): Stall[] {
    let floor = this.#floor;
    for (const { state, trail } of this.#looseQuestions)
      floor = Math.max(floor, isWaiting(state) ? now : trail.at(-1)!.at);
    return [...this.#waits.values()].flatMap((wait) => {
      const { operation, silence } = wait;
      if (isFinal(operation.state)) this.#waits.delete(operation);
      if (!silence || silence.since === wait.reportedSince) return [];
      if (this.#context.isDisturbed(silence.exchange)) return [];
      return { wait, exchange: silence.exchange, since: Math.max(silence.since, floor) };
    });
  }

  #report({ wait, exchange, since }: Stall, record: CaptureRecord, recorded: Exchange | undefined): void {
    const { report, termsOf } = this.#context;
    const { operation } = wait;
    // Even a source without the times of events knows how long a plain response took, so wait for the headers.
    const awaitsHeaders = !exchange.response && !exchange.carrier && operation.lastHeardAt === undefined;
    if (awaitsHeaders && recorded !== exchange && !TIMES.isMet(exchange)) return;
    const isPlainResponse =
      awaitsHeaders && record.type === 'response' && mediaType(record.headers) !== 'text/event-stream';
    wait.reportedSince = wait.silence!.since;
    const message = `${oneLine(operation.method, 60)} heard nothing from the server for ${duration(record.at - since)}.`;
    report(CALL_STALLED, message, requestPlace(exchange, 'server'), {
      spec: termsOf(exchange)?.updates,
      needs: [!isPlainResponse && TIMES],
    });
  }
}

interface Request {
  exchange: Exchange;
  isBlocking: boolean;
}

interface Silence {
  /** The oldest request that still awaits an answer. */
  exchange: Exchange;
  since: number;
}

/** One operation's open requests. A task with none, between two polls, is not waiting on the server. */
class Wait {
  #requests: Request[] = [];
  #wasPolled = false;
  /** Part of a large message also ends a silence. */
  lastByteAt = 0;
  /** The start of the latest silence that was reported. */
  reportedSince: number | undefined;

  constructor(readonly operation: Operation) {}

  add(exchange: Exchange, isBlocking: boolean): void {
    // A new round or a restart takes the place of what went before.
    if (exchange.call?.method === this.operation.method) this.#requests = [];
    else if (!isBlocking) this.#wasPolled = true;
    this.#requests = [...this.#open, { exchange, isBlocking }];
  }

  /** Undefined while the operation is not waiting on the server. */
  get silence(): Silence | undefined {
    const { state, trail, lastHeardAt = 0, interference } = this.operation;
    // The server may not have the request, or may have answered long ago.
    if (interference?.alteration || interference?.open.size) return undefined;
    const owed = this.#open.find(({ exchange: { request, call }, isBlocking }) => {
      // Wirelens itself always polls beside a blocking request, so only another client's can stall.
      if (isBlocking) return isActive(state) && request.isObserved && !this.#wasPolled;
      // An answer leaves a task waiting for input until the server says otherwise.
      return isActive(state) || (isWaiting(state) && !call!.answered && request.at > lastHeardAt);
    });
    if (!owed) return undefined;
    const { exchange } = owed;
    return {
      exchange,
      since: Math.max(
        exchange.request.at,
        trail.at(-1)!.at,
        lastHeardAt,
        this.lastByteAt,
        interference?.latest.at ?? 0,
      ),
    };
  }

  get #open(): Request[] {
    return this.#requests.filter(
      ({ exchange }) =>
        (isOpen(exchange) || awaitsCarrier(exchange)) &&
        (!exchange.call!.answered || this.operation.stream === exchange),
    );
  }
}
