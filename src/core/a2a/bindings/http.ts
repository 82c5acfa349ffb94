/** What the bindings over HTTP have in common. */
import { mergeHeaders } from '../../capture/headers';
import type { Header } from '../../capture/records';
import { ALL_MESSAGES } from '../../model/checks/evidence';
import type { Exchange } from '../../model/exchanges/exchange';
import { isStreaming } from '../methods';
import type { OutgoingCall } from './binding';

export const JSON_TYPE = 'application/json';

export function httpHeaders(
  { method, version, extensions, headers = [] }: OutgoingCall,
  hasBody: boolean,
): Header[] {
  const own: Header[] = hasBody ? [['Content-Type', JSON_TYPE]] : [];
  own.push(['Accept', isStreaming(method) ? `text/event-stream, ${JSON_TYPE}` : JSON_TYPE]);
  // No version header means 0.3, and such a server's CORS list may not allow one.
  if (version === '1.0') own.push(['A2A-Version', version]);
  if (extensions) own.push([version === '1.0' ? 'A2A-Extensions' : 'X-A2A-Extensions', extensions]);
  return mergeHeaders(headers, own);
}

/** False for a body that was cut short, or that a HAR file may have left out: that is not what the server sent. */
export const isBodyIntact = (exchange: Exchange, isEmpty: boolean): boolean =>
  (exchange.close?.by ?? 'server') === 'server' && (!isEmpty || ALL_MESSAGES.isMet(exchange));
