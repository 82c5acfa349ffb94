import type { IncomingMessage, ServerResponse } from 'node:http';
import { toNodeHandler } from '@modelcontextprotocol/node';
import { createDemo } from '../../demo';
import { listen } from '../companion/listen';
import { EXIT, stopRequested } from '../exit';
import type { PortOptions } from '../options';
import { print } from '../terminal';

export async function demo({ port, pageOrigin: pageOrigins = [] }: PortOptions): Promise<number> {
  const stopped = stopRequested();
  const origin = await listen(
    port,
    { pageOrigins, admitsLocalPages: true },
    {
      request: (request, response) => answerPreflight(request, response) || void handle(request, response),
    },
  );
  const addresses = { mcp: `${origin}/mcp`, agent: origin };
  const handle = toNodeHandler({ fetch: createDemo(addresses) });
  print(`MCP server: ${addresses.mcp}\nA2A agent:  ${addresses.agent}`);
  await stopped;
  return EXIT.fine;
}

/** Any page that the guard has let in may read the answers. Returns whether this was a preflight. */
function answerPreflight({ method, headers }: IncomingMessage, response: ServerResponse): boolean {
  response.setHeader('Access-Control-Allow-Origin', '*').setHeader('Access-Control-Expose-Headers', '*');
  if (method !== 'OPTIONS') return false;
  const allowed = headers['access-control-request-headers'] ?? '*';
  response
    .writeHead(204, { 'Access-Control-Allow-Headers': allowed, 'Access-Control-Allow-Methods': '*' })
    .end();
  return true;
}
