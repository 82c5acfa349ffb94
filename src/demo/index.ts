// First, because the SDKs build their schemas as they load.
import './sdk-environment';
import { createAgentRoutes } from './agent/routes';
import { closableLikeSocket, type Handler } from './connection';
import { createQuoteTools } from './mcp/server';
import { REAL_CLOCK, type Clock } from './clock';

interface DemoAddresses {
  /** The MCP endpoint's URL. */
  mcp: string;
  /** The agent's origin, which may be the MCP endpoint's too. */
  agent: string;
}

/** An MCP server and an A2A agent behind one function that stands in for `fetch`. */
export function createDemo(addresses: DemoAddresses, clock: Clock = REAL_CLOCK): Handler {
  const mcp = new URL(addresses.mcp);
  const agent = new URL(addresses.agent);
  const mcpRoutes = new Map([[mcp.pathname, createQuoteTools(clock)]]);
  const agentRoutes = createAgentRoutes(agent.origin, clock);

  /** If the two have different origins, each origin serves only its own. Any other host name reaches both. */
  function route({ origin, pathname }: URL): Handler | undefined {
    const separate = mcp.origin !== agent.origin;
    if (separate && origin === mcp.origin) return mcpRoutes.get(pathname);
    if (separate && origin === agent.origin) return agentRoutes.get(pathname);
    return mcpRoutes.get(pathname) ?? agentRoutes.get(pathname);
  }

  return closableLikeSocket(async (request) => {
    const handler = route(new URL(request.url));
    return handler ? handler(request) : new Response('Not found', { status: 404 });
  });
}
