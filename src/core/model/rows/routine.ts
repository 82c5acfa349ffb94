import { isHttpError } from '../exchanges/exchange';
import type { RowClass } from './row-index';

export type RoutineNoun = 'heartbeat' | 'poll' | 'chunk' | 'update' | 'log line';

/** How a routine row takes part in a run. */
export interface Routine {
  /** Rows of one run have the same. A heartbeat has none, and joins any. */
  family: string | undefined;
  /** Absent for what only goes with a row that counts, as the answer to a poll does. */
  noun: RoutineNoun | undefined;
}

const ASKED_OFTEN = new Map<string | undefined, Routine>([
  ['ping', { family: undefined, noun: 'heartbeat' }],
  ['tasks/get', { family: 'poll', noun: 'poll' }],
  ['GetTask', { family: 'poll', noun: 'poll' }],
]);

/** Work sends these by turns. */
const STREAMED = new Map<string | undefined, RoutineNoun>([
  ['artifactUpdate', 'chunk'],
  ['statusUpdate', 'update'],
  ['notifications/progress', 'update'],
  ['notifications/message', 'log line'],
]);

const HEARTBEAT_EVENTS = /^(message|ping|heartbeat|keep-?alive)?$/i;

/** Nothing for a row that must never be folded away. */
export function routineOf({ kind, from, method, framing, exchange, isError }: RowClass): Routine | undefined {
  if (isError || !exchange || isHttpError(exchange)) return undefined;
  if (framing === 'stderr') return { family: 'stderr', noun: 'log line' };
  if (kind === 'comment') return { family: undefined, noun: 'heartbeat' };
  const asked = ASKED_OFTEN.get(kind === 'event' ? exchange.call?.method : (method ?? exchange.call?.method));
  if (asked) return kind === 'request' ? asked : { ...asked, noun: undefined };
  if (from !== 'server' || (kind !== 'event' && kind !== 'notification')) return undefined;
  // An agent's message is an event of the same name as SSE's default.
  if (
    kind === 'event' &&
    HEARTBEAT_EVENTS.test(method ?? '') &&
    !(method === 'message' && exchange.request.protocol === 'a2a')
  )
    return { family: undefined, noun: 'heartbeat' };
  return {
    family: STREAMED.has(method) ? 'stream' : `only ${method}`,
    noun: STREAMED.get(method) ?? 'update',
  };
}
