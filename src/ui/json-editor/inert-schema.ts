import { writtenText } from '../../core/json-schema/digits';
import { keyOfStep, ownMember } from '../../core/json-schema/pointer';
import { asObject, isDeeperThan, isObject, percentDecoded, type JsonObject } from '../../core/json/values';
import { inert } from '../../core/model/inert';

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

/** Monaco quotes names and values in its suggestions and diagnostics, and does not escape control characters there. */
const holdsControl = (value: unknown): boolean =>
  isString(value)
    ? inert(value) !== value
    : typeof value === 'object' && value !== null && Object.entries(value).flat().some(holdsControl);

/**
 * Whether a `$ref` points to a subschema. A reference to anything else, such as a `default`, would make Monaco use
 * an unfiltered value as a schema.
 */
function namesSubschema(reference: string, root: unknown): boolean {
  // Monaco decodes before it splits, and takes a second # for the end.
  const [document, ...steps] = percentDecoded(reference).split('/');
  if (document !== '#' || reference.lastIndexOf('#') > 0 || holdsControl(steps)) return false;
  let [node, isSchema] = [root, true];
  for (const step of steps) {
    if (isSchema && !SUBSCHEMAS.has(step) && !SCHEMA_MAPS.has(step)) return false;
    node = ownMember(node, keyOfStep(step));
    isSchema = !Array.isArray(node) && !(isSchema && SCHEMA_MAPS.has(step));
  }
  return isSchema && node !== undefined;
}

/** Monaco's own escaping lets it drop what is in angle brackets, and make links of addresses. */
const asMarkdown = (text: string): string =>
  inert(text)
    .replace(/[!-/:-@[-`{-~]/g, '\\$&')
    .replace(/\n\s*/g, '\n\n');

/** Whether a keyword without subschemas can pass as it is. */
function isHarmless(name: string, value: unknown, root: unknown): boolean {
  switch (name) {
    case '$ref':
      return isString(value) && namesSubschema(value, root);
    case 'type':
      return isString(value) || isStrings(value);
    case 'required':
      return isStrings(value);
    case 'enum':
    case 'examples':
      return Array.isArray(value) && !isDeeperThan(MAX_DEPTH, value);
    case 'const':
    case 'default':
      return !isDeeperThan(MAX_DEPTH, value);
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
 * its Markdown (which can show images), patterns (one could stall the worker that all editors share),
 * keywords of the wrong type (on which the worker throws), names and values with a control character,
 * and numbers that it would suggest rounded.
 */
export function inertSchema(schema: unknown, depth = 0, root = schema): JsonObject | boolean {
  if (typeof schema === 'boolean') return schema;
  if (!isObject(schema) || depth > MAX_DEPTH) return {};
  const below = (child: unknown): unknown => inertSchema(child, depth + 1, root);

  const kept: JsonObject = {};
  for (const [name, value] of Object.entries(schema)) {
    if (SCHEMA_MAPS.has(name)) {
      kept[name] = Object.fromEntries(
        Object.entries(asObject(value)).flatMap(([key, child]) =>
          holdsControl(key) ? [] : [[key, below(child)]],
        ),
      );
    } else if (SUBSCHEMAS.has(name)) kept[name] = Array.isArray(value) ? value.map(below) : below(value);
    else if (isHarmless(name, value, root) && !holdsControl(value) && !writtenText(schema, name))
      kept[name] = value;
  }
  const words = [schema.title, schema.description].filter(isString).join('\n');
  if (words) kept.markdownDescription = asMarkdown(words);
  // Without its patterns, or some of its names, the schema can no longer tell which members are additional.
  if ('patternProperties' in schema || holdsControl(Object.keys(asObject(schema.properties))))
    delete kept.additionalProperties;
  return kept;
}
