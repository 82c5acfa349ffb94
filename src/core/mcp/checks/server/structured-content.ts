import * as z from 'zod/mini';
import { isObject } from '../../../json/values';
import type { Rule } from '../../../model/checks/rule';
import { MODERN_REVISION } from '../../revisions';
import { specLink } from '../../spec-links';
import type { PayloadRules } from '../schema/payload';
import { JUNE_2025 } from '../schema/shapes/era';
import { shapesOf } from '../schema/shapes/index';
import { ListedTools } from './listed-tools';
import { OutputSchema } from './output-schema';

const PAGE = 'server/tools#output-schema';

const STRUCTURED_CONTENT: Rule = {
  id: 'mcp-structured-content',
  number: 45,
  level: 'error',
  side: 'server',
  scope: '2025-06-18 to 2026-07-28',
  summary:
    'A tool that declares an outputSchema returns structuredContent that fits it, unless it reports an error.',
  fix: 'Return structuredContent that fits the outputSchema, or declare no outputSchema.',
  spec: specLink(PAGE),
};

export const TOOL_OUTPUT: PayloadRules = {
  rules: [STRUCTURED_CONTENT],
  create(context) {
    const listed = new ListedTools();
    const prepared = new WeakMap<object, OutputSchema | undefined>();

    function schemaOf(source: unknown, revision: string): OutputSchema | undefined {
      if (!isObject(source)) return undefined;
      // A malformed one has been reported where it was listed.
      if (!prepared.has(source))
        prepared.set(
          source,
          z.validate(shapesOf(revision).outputSchema, source)
            ? new OutputSchema(source, revision)
            : undefined,
        );
      return prepared.get(source);
    }

    return (payload) => {
      listed.read(payload);
      if (payload.kind !== 'result' || payload.method !== 'tools/call') return;
      const { json, message, revision } = payload;
      if (revision < JUNE_2025 || !isObject(json.value) || json.get('isError').value) return;
      const at = json.get('structuredContent');
      const definition = listed.definitionFor(payload);
      if (!definition) {
        if (at.exists)
          context.cannotSee(STRUCTURED_CONTENT, 'A tool was called with no current listing of it in sight.');
        return;
      }

      const schema = schemaOf(definition.outputSchema, revision);
      // Before 2026-07-28 anything but an object breaks the shape of the result, and is reported as that.
      if (!schema || (revision !== MODERN_REVISION && at.value !== undefined && !isObject(at.value))) return;
      const verdict =
        at.value === undefined
          ? { at, message: 'The tool declares an outputSchema, but its result has no structuredContent.' }
          : schema.judge(at, message.envelope.json.text.length);
      if (!verdict) return;
      if ('doubt' in verdict) context.cannotSee(STRUCTURED_CONTENT, verdict.doubt);
      else
        context.report(STRUCTURED_CONTENT, verdict.message, message, {
          at: verdict.at,
          spec: specLink(PAGE, revision),
        });
    };
  },
};
