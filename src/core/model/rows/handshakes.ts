import { countBefore } from '../../capture/count-before';
import type { Connection, PhaseChange, Restart } from '../connection';
import type { Exchange } from '../exchanges/exchange';
import { isFault } from './faults';
import type { RowClass, RowIndex } from './row-index';

/** What it takes to get a connection going: its probes, its greeting or card, and its first lists. */
export interface Handshake {
  connection: Connection;
  firstRow: number;
  restart: Restart | undefined;
  /** Wirelens was connecting, and so records how that ended. Of another client there is only the traffic. */
  isAttempt: boolean;
  /** The server has answered a greeting, or given its card. */
  isGreeted: boolean;
  isRefused: boolean;
  /** The steps that it has taken. Asking for a list a second time is not part of it. */
  steps: Set<string>;
  lastAt: number;
}

/** A request that comes after a longer pause is taken to be about something else. */
const MAX_PAUSE_MS = 3000;

const GREETINGS = /^(initialize|server\/discover|GET card)$/;
/** These may come before a greeting, and so begin a handshake too. */
const OPENINGS = /^(open mcp|GET sessionless)$/;
const FOLLOW_UPS =
  /^(notifications\/initialized|(tools|prompts|resources(\/templates)?)\/list|subscriptions\/listen|logging\/setLevel|GET stream|open a2a|ws\/Authenticate|GetExtendedAgentCard|agent\/getAuthenticatedExtendedCard)$/;

/** What a request does, in the words of the patterns above. */
function stepOf({ request, call }: Exchange, method = call?.method): string {
  if (method !== undefined) return method;
  if (request.channel) return request.channel === 'webhook' ? '' : `open ${request.protocol}`;
  if (request.method !== 'GET' || !request.protocol) return '';
  if (request.protocol === 'a2a') return 'GET card';
  return request.headers.some(([name]) => /^mcp-/i.test(name)) ? 'GET stream' : 'GET sessionless';
}

/** How one of Wirelens's own attempts ended, and before which row. */
const outcomeOf = ({ restart, connection, firstRow }: Handshake): PhaseChange | undefined =>
  restart ? restart.end : connection.outcomeAfter(firstRow);

export function hasFailed(handshake: Handshake): boolean {
  if (!handshake.isAttempt) return handshake.isRefused;
  const phase = outcomeOf(handshake)?.phase;
  return phase === 'failed' || phase === 'lost' || phase === 'closed';
}

export const isConnected = (handshake: Handshake): boolean =>
  handshake.isAttempt ? outcomeOf(handshake)?.phase === 'connected' : handshake.isGreeted;

const isUnderWay = (handshake: Handshake, row: number): boolean =>
  handshake.isAttempt && row < (outcomeOf(handshake)?.row ?? Infinity);

function isConnectingAt({ phases, record }: Connection, row: number): boolean {
  const phase = phases[countBefore(phases, (change) => change.row > row) - 1]?.phase ?? 'connecting';
  return !record.isObserved && (phase === 'connecting' || phase === 'reconnecting');
}

function restartAt({ restarts }: Connection, row: number): Restart | undefined {
  const restart = restarts[countBefore(restarts, (candidate) => candidate.row >= row)];
  return restart?.row === row ? restart : undefined;
}

/** Finds the rows of each handshake. It must be given the rows outside any operation, in order. */
export class Handshakes {
  readonly #rows: RowIndex;
  readonly #latest = new Map<Connection, Handshake>();
  readonly #byExchange = new Map<Exchange, Handshake>();

  constructor(rows: RowIndex) {
    this.#rows = rows;
  }

  /** A fault is never part of one, nor is what the server says unasked, such as its stderr. */
  of(row: number, rowClass: RowClass): Handshake | undefined {
    const { connection, exchange, from, framing, kind } = rowClass;
    if (connection.serves !== undefined || framing === 'stderr') return undefined;
    let handshake: Handshake | undefined;
    if (from === 'client' && kind !== 'response') handshake = this.#ofRequest(row, rowClass, exchange!);
    else if (!exchange) handshake = this.#attemptAt(row, connection);
    else if (kind === 'close') handshake = this.#ofClose(row, rowClass, exchange);
    else handshake = this.#ofAnswer(row, rowClass, exchange);
    if (!handshake) return undefined;
    if (isFault(rowClass)) {
      handshake.isRefused ||= !handshake.isGreeted;
      return undefined;
    }
    handshake.lastAt = this.#rows.at(row);
    return handshake;
  }

