import type { Check, CheckContext } from '../../model/check';
import { Conversations } from './conversations';
import { CONDUCT } from './conduct/index';
import { CONTENT } from './content/index';
import { WORK } from './work/index';

const SETS = [...CONDUCT, ...WORK, ...CONTENT];

export const MCP_RULES = SETS.flatMap(({ rules }) => rules);

export function createMcpChecks(context: CheckContext): Check[] {
  const conversations = new Conversations();
  return [conversations, ...SETS.map((set) => set.create({ ...context, conversations }))];
}
