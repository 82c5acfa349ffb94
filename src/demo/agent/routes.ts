import { AGENT_CARD_PATH, AgentCard } from '@a2a-js/sdk';
import type { Handler } from '../connection';
import type { Clock } from '../clock';
import { Negotiator } from './executor';
import { serveJsonRpc } from './json-rpc';
import { SteerableHandler } from './steerable-handler';

const ENDPOINT_PATH = '/a2a';
const CARD_VERSION = '1.0.0';

/** The agent card in wire form. */
function describeAgent(endpoint: string): object {
  return {
    name: 'pricing-agent',
    description: 'Negotiates with made-up suppliers. It follows a script, and can be steered while it works.',
    version: CARD_VERSION,
    supportedInterfaces: [{ url: endpoint, protocolBinding: 'JSONRPC', protocolVersion: '1.0' }],
    capabilities: { streaming: true },
    defaultInputModes: ['text/plain'],
    defaultOutputModes: ['text/markdown'],
    skills: [
      {
        id: 'negotiate',
        name: 'Negotiate a price',
        description: 'Steer it by delivery, price or quantity',
        tags: ['purchasing', 'pricing'],
        examples: ['Negotiate 480 × VLV-220', 'Find the cheapest 1000 × GSK-075'],
      },
      {
        id: 'rush-order',
        name: 'Rush an order',
        description: 'Puts the delivery date first',
        tags: ['purchasing', 'delivery'],
        examples: ['Get 40 × PMP-310 as fast as possible'],
      },
    ],
  };
}

/** The agent's handlers, by path. */
export function createAgentRoutes(origin: string, clock: Clock): Map<string, Handler> {
  const card = describeAgent(origin + ENDPOINT_PATH);
  const agent = new SteerableHandler(AgentCard.fromJSON(card), new Negotiator(clock));
  return new Map([
    [`/${AGENT_CARD_PATH}`, allowOnly('GET', serveCard(card))],
    [ENDPOINT_PATH, allowOnly('POST', serveJsonRpc(agent))],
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
