import type { ProtocolModule } from '../net/client/protocol-module';
import { createMcpChecks } from './checks';
import { MCP_GROUNDS } from './checks/grounds';
import { MCP_TIMING } from './checks/timing';
import { detectMcp } from './drive/driver';
import { mcpReplay } from './drive/replay';
import { clientNameOf } from './meta';
import { renderMcp } from './read/content';
import { describeMcp, introduceMcp } from './read/describe';
import { McpReader } from './read/reader';
import { McpTapObserver } from './read/tap-observer';
import { variationOfMcp } from './read/variations';
import { startMcpResult } from './results';

export const mcp: ProtocolModule = {
  detect: detectMcp,
  replay: mcpReplay,
  createTapObserver: (live) => new McpTapObserver(live),
  createReader: (context) => new McpReader(context),
  createChecks: createMcpChecks,
  variationOf: variationOfMcp,
  describe: describeMcp,
  introduce: introduceMcp,
  clientNameOf,
  render: renderMcp,
  startResult: startMcpResult,
  blankResult: async (...request) => (await import('./read/blank-result')).blankMcpResult(...request),
  grounds: MCP_GROUNDS,
  timing: MCP_TIMING,
};
