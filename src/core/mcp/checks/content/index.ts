import type { RuleSet } from '../../../model/check';
import type { McpCheckContext } from '../conversations';
import { CACHING } from './caching';
import { HEADER_ANNOTATIONS } from './header-annotations';
import { MESSAGE_SHAPES } from './message-shapes';
import { PayloadFinder } from './payload-finder';
import { TOOL_OUTPUT } from './structured-content';
import { TOOL_LISTINGS } from './tool-listings';

const PARTS = [MESSAGE_SHAPES, CACHING, TOOL_LISTINGS, HEADER_ANNOTATIONS, TOOL_OUTPUT];

/** The shapes of params and results, and tools. */
export const CONTENT: RuleSet<McpCheckContext>[] = [
  {
    rules: PARTS.flatMap(({ rules }) => rules),
    create(context) {
      const checks = PARTS.map((part) => part.create(context));
      return new PayloadFinder(context, (payload) => {
        for (const check of checks) check(payload);
      });
    },
  },
];
