import { headerValue } from '../../capture/headers';
import type { Exchange } from '../../model/exchanges/exchange';

export const challengeOf = ({ response }: Exchange): string | undefined =>
  headerValue(response?.headers, 'www-authenticate');

/** The body is searched too, since CORS may hide the header from a page. */
export const lacksScope = (exchange: Exchange): boolean =>
  exchange.response?.status === 403 &&
  `${challengeOf(exchange)} ${exchange.bodyStart}`.includes('insufficient_scope');

export const wantsSignIn = (exchange: Exchange): boolean =>
  exchange.response?.status === 401 || lacksScope(exchange);
