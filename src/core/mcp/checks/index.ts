import type { Check, CheckContext } from '../../model/checks/check';
import { CONDUCT } from './base-protocol';
import { CONTENT } from './content';
import { Conversations } from './conversations';
import { WORK } from './work';

const SETS = [...CONDUCT, ...WORK, ...CONTENT];

export const MCP_RULES = SETS.flatMap(({ rules }) => rules);

export function createMcpChecks(context: CheckContext): Check[] {
  const conversations = new Conversations();
  return [conversations, ...SETS.map((set) => set.create({ ...context, conversations }))];
}
