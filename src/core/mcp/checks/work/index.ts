import type { RuleSet } from '../../../model/check';
import type { McpCheckContext } from '../conversations';

/** Progress, cancels, logs, subscriptions, input rounds and tasks. */
export const WORK: RuleSet<McpCheckContext>[] = [];
