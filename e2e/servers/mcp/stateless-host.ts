import { toNodeHandler } from '@modelcontextprotocol/node';
import type { McpHttpHandler } from '@modelcontextprotocol/server';
import type { TestServer } from '../http/recorder';
import { startEndpoint, type EndpointOptions } from './endpoint';

/** Streamable HTTP with no sessions. Takes over closing the handler. */
export async function hostStateless(handler: McpHttpHandler, options: EndpointOptions): Promise<TestServer> {
  const serve = toNodeHandler(handler);
  const endpoint = await startEndpoint(({ req, res, received }) => serve(req, res, received.body), options);
  return {
    ...endpoint,
    async close() {
      await endpoint.close();
      await handler.close();
    },
  };
}
