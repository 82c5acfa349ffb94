import type { Protocol } from '../model/protocol';
import { createMcpChecks, MCP_RULES } from './checks/index';
import { renderMcp } from './content';
import { describeMcp } from './describe';
import { MCP_PACE } from './pace-terms';
import { McpReader } from './reader';
import { resultOfMcp } from './results';

export const mcp: Protocol = {
  createReader: (context) => new McpReader(context),
  createChecks: createMcpChecks,
  rules: MCP_RULES,
  describe: describeMcp,
  render: renderMcp,
  resultOf: resultOfMcp,
  pace: MCP_PACE,
};
