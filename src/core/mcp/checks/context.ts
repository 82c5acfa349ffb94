import type { RuleSet } from '../../model/checks/check';
import type { McpCheckContext } from './conversations';
import type { Evidence } from './evidence';

export interface ConductContext extends McpCheckContext {
  evidence: Evidence;
}

export type ConductRules = RuleSet<ConductContext>;
