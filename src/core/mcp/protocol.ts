import type { Protocol } from '../model/protocol';
import { renderMcp } from './content';
import { describeMcp } from './describe';
import { McpReader } from './reader';
import { resultOfMcp } from './results';

export const mcp: Protocol = {
  createReader: (context) => new McpReader(context),
  describe: describeMcp,
  render: renderMcp,
  resultOf: resultOfMcp,
};
