import { AGENT_CARD_PATH, AgentCard } from '@a2a-js/sdk';
import type { Handler } from '../connection';
import type { Clock } from '../clock';
import { CARD_VERSION, describeAgent } from './card';
import { Negotiator } from './executor';
import { serveJsonRpc } from './json-rpc';
import { SteerableHandler } from './steerable-handler';

const ENDPOINT_PATH = '/a2a';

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
