import { McpServer, type ServerCapabilities, type Transport } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { registerLegacyConfirm, registerModernConfirm } from './confirm';
import { registerAdd, registerSlow, type Stopped } from './tools';

export const MODERN = '2026-07-28';
const FIRST_WITH_ELICITATION = '2025-06-18';

export type LegacyRevision = '2024-11-05' | '2025-03-26' | '2025-06-18' | '2025-11-25';
export type Revision = LegacyRevision | typeof MODERN;

/** A server of one revision, with add, slow and, where the revision can ask, confirm. */
export function buildServerFor(
  version: Revision,
  name: string,
  stopped: Stopped[],
  capabilities?: ServerCapabilities,
): McpServer {
  const mcp = new McpServer(
    { name, version: '1.0.0' },
    { supportedProtocolVersions: [version], capabilities },
  );
  registerAdd(mcp);
  registerSlow(mcp, stopped);
  if (version === MODERN) registerModernConfirm(mcp);
  else if (version >= FIRST_WITH_ELICITATION) registerLegacyConfirm(mcp, stopped);
  return mcp;
}

/** Serves one revision, and no other, on a two-way connection. */
export async function serveRevision(
  version: Revision,
  transport: Transport,
  build: () => McpServer,
): Promise<void> {
  // In spite of its name, serveStdio takes any transport; it is what switches a server to the modern era.
  if (version === MODERN) serveStdio(build, { transport, legacy: 'reject' });
  else await build().connect(transport);
}
