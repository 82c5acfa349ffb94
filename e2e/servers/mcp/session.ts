import { hostSessions, type SessionHost, type SessionHostOptions } from './session-host';
import { buildSessionServer } from './session-tools';
import type { McpTestServer, Stopped } from './tools';

interface SessionMcpOptions extends SessionHostOptions {
  /** The only revision it speaks, whatever the client offers. 2025-11-25 by default. */
  version?: '2025-03-26' | '2025-06-18' | '2025-11-25';
  /** Tools per page of tools/list. */
  pageSize?: number;
}

export interface SessionMcpServer extends McpTestServer, SessionHost {}

/**
 * A legacy-only MCP server with sessions, on the official SDK.
 * Tools: add, slow, confirm, confirm_aside and, if it is resumable, hang_up.
 */
export async function startSessionMcp(options: SessionMcpOptions = {}): Promise<SessionMcpServer> {
  const { version = '2025-11-25', pageSize, resumable } = options;
  const stopped: Stopped[] = [];
  const host = await hostSessions(
    (transport) =>
      buildSessionServer({
        version,
        pageSize,
        stopped,
        // A tool's own context offers this on 2025-11-25 alone.
        closeStream: resumable ? (id) => transport.closeSSEStream(id) : undefined,
      }),
    options,
  );
  return { ...host, stopped };
}
