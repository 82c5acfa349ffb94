/** What can be wrong with a tool's `x-mcp-header` annotations. */
import type { Json } from '../json/json';
import { isObject } from '../json/values';
import { oneLine } from '../model/phrases';
import { isHeaderName } from '../net/header-rules';

const KEYWORD = 'x-mcp-header';
const UNFIT_TYPES = ['number', 'object', 'array'];

/** Keywords that hold a schema or a list of them, and those that hold schemas by name. */
const APPLICATORS =
  /^((prefix|additional|unevaluated)Items|items|contains|(all|any|one)Of|not|if|then|else|(additional|unevaluated)Properties|propertyNames)$/;
const NAMED_SCHEMAS = /^(properties|patternProperties|dependentSchemas|dependencies|\$defs|definitions)$/;

interface Subschema {
  schema: Json;
  isProperty: boolean;
  /** The first keyword other than `properties` on the way to it. */
  detour?: string | undefined;
}

/** Walks a queue, since a schema may be nested deeper than the stack. */
function* subschemasOf(root: Json): Generator<Subschema> {
  const queue: Subschema[] = [{ schema: root, isProperty: false }];
  for (const { schema, detour, isProperty } of queue) {
    yield { schema, detour, isProperty };
    for (const keyword of schema.keys) {
      const step = {
        isProperty: keyword === 'properties',
        detour: detour ?? (keyword === 'properties' ? undefined : keyword),
      };
      for (const child of schemasIn(schema.get(keyword), keyword)) queue.push({ schema: child, ...step });
    }
  }
}

function schemasIn(value: Json, keyword: string): Json[] {
  if (NAMED_SCHEMAS.test(keyword)) return value.keys.map((key) => value.get(key));
  if (!APPLICATORS.test(keyword)) return [];
  return isObject(value.value) ? [value] : value.items;
}

/** Completes "An x-mcp-header …". `taken` holds the tool's earlier names, in lower case. */
function faultOf({ schema, isProperty, detour }: Subschema, taken: Set<string>): string | undefined {
  const name = schema.get(KEYWORD).string;
  if (name === undefined) return 'is not a string';
  const named = `of “${oneLine(name, 60)}”`;
  if (!isHeaderName(name)) return `${named} is not a valid header name`;
  if (detour) return `${named} is under ${detour}, and not reached through properties alone`;
  if (!isProperty) return `${named} is on the whole schema, and not on a property`;
  const type = schema.get('type');
  // A null argument is sent with no header, so a type may allow that too.
  const unfit =
    type.value === 'null'
      ? 'null'
      : UNFIT_TYPES.find((kind) => kind === type.value || type.strings.includes(kind));
  if (unfit) return `${named} is on a property of type ${unfit}`;
  if (taken.has(name.toLowerCase())) return `${named} is used twice in one tool, ignoring case`;
  taken.add(name.toLowerCase());
  return undefined;
}

export function* annotationFaults(inputSchema: Json): Generator<{ sentence: string; at: Json }> {
  const taken = new Set<string>();
  for (const subschema of subschemasOf(inputSchema)) {
    const at = subschema.schema.get(KEYWORD);
    const fault = at.value === undefined ? undefined : faultOf(subschema, taken);
    if (fault) yield { sentence: `An ${KEYWORD} ${fault}.`, at };
  }
}
