import type { RequestRecord, Transport } from '../../capture/records';
import type { Exchange } from '../../model/exchanges/exchange';
import type { Binding, Dialect, ForeignRequest, RecognisedCall } from './binding';
import { GRPC } from './grpc';
import { HTTP_JSON } from './http-json';
import { JSON_RPC } from './json-rpc';
import { WEBSOCKET } from './websocket';

/** A request belongs to the first binding that `carries` it. JSON-RPC carries any, so it comes last. */
export const BINDINGS = Object.values({
  grpc: GRPC,
  'http+json': HTTP_JSON,
  websocket: WEBSOCKET,
  'json-rpc': JSON_RPC,
} satisfies Record<Transport<'a2a'>, Binding>);

export const bindingOfRequest = (request: RequestRecord): Binding =>
  BINDINGS.find((binding) => binding.carries(request))!;

export const bindingOf = (exchange: Exchange): Binding =>
  bindingOfRequest((exchange.carrier ?? exchange).request);

export const bindingNamed = (cardName: string): Binding | undefined =>
  BINDINGS.find(({ cardNames }) => cardNames.includes(cardName.toLowerCase()));

/** The binding to assume for an address that no card describes. */
export const defaultBindingAt = (address: URL): Binding =>
  address.protocol.startsWith('ws') ? WEBSOCKET : JSON_RPC;

export function recogniseCall(request: ForeignRequest): (RecognisedCall & Dialect) | undefined {
  for (const binding of BINDINGS) {
    const call = binding.recognise(request);
    if (call) return { ...call, binding };
  }
  return undefined;
}
