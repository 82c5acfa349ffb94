/** The JSON Schemas that a server sends: those of its tools, and of its forms. */
import type { Steps } from '../../../diff/work';
import { dialectNamed, dialectText, type Dialect } from '../../../json-schema/keywords';
import { schemaFaults, type SchemaFault } from '../../../json-schema/schema-faults';
import type { Json } from '../../../json/json';
import { isObject } from '../../../json/values';
import type { Report, ReportDetails, Rule } from '../../../model/checks/rule';
import { MAX_FAULTS, mustBe, shapeFaults } from '../../../model/checks/shape-faults';
import { NOVEMBER_2025 } from '../../revisions';
import { specLink } from '../../spec-links';
import { nameText } from '../facts';
import type { McpCheckContext, McpRuleSet } from '../rule-set';
import { shapeOf } from './message-shapes';
import { isToolList, questionsIn, type Payload } from './payload';

const INVALID: Rule = {
  id: 'mcp-schema-invalid',
  number: 51,
  level: 'error',
  side: 'server',
  scope: 'Any',
  summary:
    'Each inputSchema, outputSchema and requestedSchema is a valid JSON Schema of its dialect. A pattern that ECMA-262 does not accept is a warning.',
  fix: 'Correct the keyword. A schema of an older draft must name that draft in $schema, since the default is 2020-12.',
  spec: specLink('basic#schema-validation'),
};

const PATTERN: ReportDetails = {
  level: 'warning',
  caveat: 'JSON Schema has only a SHOULD for this, but a client in JavaScript cannot compile it.',
};

interface Sent {
  schema: Json;
  /** What a finding calls it. */
  name: string;
}

const schemasOfTool = (tool: Json): Sent[] =>
  ['inputSchema', 'outputSchema'].map((member) => ({
    schema: tool.get(member),
    name: `The ${member} of “${nameText(tool.get('name').string ?? '')}”`,
  }));

function* schemasIn(payload: Payload): Generator<Sent> {
  if (isToolList(payload)) for (const tool of payload.json.get('tools').items) yield* schemasOfTool(tool);
  for (const { params } of questionsIn(payload)) {
    yield { schema: params.get('requestedSchema'), name: 'The form’s schema' };
    yield* params.get('tools').items.flatMap(schemasOfTool);
  }
}

/** The dialects that it may be in. Before 2025-11-25 none is the default. */
function dialectsOf(schema: Json, revision: string): Dialect[] {
  const named = schema.get('$schema').string;
  if (named !== undefined) return [dialectNamed(named) ?? []].flat();
  return revision < NOVEMBER_2025 ? [2020, 7, 4] : [2020];
}

/** The faults in the dialect that it fits best. */
function leastFaults(schema: Json, dialects: Dialect[]): SchemaFault[] {
  let least: SchemaFault[] | undefined;
  for (const dialect of dialects) {
    const faults = schemaFaults(schema, dialect, MAX_FAULTS);
    // Draft-04 knows so few keywords that it would hide faults, so it is tried only for its flags beside limits.
    if (dialect === 4 && least?.every(({ at }) => typeof at.value !== 'boolean')) break;
    if (!least || faults.length < least.length) least = faults;
    if (least.length === 0) break;
  }
  return least ?? [];
}

function overlap(a: Json, b: Json): boolean {
  const other = b.path;
  return a.path.every((step, index) => index >= other.length || step === other[index]);
}

function* checkSchemas(payload: Payload, report: Report, cannotSee: McpCheckContext['cannotSee']): Steps {
  const { revision, message, json } = payload;
  let misshapen: { at: Json }[] | undefined;
  let count = 0;
  for (const { schema, name } of schemasIn(payload)) {
    yield;
    // What is no object, or is nested too deeply, has a finding already.
    if (!isObject(schema.plain)) continue;
    const dialects = dialectsOf(schema, revision);
    if (dialects.length === 0) cannotSee(INVALID, 'A schema is in a dialect that Wirelens does not know.');
    const language = dialects.length === 1 ? `JSON Schema ${dialectText(dialects[0]!)}` : 'JSON Schema';
    const spec = revision < NOVEMBER_2025 ? specLink('server/tools#tool', revision) : undefined;
    for (const { at, wanted, isPattern } of leastFaults(schema, dialects)) {
      const shape = shapeOf(payload);
      misshapen ??= shape ? shapeFaults(shape, json) : [];
      if (misshapen.some((fault) => overlap(fault.at, at))) continue;
      const text = `${name} is not valid ${language}: ${mustBe(at, wanted)}`;
      report(INVALID, text, message, { at, spec, ...(isPattern && PATTERN) });
      if (!isPattern && ++count === MAX_FAULTS) return;
    }
  }
}

export const JSON_SCHEMAS: McpRuleSet = {
  rules: [INVALID],
  create: ({ trail, cannotSee }) => ({
    payload(payload) {
      if (isToolList(payload) || questionsIn(payload).length > 0)
        trail(payload.message, (report) => checkSchemas(payload, report, cannotSee));
    },
  }),
};
