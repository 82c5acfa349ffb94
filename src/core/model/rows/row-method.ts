import { isSuccess } from '../exchanges/exchange';
import type { RowClass, RowIndex } from './row-index';

/** A row's method. An HTTP error or an unreadable body takes its request's, but an empty 202 has none. */
export function methodOf(
  rows: RowIndex,
  { method, kind, from, framing, exchange }: RowClass,
): string | undefined {
  if (method !== undefined || from !== 'server' || !exchange || exchange.isCarrier) return method;
  const isInPlaceOfAnswer =
    kind === 'response' ? !isSuccess(exchange) : kind === 'invalid' && framing === 'body';
  return isInPlaceOfAnswer ? rows.classOf(exchange.firstRow).method : undefined;
}

/** The HTTP method, such as GET, for a request that holds no message and for its response. */
export const httpMethodOf = ({ kind, method, exchange }: RowClass): string | undefined =>
  method === undefined && !exchange?.call && (kind === 'request' || kind === 'response')
    ? exchange?.request.method
    : undefined;
