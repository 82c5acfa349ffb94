/**
 * A schema is handed on parsed, and parsing rounds a number such as a 64-bit id. So a subschema with such a number
 * also carries the text of the keyword that holds it, from which forms take their defaults, choices and limits.
 */
import type { Json } from '../json/json';
import { parseJson } from '../json/parse';
import { arrayText, compact, objectText, type Member } from '../json/text';
import { asObject, asString, isObject, type JsonObject } from '../json/values';

export const WRITTEN = 'x-wirelens-written';
const HOLDS_VALUES = /^(default|const|enum|examples|minimum|maximum|exclusive(Min|Max)imum|multipleOf)$/;
/** Their keys are names, not keywords. */
const HOLDS_SCHEMAS_BY_NAME = /^(properties|patternProperties|dependentSchemas|\$defs|definitions)$/;

/** Fifteen digits always survive. */
const mayBeRounded = (value: unknown): boolean =>
  typeof value === 'number'
    ? !Number.isSafeInteger(value) &&
      (Number.isInteger(value) || Number(value.toPrecision(15)) !== value || !Number.isFinite(value))
    : typeof value === 'object' && value !== null && Object.values(value).some(mayBeRounded);

/** The parsed schema, with the text of its long numbers. Undefined if it is nested too deeply. */
export function schemaFrom(json: Json): unknown {
  const { plain } = json;
  return mayBeRounded(plain) ? annotated(json, true) : plain;
}

function annotated(json: Json, isSchema: boolean): unknown {
  if (Array.isArray(json.value)) return json.items.map((item) => annotated(item, true));
  if (!isObject(json.value)) return json.value;
  const written: Member[] = [];
  const members = json.keys.map((key): [string, unknown] => {
    const member = json.get(key);
    if (!isSchema || !HOLDS_VALUES.test(key))
      return [key, annotated(member, !isSchema || !HOLDS_SCHEMAS_BY_NAME.test(key))];
    if (mayBeRounded(member.value)) written.push([key, compact(member.text)]);
    return [key, member.value];
  });
  if (written.length > 0) members.push([WRITTEN, Object.fromEntries(written)]);
  return Object.fromEntries(members);
}

/** The JSON text of a keyword whose parsed value may have lost digits. */
export function writtenText(schema: JsonObject, keyword: string): string | undefined {
  const text = asString(asObject(schema[WRITTEN])[keyword]);
  // A server could write this member itself.
  const parsed = text === undefined ? undefined : parseJson(text);
  return parsed?.ok && JSON.stringify(parsed.value) === JSON.stringify(schema[keyword]) ? text : undefined;
}

/** As JSON.stringify would write it, with every digit. */
export function schemaText(schema: unknown): string {
  if (Array.isArray(schema)) return arrayText(schema.map(schemaText));
  if (!isObject(schema)) return JSON.stringify(schema);
  const keys = Object.keys(schema).filter((key) => key !== WRITTEN && schema[key] !== undefined);
  return objectText(keys.map((key) => [key, writtenText(schema, key) ?? schemaText(schema[key])]));
}
