import { isSuccess } from '../exchanges/exchange';
import type { RowClass, RowIndex } from './row-index';

/** A message's own method. What comes in place of an answer has its request's, which a mere receipt has not. */
export function methodOf(
  rows: RowIndex,
  { method, kind, from, framing, exchange }: RowClass,
): string | undefined {
  if (method !== undefined || from !== 'server' || !exchange || exchange.isCarrier) return method;
  const isInPlaceOfAnswer =
    kind === 'response' ? !isSuccess(exchange) : kind === 'invalid' && framing === 'body';
  return isInPlaceOfAnswer ? rows.classOf(exchange.firstRow).method : undefined;
}

/** What a request without a message is labelled with, such as GET. Its response goes with it. */
export const httpMethodOf = ({ kind, method, exchange }: RowClass): string | undefined =>
  method === undefined && !exchange?.call && (kind === 'request' || kind === 'response')
    ? exchange?.request.method
    : undefined;
