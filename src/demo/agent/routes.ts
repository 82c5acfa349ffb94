import { AGENT_CARD_PATH, AgentCard } from '@a2a-js/sdk';
import type { Handler } from '../connection';
import { serveJsonRpc } from './json-rpc';
import { SteerableHandler, type SteerableExecutor } from './steerable-handler';

const ENDPOINT_PATH = '/a2a';
const CARD_VERSION = '1.0.0';

export interface Agent {
  /** What its card says of it alone, in wire form. */
  about: { name: string; description: string; skills: object[] };
  executor: SteerableExecutor;
  /** Middleware for its endpoint. */
  around?: (handler: Handler) => Handler;
}

/** An agent's handlers, by path. */
export function createAgentRoutes(address: string, { about, executor, around }: Agent): Map<string, Handler> {
  const { origin, pathname } = new URL(address);
  const base = pathname.replace(/\/$/, '');
  const { skills, ...named } = about;
  const card = {
    ...named,
    version: CARD_VERSION,
    supportedInterfaces: [
      { url: origin + base + ENDPOINT_PATH, protocolBinding: 'JSONRPC', protocolVersion: '1.0' },
    ],
    capabilities: { streaming: true },
    defaultInputModes: ['text/plain'],
    defaultOutputModes: ['text/markdown'],
    skills,
  };
  const endpoint = serveJsonRpc(new SteerableHandler(AgentCard.fromJSON(card), executor));
  return new Map([
    [`${base}/${AGENT_CARD_PATH}`, allowOnly('GET', serveCard(card))],
    [base + ENDPOINT_PATH, allowOnly('POST', around?.(endpoint) ?? endpoint)],
  ]);
}

function serveCard(card: object): Handler {
  const headers = { 'Cache-Control': 'max-age=300', ETag: `"${CARD_VERSION}"` };
  return async (request) =>
    request.headers.get('If-None-Match') === headers.ETag
      ? new Response(null, { status: 304, headers })
      : Response.json(card, { headers });
}

function allowOnly(method: string, handler: Handler): Handler {
  return async (request) =>
    request.method === method
      ? handler(request)
      : new Response(null, { status: 405, headers: { Allow: method } });
}
