import type { ProtocolModule } from '../net/speaker';
import { createMcpChecks } from './checks/index';
import { detectMcp } from './drive/detect';
import { renderMcp } from './read/content';
import { describeMcp } from './read/describe';
import { MCP_PACE } from './read/pace-terms';
import { McpReader } from './read/reader';
import { McpTapObserver } from './read/tap-observer';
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
