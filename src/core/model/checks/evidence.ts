/**
 * What a rule may need the source of the traffic to have seen. A browser hides some things, and a file may lack them.
 * A rule lists its needs, and the `Reporter` turns a finding whose needs are not met into "not observable".
 */
import type { BlindSpot } from '../../capture/records';
import { isOnChannel, type Exchange } from '../exchanges/exchange';

export interface Need {
  isMet(exchange: Exchange): boolean;
  /** Shown beside "not observable" where the need is not met. */
  reason: string;
}

const sees = ({ vantage }: Exchange, spot: BlindSpot): boolean => !vantage.blindSpots.includes(spot);

const hasNoGaps = (exchange: Exchange): boolean => sees(exchange, 'gaps');

/** A message on a WebSocket has no headers of its own: those of the handshake apply. */
const headOf = (exchange: Exchange): Exchange => (isOnChannel(exchange) ? exchange.carrier! : exchange);

export const ALL_MESSAGES: Need = { isMet: hasNoGaps, reason: 'The source may lack some messages.' };

export const TIMES: Need = { isMet: hasNoGaps, reason: 'The source may lack some events, or their times.' };

/** For a finding that one header is absent, where tools often drop it: a credential, a cookie or a Content-Type. */
export const ALL_HEADERS: Need = {
  isMet: hasNoGaps,
  reason: 'The file may have been saved without some headers, such as Authorization and Cookie.',
};

/** A log of messages, a saved response and some tools' HAR files have none at all. */
export const REQUEST_HEADERS: Need = {
  isMet: (exchange) => hasNoGaps(exchange) || headOf(exchange).request.headers.length > 0,
  reason: 'The file does not hold the request’s headers.',
};

/** Some tools keep only a response's Content-Type. */
export const RESPONSE_HEADERS: Need = {
  isMet: (exchange) => hasNoGaps(exchange) || (exchange.response?.headers.length ?? 0) > 1,
  reason: 'The file does not hold the response’s headers.',
};

export const UNEXPOSED_HEADERS: Need = {
  isMet: (exchange) => sees(exchange, 'unexposed-headers'),
  reason: 'A page sees only the response headers that CORS exposes.',
};

/** Our own fetches send no cookies, but a WebSocket handshake and another page's requests may. */
export const COOKIES: Need = {
  isMet(exchange) {
    const { channel, isObserved } = headOf(exchange).request;
    return sees(exchange, 'browser-headers') || !(channel || isObserved);
  },
  reason: 'A page cannot see the cookies that the browser adds.',
};

/** In a saved response, the request is only a placeholder. */
export const REQUESTS: Need = {
  isMet: (exchange) => sees(exchange, 'requests'),
  reason: 'The file holds only responses.',
};
