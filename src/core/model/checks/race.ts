/** What the order and the times of messages prove, and what they do not. */
import { isOnChannel, isSuccess, type Exchange } from '../exchanges/exchange';

/** Two messages on different streams that are seen within this time of each other may have crossed in transit. */
export const RACE_MS = 500;

/** Such a source may lack messages, and the times of a stream's events. */
export const hasGaps = ({ vantage }: Exchange): boolean => vantage.blindSpots.includes('gaps');

/** As in a log of messages, a saved response, or some tools' HAR. */
export const lacksHeaders = (exchange: Exchange): boolean =>
  hasGaps(exchange) && exchange.request.headers.length === 0;

/** The time by which the server had a request. Undefined if it refused it, or has not responded yet. */
export function deliveredAt(exchange: Exchange): number | undefined {
  if (isOnChannel(exchange)) return exchange.request.at;
  return isSuccess(exchange) ? exchange.response!.at : undefined;
}
