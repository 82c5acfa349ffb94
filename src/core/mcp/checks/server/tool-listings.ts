import type { Rule } from '../../../model/checks/rule';
import { MAX_FAULTS } from '../../../model/checks/shape-faults';
import { oneLine } from '../../../model/phrases';
import { annotationFaults } from '../../mirrored-headers';
import { MODERN_REVISION, NOVEMBER_2025 } from '../../revisions';
import { specLink } from '../../spec-links';
import { nameText } from '../facts';
import type { McpRuleSet } from '../rule-set';
import { isToolList } from '../schema/payload';

const NAME: Rule = {
  id: 'mcp-tool-name',
  number: 44,
  level: 'warning',
  side: 'server',
  scope: '2025-11-25 to 2026-07-28',
  summary: 'A tool’s name is 1 to 128 ASCII letters, digits, underscores, hyphens and dots.',
  fix: 'Rename the tool, and put the readable name in its title.',
  spec: specLink('server/tools#tool-names'),
};

const UNIQUE: Rule = {
  ...NAME,
  id: 'mcp-tool-name-unique',
  summary: 'No two tools of a server have the same name.',
  fix: 'Rename one of them. A call can reach only one.',
};

const CHANGED: Rule = {
  id: 'mcp-tool-changed',
  level: 'note',
  side: 'server',
  scope: 'Any',
  summary: 'A tool’s definition has not changed since the same user last listed it.',
  fix: 'A server may change its tools. Check that this change was meant: a user may have approved the earlier definition.',
  spec: specLink('server/tools#list-changed-notification'),
};

const toolName = (name: string): string => `“${nameText(name)}”`;

function nameFault(name: string): string | undefined {
  if (name === '') return 'A tool’s name is empty.';
  const odd = /[^\w.-]/u.exec(name)?.[0];
  if (odd) return `The tool name ${toolName(name)} contains ${JSON.stringify(odd)}.`;
  return name.length > 128 ? `The tool name ${toolName(name)} is ${name.length} characters long.` : undefined;
}

export const TOOL_LISTINGS: McpRuleSet = {
  rules: [NAME, UNIQUE, CHANGED],
  create: ({ report, listedTools }) => ({
    payload(payload) {
      const { message, revision } = payload;
      for (const { tool, name, isDuplicate, changes } of listedTools.read(payload)) {
        if (changes[0] !== undefined) {
          const sentence = `The tool ${toolName(name)} differs from an earlier listing in its ${oneLine(changes.join(', '), 100)}.`;
          report(CHANGED, sentence, message, { at: tool.get(changes[0]) });
        }
        if (revision < NOVEMBER_2025) continue;
        const fault = isDuplicate ? `Two tools are named ${toolName(name)}.` : nameFault(name);
        if (fault) report(isDuplicate ? UNIQUE : NAME, fault, message, { at: tool.get('name') });
      }
    },
  }),
};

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
  create: ({ trail }) => ({
    payload(payload) {
      const { revision, json, message } = payload;
      if (!isToolList(payload) || revision !== MODERN_REVISION) return;
      trail(message, function* (report) {
        let faults = 0;
        for (const tool of json.get('tools').items) {
          for (const { sentence, at } of annotationFaults(tool.get('inputSchema'))) {
            report(ANNOTATION, sentence, message, { at });
            if (++faults === MAX_FAULTS) return;
          }
          yield;
        }
      });
    },
  }),
};
