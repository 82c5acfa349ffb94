import { AUDIT_RULES } from '../audit/rules';
import { PACE_RULES } from '../model/pace-checks';
import type { Rule } from '../model/rule';
import { PROTOCOLS } from './protocols';

export const RULE_GROUPS: Record<string, Rule[]> = {
  MCP: PROTOCOLS.mcp.rules,
  A2A: PROTOCOLS.a2a.rules,
  'Either protocol': PACE_RULES,
  Audit: AUDIT_RULES,
};

export const ALL_RULES = Object.values(RULE_GROUPS).flat();
