// First, because the SDKs build their schemas as they load.
import './sdk-environment';
import { pricingAgent } from './agent/pricing-agent';
import { createAgentRoutes } from './agent/routes';
import { closableLikeSocket, type Handler } from './connection';
import { createQuoteTools } from './mcp/server';
import { REAL_CLOCK, type Clock } from './clock';
import type { Upstreams } from './quoting/quote';
import { quotingAgent } from './quoting/quoting-agent';

/** They may share an origin. */
interface DemoAddresses {
  /** The MCP endpoint. */
  mcp: string;
  /** The pricing agent, whose card lies beneath it. */
  agent: string;
  quoting: string;
}

interface DemoOptions {
  clock?: Clock;
  /** How the quoting agent reaches the other two. By default it calls them with nothing in between. */
  upstreams?: Partial<Upstreams>;
}

/** An MCP server, an A2A agent, and a second agent that calls both, behind one function that stands in for `fetch`. */
export function createDemo(addresses: DemoAddresses, options: DemoOptions = {}): Handler {
  const { clock = REAL_CLOCK, upstreams = {} } = options;
  const direct: typeof fetch = (input, init) => demo(new Request(input, init));
  const { tools = { url: addresses.mcp, fetch: direct }, pricing = { url: addresses.agent, fetch: direct } } =
    upstreams;
  const servers = [
    { url: addresses.mcp, routes: new Map([[new URL(addresses.mcp).pathname, createQuoteTools(clock)]]) },
    { url: addresses.agent, routes: createAgentRoutes(addresses.agent, pricingAgent(clock)) },
    {
      url: addresses.quoting,
      routes: createAgentRoutes(addresses.quoting, quotingAgent({ tools, pricing })),
    },
  ];

  /** Each origin serves only its own. Any other host name reaches them all. */
  function route({ origin, pathname }: URL): Handler | undefined {
    const own = servers.filter(({ url }) => new URL(url).origin === origin);
    return (own.length > 0 ? own : servers).map(({ routes }) => routes.get(pathname)).find(Boolean);
  }

  const demo: Handler = closableLikeSocket(async (request) => {
    const handler = route(new URL(request.url));
    return handler ? handler(request) : new Response('Not found', { status: 404 });
  });
  return demo;
}
