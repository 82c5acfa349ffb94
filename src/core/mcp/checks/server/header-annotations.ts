import type { Rule } from '../../../model/checks/rule';
import { MAX_FAULTS } from '../../../model/checks/shape-faults';
import { annotationFaults } from '../../mirrored-headers';
import { MODERN_REVISION } from '../../revisions';
import { specLink } from '../../spec-links';
import type { McpRuleSet } from '../rule-set';

const ANNOTATION: Rule = {
  id: 'mcp-header-annotation',
  number: 46,
  level: 'error',
  side: 'server',
  scope: MODERN_REVISION,
  summary:
    'An x-mcp-header is a valid header name, is unique in its tool, and marks a string, integer or boolean that is nested only under properties.',
  fix: 'Correct or remove the annotation. Clients on HTTP must drop the whole tool.',
  spec: specLink('server/tools#x-mcp-header'),
};

export const HEADER_ANNOTATIONS: McpRuleSet = {
  rules: [ANNOTATION],
  create: ({ report }) => ({
    payload({ kind, method, revision, json, message }) {
      if (kind !== 'result' || method !== 'tools/list' || revision !== MODERN_REVISION) return;
      let faults = 0;
      for (const tool of json.get('tools').items) {
        for (const { sentence, at } of annotationFaults(tool.get('inputSchema'))) {
          report(ANNOTATION, sentence, message, { at });
          if (++faults === MAX_FAULTS) return;
        }
      }
    },
  }),
};
