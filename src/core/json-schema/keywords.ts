/** The keywords of JSON Schema that a validator acts on, and what each may hold in each dialect. */
import { isObject } from '../json/values';
import { WRITTEN } from './digits';

export const JSON_TYPES = ['object', 'array', 'string', 'number', 'integer', 'boolean', 'null'];

/** A draft's number, or its year. */
export type Dialect = 4 | 6 | 7 | 2019 | 2020;

export interface Keyword {
  /** Subschemas: one, a list, or some by name. Or else a plain value that passes this test. */
  holds: 'schema' | 'list' | 'map' | ((value: unknown) => boolean);
  since?: Dialect;
  until?: Dialect;
}

const isNumber = (value: unknown): boolean => typeof value === 'number';
const isBoolean = (value: unknown): boolean => typeof value === 'boolean';
const isString = (value: unknown): boolean => typeof value === 'string';
const isNames = (value: unknown): boolean => Array.isArray(value) && value.every(isString);
const isType = (value: unknown): boolean =>
  [value].flat().every((type) => JSON_TYPES.includes(type as string));

const each = (names: string, keyword: Keyword): [string, Keyword][] =>
  names.split(' ').map((name) => [name, keyword]);

/** A name comes twice where a draft changed what it holds. */
const KEYWORDS: [string, Keyword][] = [
  ...each('type', { holds: isType }),
  ...each('enum', { holds: Array.isArray }),
  ...each('const', { holds: () => true, since: 6 }),
  ...each('required', { holds: isNames }),
  ...each('pattern format', { holds: isString }),
  ...each('uniqueItems', { holds: isBoolean }),
  ...each('minimum maximum minLength maxLength minItems maxItems minProperties maxProperties', {
    holds: isNumber,
  }),
  ...each('multipleOf', { holds: (value) => isNumber(value) && (value as number) > 0 }),
  ...each('exclusiveMinimum exclusiveMaximum', { holds: isBoolean, until: 4 }),
  ...each('exclusiveMinimum exclusiveMaximum', { holds: isNumber, since: 6 }),
  ...each('minContains maxContains', { holds: isNumber, since: 2019 }),
  ...each('dependentRequired', {
    holds: (value) => isObject(value) && Object.values(value).every(isNames),
    since: 2019,
  }),
  ...each('not items additionalProperties', { holds: 'schema' }),
  ...each('additionalItems', { holds: 'schema', until: 2019 }),
  ...each('contains propertyNames', { holds: 'schema', since: 6 }),
  ...each('if then else', { holds: 'schema', since: 7 }),
  ...each('unevaluatedItems unevaluatedProperties', { holds: 'schema', since: 2019 }),
  ...each('allOf anyOf oneOf', { holds: 'list' }),
  ...each('items', { holds: 'list', until: 2019 }),
  ...each('prefixItems', { holds: 'list', since: 2020 }),
  ...each('properties patternProperties', { holds: 'map' }),
  ...each('dependencies', { holds: 'map', until: 7 }),
  ...each('dependentSchemas', { holds: 'map', since: 2019 }),
  // Kept so that a violation can quote a limit with all its digits.
  ...each(WRITTEN, { holds: () => true }),
  // The validator does not follow these faithfully, so they count as parts that cannot be applied.
  ...each('$dynamicRef $recursiveRef', { holds: () => false, since: 2019 }),
];

/** What each keyword may hold. A lenient reading adds those of other dialects, unless they mean something else here. */
export function keywordsOf(dialect: Dialect, isLenient: boolean): Map<string, Keyword['holds'][]> {
  const keywords = new Map<string, Keyword['holds'][]>();
  for (const [name, { holds, since = dialect, until = dialect }] of KEYWORDS) {
    const applies = (since <= dialect && dialect <= until) || (isLenient && !name.startsWith('exclusiveM'));
    if (applies) keywords.set(name, [...(keywords.get(name) ?? []), holds]);
  }
  keywords.delete(isLenient ? '$recursiveRef' : 'format');
  return keywords;
}

export function dialectNamed(uri: string): Dialect | undefined {
  const match =
    /^https?:\/\/json-schema\.org\/(?:draft-0([467])|draft\/(2019(?=-09)|2020(?=-12))-\d\d)\/schema#?$/.exec(
      uri,
    );
  return match ? (Number(match[1] ?? match[2]) as Dialect) : undefined;
}
