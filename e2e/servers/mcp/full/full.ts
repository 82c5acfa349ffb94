import { createMcpHandler, type McpServer } from '@modelcontextprotocol/server';
import type { PortOption } from '../../http/listen';
import { buildServerFor, MODERN } from '../revision';
import type { SessionMcpServer } from '../session';
import { hostSessions } from '../session-host';
import { hostStateless } from '../stateless-host';
import type { Stopped } from '../tools';
import { registerChanges, registerSessionChanges, type Changes } from './changes';
import { registerGreetings } from './greetings';
import { registerLog, registerMedia } from './output';
import {
  registerLegacyVisit,
  registerModernVisit,
  registerRoots,
  registerSample,
  VISIT_PAGE,
} from './questions';

interface FullMcpOptions extends PortOption {
  /** The only revision it speaks. 2026-07-28 by default, which has no sessions to forget. */
  version?: '2026-07-28' | '2025-11-25';
}

/**
 * The rest of MCP, over Streamable HTTP. Tools: add, slow, confirm, log, media, roots, sample, visit, touch, grow.
 * It also has the resource note://one, the template greeting://{name} and the prompt greet.
 */
export async function startFullMcp({
  version = MODERN,
  port,
}: FullMcpOptions = {}): Promise<SessionMcpServer> {
  const stopped: Stopped[] = [];
  const options = { port, pages: VISIT_PAGE };

  function build(): McpServer {
    const capabilities = { logging: {}, resources: { subscribe: true } };
    const mcp = buildServerFor(version, 'full-test-server', stopped, capabilities);
    registerGreetings(mcp);
    registerLog(mcp);
    registerMedia(mcp);
    registerRoots(mcp);
    registerSample(mcp);
    return mcp;
  }

  function buildForSession(): McpServer {
    const mcp = build();
    registerLegacyVisit(mcp);
    registerSessionChanges(mcp);
    return mcp;
  }
  if (version !== MODERN) return { ...(await hostSessions(buildForSession, options)), stopped };

  // A server lasts for one request, so its changes are kept here, and announced by the handler.
  const changes: Changes = { touches: 0, grown: false };
  function buildForRequest(): McpServer {
    const mcp = build();
    registerModernVisit(mcp);
    registerChanges(mcp, changes, handler.notify);
    return mcp;
  }
  const handler = createMcpHandler(buildForRequest, { legacy: 'reject' });
  const host = await hostStateless(handler, { ...options, cors: true });
  return { ...host, stopped, forgetSessions: async () => {} };
}
