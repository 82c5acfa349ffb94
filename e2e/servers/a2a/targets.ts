import { startA2aAgent, type A2aAgent } from './agent';
import type { Binding, HttpBinding } from './bindings';
import { startA2aV03Agent } from './v03/agent';

/** One dialect on one binding, served by the official SDK of its version. */
interface Target {
  name: string;
  version: '1.0' | '0.3';
  transport: 'json-rpc' | 'http+json' | 'websocket' | 'grpc';
  start: (options?: { port?: number; tenant?: string }) => Promise<A2aAgent>;
}

const TRANSPORTS = { JSONRPC: 'json-rpc', 'HTTP+JSON': 'http+json', WEBSOCKET: 'websocket' } as const;

const current = (binding: Binding): Target => ({
  name: `1.0 over ${binding}`,
  version: '1.0',
  transport: TRANSPORTS[binding],
  start: (options) => startA2aAgent({ ...options, bindings: [binding] }),
});

const legacy = (binding: HttpBinding): Target => ({
  name: `0.3 over ${binding}`,
  version: '0.3',
  transport: TRANSPORTS[binding],
  start: (options) => startA2aV03Agent({ ...options, bindings: [binding] }),
});

export const TARGETS: Target[] = [
  current('JSONRPC'),
  current('HTTP+JSON'),
  current('WEBSOCKET'),
  legacy('JSONRPC'),
  legacy('HTTP+JSON'),
];

/** Their calls are in the server's `grpc.calls`, and their port needs the user's trust. */
export const GRPC_TARGETS: Target[] = (['1.0', '0.3'] as const).map((version) => ({
  name: `${version} over GRPC`,
  version,
  transport: 'grpc',
  start: (options) =>
    (version === '1.0' ? startA2aAgent : startA2aV03Agent)({ ...options, bindings: [], grpc: {} }),
}));
