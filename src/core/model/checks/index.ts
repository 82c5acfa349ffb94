/** The rules that hold in either protocol. */
import type { RuleSet } from './check';
import { NESTING } from './nesting';
import { BUFFERING } from './timing/buffering';
import { TIMING_RULES } from './timing/index';

export const RULE_SETS: RuleSet[] = [BUFFERING, NESTING];

export const COMMON_RULES = [...TIMING_RULES, ...NESTING.rules];
