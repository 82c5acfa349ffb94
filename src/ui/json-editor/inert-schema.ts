import { asObject, isObject, type JsonObject } from '../../core/json/values';

const MAX_DEPTH = 64;

const SUBSCHEMAS = new Set([
  'allOf',
  'anyOf',
  'oneOf',
  'not',
  'if',
  'then',
  'else',
  'items',
  'prefixItems',
  'additionalItems',
  'contains',
  'additionalProperties',
  'propertyNames',
]);
const SCHEMA_MAPS = new Set(['properties', '$defs', 'definitions', 'dependentSchemas']);

const isString = (value: unknown): value is string => typeof value === 'string';
const isStrings = (value: unknown): boolean => Array.isArray(value) && value.every(isString);

/** Whether a keyword without subschemas can pass as it is. */
function isHarmless(name: string, value: unknown): boolean {
  switch (name) {
    case '$ref':
      return isString(value) && /^#(\/|$)/.test(value);
    case 'type':
      return isString(value) || isStrings(value);
    case 'required':
      return isStrings(value);
    case 'enum':
    case 'examples':
      return Array.isArray(value) && isShallow(value);
    case 'const':
    case 'default':
      return isShallow(value);
    case 'title':
    case 'description':
    case 'format':
      return isString(value);
    default:
      return (
        /^(min|max|exclusive|multipleOf|uniqueItems)/.test(name) &&
        ['number', 'boolean'].includes(typeof value)
      );
  }
}

/**
 * The part of a server's schema that is safe to hand to Monaco. Left out are references to other documents,
 * Markdown (which can show images), patterns (one could stall the worker that all editors share),
 * and keywords of the wrong type (on which the worker throws).
 */
export function inertSchema(schema: unknown, depth = 0): JsonObject | boolean {
  if (typeof schema === 'boolean') return schema;
  if (!isObject(schema) || depth > MAX_DEPTH) return {};
  const inert = (child: unknown): unknown => inertSchema(child, depth + 1);

  const kept: JsonObject = {};
  for (const [name, value] of Object.entries(schema)) {
    if (SCHEMA_MAPS.has(name)) {
      kept[name] = Object.fromEntries(
        Object.entries(asObject(value)).map(([key, child]) => [key, inert(child)]),
      );
    } else if (SUBSCHEMAS.has(name)) kept[name] = Array.isArray(value) ? value.map(inert) : inert(value);
    else if (isHarmless(name, value)) kept[name] = value;
  }
  // Without its patterns, the schema can no longer tell which members are additional.
  if ('patternProperties' in schema) delete kept.additionalProperties;
  return kept;
}

function isShallow(value: unknown, depth = 0): boolean {
  if (typeof value !== 'object' || value === null) return true;
  return depth < MAX_DEPTH && Object.values(value).every((child) => isShallow(child, depth + 1));
}
