import type { RuleSet } from '../../model/checks/check';
import type { McpCheckContext } from './conversations';
import { MESSAGE_SHAPES } from './schema/message-shapes';
import { PayloadFinder } from './schema/payload-finder';
import { CACHING } from './server/caching';
import { HEADER_ANNOTATIONS } from './server/header-annotations';
import { TOOL_OUTPUT } from './server/structured-content';
import { TOOL_LISTINGS } from './server/tool-listings';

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
