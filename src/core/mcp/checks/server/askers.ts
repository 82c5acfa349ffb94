/** A server may show each user other tools, and a tap sees several users at once. */
import { headerValue, isCredentialHeader, sessionIn } from '../../../capture/headers';
import { carrierOf, type Call, type Exchange } from '../../../model/exchanges/exchange';
import { metaKey } from '../../revisions';

/** The channel, stream or session that an exchange is part of. Empty if it has none. */
export function sessionOf(exchange: Exchange): string {
  const carrier = carrierOf(exchange);
  return carrier ? `on ${carrier.request.exchange}` : (sessionIn(exchange.request.headers) ?? '');
}

/** The same for two calls only if nothing suggests that different users or clients made them. */
export function askerOf({ exchange, params }: Call): string {
  const { headers, isObserved, url } = exchange.request;
  const credentials = headers.filter(([name]) => isCredentialHeader(name)).map(([, value]) => value);
  // Our own sessions are one user's, so what changes between them is worth knowing.
  if (!isObserved) return JSON.stringify(credentials.sort());
  const client = params.get('_meta').get(metaKey('clientInfo')).get('name').string;
  return JSON.stringify([
    credentials.sort(),
    sessionOf(exchange),
    url,
    headerValue(headers, 'user-agent'),
    client,
  ]);
}
