import type { Check, CheckContext, RuleSet } from '../../model/checks/check';
import type { Payload } from './schema/payload';
import type { ListedTools } from './server/listed-tools';
import type { Traffic } from './traffic';

export interface McpCheckContext extends CheckContext {
  traffic: Traffic;
  listedTools: ListedTools;
}

export interface McpCheck extends Check {
  /** Is given params and results whose method and revision are certain, so that their content can be checked. */
  payload?(payload: Payload): void;
}

export type McpRuleSet = RuleSet<McpCheckContext, McpCheck>;
