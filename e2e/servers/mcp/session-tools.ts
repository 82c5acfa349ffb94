import {
  McpServer,
  ProtocolError,
  ProtocolErrorCode,
  type RegisteredTool,
  type Tool,
} from '@modelcontextprotocol/server';
import * as z from 'zod';
import { QUESTION, UNUSABLE_ANSWER, verdict } from './approval';
import { registerAdd, registerSlow, type Stopped } from './tools';

interface SessionSettings {
  version: string;
  pageSize: number | undefined;
  stopped: Stopped[];
}

/** The server behind one session. */
export function buildSessionServer({ version, pageSize, stopped }: SessionSettings): McpServer {
  const mcp = new McpServer(
    { name: 'session-test-server', version: '1.0.0' },
    { supportedProtocolVersions: [version] },
  );

  function registerConfirm(name: string, stream: 'call' | 'GET'): RegisteredTool {
    const description = `Asks for a value on the ${stream} stream, then repeats it.`;
    return mcp.registerTool(name, { description, inputSchema: z.object({}) }, async (_args, { mcpReq }) => {
      const { id, signal } = mcpReq;
      const relatedRequestId = stream === 'call' ? id : undefined;
      try {
        return (
          verdict(await mcp.server.elicitInput(QUESTION, { relatedRequestId, signal })) ?? UNUSABLE_ANSWER
        );
      } finally {
        if (signal.aborted) stopped.push({ tool: name });
      }
    });
  }

  const tools = {
    add: registerAdd(mcp),
    slow: registerSlow(mcp, stopped),
    confirm: registerConfirm('confirm', 'call'),
    confirm_aside: registerConfirm('confirm_aside', 'GET'),
  };
  if (pageSize !== undefined) paginate(mcp, tools, pageSize);
  return mcp;
}

/** McpServer lists every tool at once, so its handler is replaced. */
function paginate(mcp: McpServer, tools: Record<string, RegisteredTool>, pageSize: number): void {
  const listing = Object.entries(tools).map(([name, { description, outputSchemaJson }]) => ({
    name,
    description,
    inputSchema: mcp.toolInputSchemaJson(name) as Tool['inputSchema'],
    outputSchema: outputSchemaJson,
  }));
  mcp.server.setRequestHandler('tools/list', ({ params }) => {
    const start = params?.cursor === undefined ? 0 : listing.findIndex(({ name }) => name === params.cursor);
    if (start < 0) throw new ProtocolError(ProtocolErrorCode.InvalidParams, 'Unknown cursor');
    return { tools: listing.slice(start, start + pageSize), nextCursor: listing[start + pageSize]?.name };
  });
}
