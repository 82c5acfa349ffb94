import type { RuleSet } from '../../../model/check';
import type { McpCheckContext } from '../conversations';

/** Messages, the opening, and HTTP. */
export const CONDUCT: RuleSet<McpCheckContext>[] = [];
