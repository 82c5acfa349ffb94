/**
 * In 2026-07-28 a POST repeats its method, its name and the arguments that `x-mcp-header` marks in headers.
 * https://modelcontextprotocol.io/specification/2026-07-28/basic/transports/streamable-http#request-metadata
 */
import type { Header } from '../capture/connection-records';
import { decodeUtf8, encodeUtf8, fromBase64, toBase64 } from '../framing/bytes';
import { Json } from '../json/json';
import { asObject, asString, isObject } from '../json/values';
import type { Catalog } from '../model/catalog';
import { oneLine } from '../model/phrases';
import { isHeaderName } from '../net/header-rules';

const KEYWORD = 'x-mcp-header';

const NAME_FIELDS = new Map([
  ['tools/call', 'name'],
  ['prompts/get', 'name'],
  ['resources/read', 'uri'],
  ['tasks/get', 'taskId'],
  ['tasks/update', 'taskId'],
  ['tasks/cancel', 'taskId'],
]);

/** The parts of a request that 2026-07-28 repeats in headers. `schema` is the called tool's. */
export const mirroredHeaders = (method: string, params: Json, schema: unknown): Header[] =>
  mirroredValues(method, params, schema)
    .filter(([, value]) => isMirrorable(value))
    .map(([name, value]) => [name, encodeHeaderValue(value.string ?? value.text)]);

/** Each header that can repeat a part of the request, with that part, whether or not it is there. */
export function mirroredValues(method: string, params: Json, schema: unknown): [string, Json][] {
  const values: [string, Json][] = [['Mcp-Method', Json.parse(JSON.stringify(method))]];
  const nameField = NAME_FIELDS.get(method);
  if (nameField) values.push(['Mcp-Name', params.get(nameField)]);
  return values.concat(parameterValues(schema, params.get('arguments')));
}

/** The inputSchema of the tool that a request calls, if it calls one that is listed. */
export const calledSchema = ({ tools }: Catalog, method: string, params: Json): unknown =>
  method === 'tools/call'
    ? tools.find(({ name }) => name === params.get('name').string)?.call?.schema
    : undefined;

export const isMirrorable = ({ exists, value }: Json): boolean => exists && typeof value !== 'object';

function parameterValues(schema: unknown, value: Json): [string, Json][] {
  return Object.entries(asObject(asObject(schema).properties)).flatMap(([key, property]) => {
    const name = asString(asObject(property)[KEYWORD]);
    const nested = parameterValues(property, value.get(key));
    return name !== undefined && isHeaderName(name)
      ? [[`Mcp-Param-${name}`, value.get(key)], ...nested]
      : nested;
  });
}

export function encodeHeaderValue(value: string): string {
  const isSafe = /^[\x20-\x7e]*$/.test(value) && value === value.trim() && !/^=\?base64\?.*\?=$/.test(value);
  return isSafe ? value : `=?base64?${toBase64(encodeUtf8(value))}?=`;
}

/** Returns undefined if the value has characters that a header may not have, or its base64 is broken. */
export function decodeHeaderValue(sent: string): string | undefined {
  if (/[^\t\x20-\x7e]/.test(sent)) return undefined;
  const encoded = /^=\?base64\?(.*)\?=$/.exec(sent)?.[1];
  if (encoded === undefined) return sent;
  const bytes = fromBase64(encoded);
  return bytes && decodeUtf8(bytes);
}

const UNFIT_TYPES = ['number', 'object', 'array'];

/** Keywords that hold a schema or a list of them, and those that hold schemas by name. */
const APPLICATORS =
  /^((prefix|additional|unevaluated)Items|items|contains|(all|any|one)Of|not|if|then|else|(additional|unevaluated)Properties|propertyNames)$/;
const NAMED_SCHEMAS = /^(properties|patternProperties|dependentSchemas|dependencies|\$defs|definitions)$/;

interface Subschema {
  schema: Json;
  isProperty: boolean;
  /** The first keyword other than `properties` on the way to it. */
  nestedUnder?: string | undefined;
}

/** Uses a queue and not recursion, since a schema may be nested deeper than the stack. */
function subschemasOf(root: Json): Subschema[] {
  const queue: Subschema[] = [{ schema: root, isProperty: false }];
  for (const { schema, nestedUnder } of queue) {
    for (const keyword of schema.keys) {
      const isProperty = keyword === 'properties';
      for (const child of schemasIn(schema.get(keyword), keyword))
        queue.push({
          schema: child,
          isProperty,
          nestedUnder: nestedUnder ?? (isProperty ? undefined : keyword),
        });
    }
  }
  return queue;
}

function schemasIn(value: Json, keyword: string): Json[] {
  if (NAMED_SCHEMAS.test(keyword)) return value.keys.map((key) => value.get(key));
  if (!APPLICATORS.test(keyword)) return [];
  return isObject(value.value) ? [value] : value.items;
}

/** Completes "An x-mcp-header …". `taken` holds the tool's earlier names, in lower case. */
function faultOf({ schema, isProperty, nestedUnder }: Subschema, taken: Set<string>): string | undefined {
  const name = schema.get(KEYWORD).string;
  if (name === undefined) return 'is not a string';
  const named = `of “${oneLine(name, 60)}”`;
  if (!isHeaderName(name)) return `${named} is not a valid header name`;
  if (nestedUnder) return `${named} is under ${nestedUnder}, but may be nested only under properties`;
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

/** Lists what is wrong with a tool's `x-mcp-header` annotations. */
export function* annotationFaults(inputSchema: Json): Generator<{ sentence: string; at: Json }> {
  const taken = new Set<string>();
  for (const subschema of subschemasOf(inputSchema)) {
    const at = subschema.schema.get(KEYWORD);
    const fault = at.value === undefined ? undefined : faultOf(subschema, taken);
    if (fault) yield { sentence: `An ${KEYWORD} ${fault}.`, at };
  }
}
