import * as z from 'zod/mini';
import { isObject } from '../../../json/values';
import type { Rule } from '../../../model/checks/rule';
import { JUNE_2025, MODERN_REVISION } from '../../revisions';
import { specLink } from '../../spec-links';
import type { McpRuleSet } from '../rule-set';
import { shapesOf } from '../schema/shapes';
import { OutputSchema } from './output-schema';

const STRUCTURED_CONTENT: Rule = {
  id: 'mcp-structured-content',
  number: 45,
  level: 'error',
  side: 'server',
  scope: '2025-06-18 to 2026-07-28',
  summary:
    'A tool that declares an outputSchema returns structuredContent that fits it, unless it reports an error.',
  fix: 'Return structuredContent that fits the outputSchema, or declare no outputSchema.',
  spec: specLink('server/tools#output-schema'),
};

export const TOOL_OUTPUT: McpRuleSet = {
  rules: [STRUCTURED_CONTENT],
  create({ trail, cannotSee, listedTools }) {
    const prepared = new WeakMap<object, OutputSchema>();

    function schemaOf(source: unknown, revision: string): OutputSchema | undefined {
      if (!isObject(source)) return undefined;
      // A malformed one has been reported where it was listed.
      if (!prepared.has(source) && z.validate(shapesOf(revision).outputSchema, source))
        prepared.set(source, new OutputSchema(source, revision));
      return prepared.get(source);
    }

    return {
      payload(payload) {
        if (payload.kind !== 'result' || payload.method !== 'tools/call') return;
        const { json, message, revision } = payload;
        if (revision < JUNE_2025 || !isObject(json.value) || json.get('isError').value) return;
        const at = json.get('structuredContent');
        if (!at.exists && !listedTools.hasOutputSchemas) return;
        const definition = listedTools.definitionFor(payload);
        if (!definition && at.exists)
          cannotSee(STRUCTURED_CONTENT, 'The capture has no current listing of a tool that was called.');

        const schema = schemaOf(definition?.outputSchema, revision);
        // Before 2026-07-28 anything but an object breaks the shape of the result, and is reported as that.
        if (!schema || (revision !== MODERN_REVISION && at.value !== undefined && !isObject(at.value)))
          return;
        trail(message, (report) => {
          const verdict =
            at.value === undefined
              ? { at, message: 'The tool declares an outputSchema, but its result has no structuredContent.' }
              : schema.check(at, message.envelope.json.text.length);
          if (!verdict) return;
          if ('doubt' in verdict) cannotSee(STRUCTURED_CONTENT, verdict.doubt);
          else report(STRUCTURED_CONTENT, verdict.message, message, { at: verdict.at });
        });
      },
    };
  },
};
