/** Says why an exchange failed, from the exchange alone. A failed connection and a failed call both ask here. */
import type { Exchange } from '../exchanges/exchange';
import type { Explanation } from './explanation';
import { explainGateway } from './gateways';
import { explainCompression, explainNetworkError } from './network-errors';
import { explainRedirect } from './redirects';
import { explainStatus } from './statuses';

/** Returns undefined if nothing is known beyond the status and the body. `pageOrigin` is given if a page sent it. */
export function causeOf(exchange: Exchange, pageOrigin?: string): Explanation | undefined {
  if (exchange.request.channel === 'stdio' || !URL.canParse(exchange.request.url)) return undefined;
  if (exchange.interference?.alteration) return undefined;
  if (!exchange.response) return explainNetworkError(exchange);
  return (
    explainGateway(exchange) ??
    explainRedirect(exchange) ??
    explainStatus(exchange, pageOrigin) ??
    explainCompression(exchange)
  );
}

/** Adds the cause, if one is known, on a line of its own. Another client's request gets no advice on how to send it. */
export function withCause(failure: string, exchange: Exchange): string {
  const { title, cause, action, fix } = causeOf(exchange) ?? {};
  if (!title) return failure;
  const advice = exchange.request.isObserved ? [] : [action, fix];
  return `${failure}\n${[`${title}.`, cause, ...advice].filter(Boolean).join(' ')}`;
}
