import { headerValue } from '../../capture/headers';
import type { Exchange } from '../../model/exchanges/exchange';

export const challengeOf = ({ response }: Exchange): string | undefined =>
  headerValue(response?.headers, 'www-authenticate');

/** A page may not be shown the header, and servers say it in the body too. */
export const lacksScope = (exchange: Exchange): boolean =>
  exchange.response?.status === 403 &&
  `${challengeOf(exchange)} ${exchange.bodyStart}`.includes('insufficient_scope');

export const wantsSignIn = (exchange: Exchange): boolean =>
  exchange.response?.status === 401 || lacksScope(exchange);
