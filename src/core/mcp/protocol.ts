import type { ProtocolModule } from '../net/speaker';
import { createMcpChecks } from './checks/index';
import { renderMcp } from './content';
import { describeMcp } from './describe';
import { detectMcp } from './detect';
import { McpTapObserver } from './onlooker';
import { MCP_PACE } from './pace-terms';
import { McpReader } from './reader';
import { resultOfMcp } from './results';

export const mcp: ProtocolModule = {
  detect: detectMcp,
  createTapObserver: (line) => new McpTapObserver(line),
  createReader: (context) => new McpReader(context),
  createChecks: createMcpChecks,
  describe: describeMcp,
  render: renderMcp,
  resultOf: resultOfMcp,
  pace: MCP_PACE,
};
