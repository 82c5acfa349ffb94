import { A2A_RULES } from '../a2a/checks/index';
import { AUDIT_RULES } from '../audit/rules';
import { MCP_RULES } from '../mcp/checks/index';
import { TOO_DEEP } from '../model/depth-check';
import { PACE_RULES } from '../model/pace/checks';
import type { Rule } from '../model/rule';

export const RULE_GROUPS: Record<string, Rule[]> = {
  MCP: MCP_RULES,
  A2A: A2A_RULES,
  'Either protocol': [...PACE_RULES, TOO_DEEP],
  Audit: AUDIT_RULES,
};

export const ALL_RULES = Object.values(RULE_GROUPS).flat();
