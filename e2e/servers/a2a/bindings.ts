export type HttpBinding = 'JSONRPC' | 'HTTP+JSON';
export type Binding = HttpBinding | 'WEBSOCKET';

export const HTTP_BINDINGS: HttpBinding[] = ['JSONRPC', 'HTTP+JSON'];

export const PATHS: Record<Binding, string> = { JSONRPC: '/rpc', 'HTTP+JSON': '/rest', WEBSOCKET: '/ws' };

const WEBSOCKET_DRAFT = 'https://a2a-protocol.org/bindings/experimental-websocket/v1';

/** Where a binding is served, and what a card calls it. */
export function interfaceOf(origin: string, binding: Binding): { url: string; protocolBinding: string } {
  const url = origin + PATHS[binding];
  return binding === 'WEBSOCKET'
    ? { url: url.replace('http', 'ws'), protocolBinding: WEBSOCKET_DRAFT }
    : { url, protocolBinding: binding };
}