  /** The handshake in which a request was sent, or a process was started. */
  ofExchange(exchange: Exchange): Handshake | undefined {
    return this.#byExchange.get(exchange);
  }

  #begin(row: number, connection: Connection, isAttempt: boolean, restart?: Restart): Handshake {
    const state = { isGreeted: false, isRefused: false, steps: new Set<string>(), lastAt: 0 };
    const handshake = { connection, firstRow: row, restart, isAttempt, ...state };
    this.#latest.set(connection, handshake);
    return handshake;
  }

  /** The attempt of Wirelens's own that is under way at a row, or begins with it. */
  #attemptAt(row: number, connection: Connection): Handshake | undefined {
    const restart = restartAt(connection, row);
    if (restart) return this.#begin(row, connection, true, restart);
    const latest = this.#latest.get(connection);
    if (latest && isUnderWay(latest, row)) return latest;
    return isConnectingAt(connection, row) ? this.#begin(row, connection, true) : undefined;
  }

  #ofRequest(row: number, { connection, method }: RowClass, exchange: Exchange): Handshake | undefined {
    const step = stepOf(exchange, method);
    const handshake = this.#attemptAt(row, connection) ?? this.#ofStep(row, connection, exchange, step);
    if (!handshake) return undefined;
    handshake.steps.add(step);
    this.#byExchange.set(exchange, handshake);
    return handshake;
  }

  #ofStep(row: number, connection: Connection, exchange: Exchange, step: string): Handshake | undefined {
    const latest = this.#latest.get(connection);
    const isRecent = latest && !hasFailed(latest) && this.#rows.at(row) - latest.lastAt <= MAX_PAUSE_MS;
    const isNew = isRecent && !latest.steps.has(step);
    if (GREETINGS.test(step))
      return isRecent && !latest.isGreeted ? latest : this.#begin(row, connection, false);
    if (OPENINGS.test(step)) {
      if (isNew && !exchange.request.channel) return latest;
      // Our own stream is opened again whenever it ends.
      return exchange.request.isObserved ? this.#begin(row, connection, false) : undefined;
    }
    const isNextPage = isRecent && exchange.call?.params.get('cursor').exists;
    return FOLLOW_UPS.test(step) && (isNew || isNextPage) ? latest : undefined;
  }

  /** A channel or a listening stream outlives its handshake. One that a restart closes belongs to that restart. */
  #ofClose(row: number, rowClass: RowClass, exchange: Exchange): Handshake | undefined {
    const attempt = this.#attemptAt(row, rowClass.connection);
    const opener = this.#answered(exchange);
    return attempt ?? (opener && (rowClass.isBookkeeping || !isConnected(opener)) ? opener : undefined);
  }

  #ofAnswer(row: number, rowClass: RowClass, exchange: Exchange): Handshake | undefined {
    const { kind, method, isBookkeeping } = rowClass;
    if (kind === 'notification' || kind === 'event') {
      const isOpening = isBookkeeping || method === 'endpoint' || method?.endsWith('/acknowledged');
      const latest = isOpening ? this.#latest.get(rowClass.connection) : undefined;
      const isRecent = latest && this.#rows.at(row) - latest.lastAt <= MAX_PAUSE_MS;
      return isRecent && (exchange.isCarrier || this.#byExchange.has(exchange)) ? latest : undefined;
    }
    if (kind === 'comment' || kind === 'request') return undefined;
    const call = this.#rows.calls.get(row);
    // On a channel, only its opening is an answer without a call.
    if (!call && exchange.isCarrier && rowClass.framing && rowClass.framing !== 'body') return undefined;
    const asked = call?.exchange ?? exchange;
    const handshake = this.#answered(asked);
    if (!handshake || method === 'subscriptions/listen') return undefined;
    if (GREETINGS.test(stepOf(asked)) && !handshake.isGreeted) {
      handshake.isRefused = asked.response?.status === 401;
      handshake.isGreeted = !rowClass.isError && (call ?? asked.document) !== undefined;
    }
    return handshake;
  }

  /** An answer that comes after the next handshake has begun is listed on its own. */
  #answered(exchange: Exchange): Handshake | undefined {
    const handshake = this.#byExchange.get(exchange);
    return handshake && this.#latest.get(handshake.connection) === handshake ? handshake : undefined;
  }
}
