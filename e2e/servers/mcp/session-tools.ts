import {
  McpServer,
  ProtocolError,
  ProtocolErrorCode,
  type RegisteredTool,
  type RequestId,
  type Tool,
} from '@modelcontextprotocol/server';
import { registerLegacyConfirm } from './confirm';
import { registerHangUp } from './resumption';
import { registerAdd, registerSlow, type Stopped } from './tools';

interface SessionSettings {
  version: string;
  pageSize: number | undefined;
  stopped: Stopped[];
  /** Given if a client can resume the stream. */
  closeStream: ((id: RequestId) => void) | undefined;
}

/** The server behind one session. */
export function buildSessionServer({ version, pageSize, stopped, closeStream }: SessionSettings): McpServer {
  const mcp = new McpServer(
    { name: 'session-test-server', version: '1.0.0' },
    { supportedProtocolVersions: [version] },
  );

  const tools = {
    add: registerAdd(mcp),
    slow: registerSlow(mcp, stopped),
    confirm: registerLegacyConfirm(mcp, stopped),
    confirm_aside: registerLegacyConfirm(mcp, stopped, 'confirm_aside'),
    ...(closeStream && { hang_up: registerHangUp(mcp, stopped, closeStream) }),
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
