import {
  awaitsCarrier,
  isOnChannel,
  isOpen,
  isStream,
  redirectTarget,
  type Call,
  type Exchange,
} from '../exchanges/exchange';
import type { Model } from '../model';
import { isUnfinished } from '../operations/states';
import type { Payloads } from './payloads';
import type { RowIndex } from './row-index';

/** For a request's row, that of its first answer. For a response or an event, that of its request. */
export function partnerOf(rows: RowIndex, row: number): number | undefined {
  const { exchange, operation, kind, from, intervention } = rows.classOf(row);
  if (intervention) return intervention.partner?.row;
  const call = rows.calls.get(row);
  if (call && call.row !== row) return call.row;
  if (call?.replyRow !== undefined) return call.replyRow;
  if (!exchange || (call && from === 'server')) return undefined;
  if (row === exchange.firstRow) {
    // No message answered it: a refusal, a redirect or the end of the connection stands in.
    const hasEnded = call ? exchange.close && !awaitsCarrier(exchange) : exchange.lastRow !== row;
    return hasEnded ? exchange.lastRow : undefined;
  }
  if (from === 'client') return undefined;
  if (!exchange.isCarrier || kind === 'close') return exchange.call?.row ?? exchange.firstRow;
  return operation?.firstRow === row ? undefined : operation?.firstRow;
}

/** Like `partnerOf`, but reads an event's id: on a socket, only that tells which of a task's requests it answers. */
export async function exactPartnerOf(payloads: Payloads, row: number): Promise<number | undefined> {
  const { rows } = payloads.model;
  const { exchange, connection, kind } = rows.classOf(row);
  if (exchange?.isCarrier && kind === 'event' && !rows.calls.has(row)) {
    const envelope = (await payloads.read(row))?.envelope;
    const call = envelope && 'id' in envelope && connection.calls.find('client', envelope.id, exchange);
    if (call && call.row < row) return call.row;
  }
  return partnerOf(rows, row);
}

function canBeAnswered(rows: RowIndex, { row, exchange }: Call): boolean {
  const { connection, from, operation } = rows.classOf(row);
  if (connection.phase === 'closed') return false;
  if (from === 'server') return operation ? isUnfinished(operation.state) : isOpen(exchange);
  // A cancelled request gets no answer, unless it is a task's.
  if (operation?.state === 'canceled' && operation.taskId === undefined) return false;
  if (isOpen(exchange) || awaitsCarrier(exchange)) return true;
  // A stream that broke may be resumed.
  const isResumed = exchange.close?.isContinued && exchange.eventCount > 0 && !redirectTarget(exchange);
  return !!isResumed && !!operation && isUnfinished(operation.state);
}

/** The requests, of either side, that have no answer and may yet get one. */
export function pendingRows({ rows, exchanges }: Model): number[] {
  const pending = exchanges.open
    .filter((exchange) => !exchange.response && !isOnChannel(exchange) && !rows.calls.has(exchange.firstRow))
    .map(({ firstRow }) => firstRow)
    .filter((row) => rows.classOf(row).kind === 'request');
  for (const call of rows.unanswered) if (canBeAnswered(rows, call)) pending.push(call.row);
  return pending;
}

/** A stream that stays open for the server's own messages, so that no call is waiting on it. */
function isListening(exchange: Exchange): boolean {
  const { call, operation, isCarrier, response } = exchange;
  if (call) return call.method === 'subscriptions/listen' && !operation;
  return response !== undefined && (isCarrier || (isStream(exchange) && !operation));
}

/** The client's requests whose answers have not ended, on whatever transport. */
export function openRequests({ rows, exchanges, operations }: Model): Exchange[] {
  const open = new Set(exchanges.open);
  for (const call of rows.unanswered)
    if (call.exchange.carrier && call === call.exchange.call && canBeAnswered(rows, call))
      open.add(call.exchange);
  // On a socket, a task's stream goes on after its first answer.
  for (const { stream } of operations.values())
    if (stream?.carrier && isOpen(stream)) open.add(exchanges.get(stream.request.exchange)!);
  return [...open].filter((exchange) => !isListening(exchange));
}

/** A row's own exchange, or for an answer on a shared stream, that of the request which it answers. */
export function exchangeBehind({ rows, exchanges }: Model, row: number): Exchange | undefined {
  const { exchange } = rows.classOf(row);
  const asked = exchange?.isCarrier && [...exchanges.values()].find(({ replyRow }) => replyRow === row);
  return asked || exchange;
}
