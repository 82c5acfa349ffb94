/** What a source could not see, and what masking has hidden. */
import type { Exchange } from '../../model/exchange';

export const MISSING_EVENTS = 'The file may lack some of the messages.';
export const MISSING_HEADERS = 'The file does not hold the request’s headers.';

export const hasGaps = ({ vantage }: Exchange): boolean => vantage.blindSpots.includes('gaps');

/** As in a log of messages, or a saved response. */
export const lacksHeaders = (exchange: Exchange): boolean =>
  hasGaps(exchange) && exchange.request.headers.length === 0;

/** A stand-in is padded in a body and not in a header or an address. Without the padding, the two compare. */
export const unpadded = (text: string): string => text.replace(/(MASKED-\d+)\*+/g, '$1');
