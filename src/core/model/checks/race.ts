/** What the order and the times of messages prove, and what they do not. */
import { isOnChannel, isSuccess, type Exchange } from '../exchanges/exchange';

/** Messages on different paths that are seen no further apart than this may have crossed each other. */
export const RACE_MS = 500;

/** Such a source may lack messages, and the times of a stream's events. */
export const hasGaps = ({ vantage }: Exchange): boolean => vantage.blindSpots.includes('gaps');

/** As in a log of messages, a saved response, or some tools' HAR. */
export const lacksHeaders = (exchange: Exchange): boolean =>
  hasGaps(exchange) && exchange.request.headers.length === 0;

/** When the server had a request, as far as can be told. Absent if it refused it, or has yet to say. */
export function deliveredAt(exchange: Exchange): number | undefined {
  if (isOnChannel(exchange)) return exchange.request.at;
  return isSuccess(exchange) ? exchange.response!.at : undefined;
}
