import { A2A_RULES } from '../../a2a/checks';
import { AUDIT_RULES } from '../../audit/rules';
import { OAUTH_RULES } from '../../auth/oauth/rules';
import { APP_RULES } from '../../mcp/apps/rules';
import { MCP_RULES } from '../../mcp/checks';
import { COMMON_RULES } from '../../model/checks';
import type { Rule } from '../../model/checks/rule';
import { REVIEW_RULES } from '../../model/review/rules';

export const RULE_GROUPS: Record<string, Rule[]> = {
  MCP: MCP_RULES,
  'MCP Apps': APP_RULES,
  A2A: A2A_RULES,
  'Either protocol': COMMON_RULES,
  OAuth: OAUTH_RULES,
  Audit: AUDIT_RULES,
  Review: REVIEW_RULES,
};

export const ALL_RULES = Object.values(RULE_GROUPS).flat();
