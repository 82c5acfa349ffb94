import type { RuleSet } from '../../../model/check';
import type { McpCheckContext } from '../conversations';

/** The shapes of params and results, and tools. */
export const CONTENT: RuleSet<McpCheckContext>[] = [];
