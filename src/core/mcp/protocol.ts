import type { Speaker } from '../net/speaker';
import { createMcpChecks } from './checks/index';
import { renderMcp } from './content';
import { describeMcp } from './describe';
import { detectMcp } from './detect';
import { McpOnlooker } from './onlooker';
import { MCP_PACE } from './pace-terms';
import { McpReader } from './reader';
import { resultOfMcp } from './results';

export const mcp: Speaker = {
  detect: detectMcp,
  createOnlooker: (line) => new McpOnlooker(line),
  createReader: (context) => new McpReader(context),
  createChecks: createMcpChecks,
  describe: describeMcp,
  render: renderMcp,
  resultOf: resultOfMcp,
  pace: MCP_PACE,
};
