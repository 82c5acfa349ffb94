/** What the order and the times of messages prove, and what they do not. */
import { isOnChannel, isSuccess, type Exchange } from '../exchanges/exchange';

/** Two messages on different streams that are seen within this time of each other may have crossed in transit. */
export const RACE_MS = 500;

/** The time by which the server had a request. Undefined if it refused it, or has not responded yet. */
export function deliveredAt(exchange: Exchange): number | undefined {
  if (isOnChannel(exchange)) return exchange.request.at;
  return isSuccess(exchange) ? exchange.response!.at : undefined;
}
