import { createMcpHandler, McpServer } from '@modelcontextprotocol/server';
import type { Handler } from '../connection';
import type { Clock } from '../clock';
import { registerDocuments } from './documents';
import { registerHoldTools } from './hold-tools';
import { Holds } from './holds';
import { registerFaultyTool, registerLookupTools } from './lookup-tools';
import { registerPriceApp } from './price-app';

/** The MCP endpoint. The SDK builds a server for each request, so only the holds last from one to the next. */
export function createQuoteTools(clock: Clock): Handler {
  const holds = new Holds(clock);

  function buildServer(): McpServer {
    const fixedList = { listChanged: false };
    const mcp = new McpServer(
      { name: 'quote-tools', version: '1.0.0' },
      {
        instructions:
          'Prices, availability and stock holds for a made-up distributor. Start with price_tiers.',
        capabilities: { tools: fixedList, resources: fixedList, prompts: fixedList },
      },
    );
    registerLookupTools(mcp, clock);
    registerHoldTools(mcp, holds);
    registerFaultyTool(mcp, clock);
    registerDocuments(mcp, holds);
    registerPriceApp(mcp);
    return mcp;
  }

  // The SDK would serve older revisions without a session, where neither cancel nor approval works.
  const handler = createMcpHandler(buildServer, { legacy: 'reject' });
  return async (request) => {
    // The SDK would read `request.body`, which Firefox lacks. What is not JSON is left for the SDK to refuse.
    const parsedBody: unknown = await request
      .clone()
      .json()
      .catch(() => undefined);
    return handler.fetch(request, { parsedBody });
  };
}
