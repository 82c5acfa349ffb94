/**
 * The validator cannot be interrupted, so the most that it could do is worked out first. Costs are in units of very
 * roughly 50 ns. They are counted and not timed, so that a file gives the same findings on any machine.
 */
import { asArray, asObject, isObject, type JsonObject } from '../json/values';

const VISIT = 30;
const CLASS = 5000;
const BIG_DIVISION = 200;
const MAX_DEPTH = 300;
const MAX_PATTERN_LENGTH = 300;
const REGEX_STEPS_PER_UNIT = 20;

/** A repeated group of a separator and a run of one class, in either order: `(-[a-z]+)*` or `(\w+\.)+`. */
const SEPARATOR = String.raw`([-_,:;/@ ]|\\[-./])`;
const RUN = String.raw`(\\[dw]|\[(?:\\.|[^\]\\])*\])(?:[*+]|\{\d+,?\d*\})`;
const SEPARATED_RUNS = new RegExp(String.raw`^\((?:\?:)?(?:${SEPARATOR}${RUN}|${RUN}${SEPARATOR})\)$`);

/** If the class cannot match the separator, a text splits into runs in only one way, and backtracks as `x*` does. */
function isUnambiguous(group: string): boolean {
  const [, leading, classAfter, classBefore, trailing] = SEPARATED_RUNS.exec(group) ?? [];
  const separator = (leading ?? trailing)?.at(-1);
  return separator !== undefined && !new RegExp(classAfter ?? classBefore!, 'u').test(separator);
}

/** Escapes and classes are matched too, so that a bracket in one is not taken for the start of a group. */
const INNERMOST_GROUP = /\\.|\[(?:\\.|[^\]\\])*\]|\((?:\\.|\[(?:\\.|[^\]\\])*\]|[^()[\\])*\)(?=[*+{])/gs;

/** Bounds the backtracking of a pattern on a text of this length. Infinite wherever no bound is evident. */
export function patternCost(pattern: string, length: number): number {
  // Backreferences match any amount, and Unicode classes are slow to compile.
  if (pattern.length > MAX_PATTERN_LENGTH || /\\[1-9kpP]/.test(pattern)) return Infinity;
  // Even with a fixed count, such a group has a length that varies.
  const flattened = pattern.replace(INNERMOST_GROUP, (group, start: number) =>
    isUnambiguous(group) ? (pattern[start + group.length] === '{' ? 'x*' : 'x') : group,
  );
  const skeleton = flattened.replace(/\\.|\[(?:\\.|[^\]\\])*\]/gs, 'x').replaceAll('(?:', '(');
  if (/\)[*+{]/.test(skeleton)) return Infinity;
  const count = (sign: RegExp): number => skeleton.match(sign)?.length ?? 0;
  const isAnchored = skeleton.startsWith('^') && !skeleton.includes('|');
  const paths = (length + 1) ** (count(/[*+,]/g) + (isAnchored ? 0 : 1)) * 2 ** count(/[|?]/g);
  return VISIT + pattern.length + (paths * (length + pattern.length)) / REGEX_STEPS_PER_UNIT;
}

/** Paid once for each pattern. Under the `u` flag, every class and dot is compiled for surrogate pairs too. */
const compileCost = (pattern: string): number => CLASS * (1 + (pattern.match(/[.[]|\\[SWD]/g)?.length ?? 0));

/** Every subschema that may be applied, each with the value that it is applied to. */
function* applications(schema: JsonObject, value: unknown): Generator<[schema: unknown, value: unknown]> {
  for (const name of ['not', 'if', 'then', 'else']) yield [schema[name], value];
  for (const name of ['allOf', 'anyOf', 'oneOf'])
    for (const inner of asArray(schema[name])) yield [inner, value];
  if (Array.isArray(value)) {
    const { prefixItems, items, additionalItems, unevaluatedItems, contains } = schema;
    for (const [index, item] of value.entries()) {
      yield [asArray(prefixItems ?? items)[index] ?? additionalItems ?? items, item];
      yield [unevaluatedItems, item];
      yield [contains, item];
    }
  } else if (isObject(value)) {
    const properties = asObject(schema.properties);
    const patterned = Object.values(asObject(schema.patternProperties));
    for (const inner of Object.values(asObject(schema.dependentSchemas ?? schema.dependencies)))
      yield [inner, value];
    for (const [key, member] of Object.entries(value)) {
      yield [Object.hasOwn(properties, key) ? properties[key] : schema.additionalProperties, member];
      yield [schema.unevaluatedProperties, member];
      yield [schema.propertyNames, key];
      for (const inner of patterned) yield [inner, member];
    }
  }
}

/** `root` is that of a `SchemaCopy`, and neither it nor the instance is nested very deeply. */
export function isAffordable(root: JsonObject, instance: unknown, budget: number): boolean {
  const sizes = new Map<object, number>();
  const compiled = new Set<string>();
  let left = budget;

  function matchCost(pattern: string, text: string): number {
    const isNew = !compiled.has(pattern);
    compiled.add(pattern);
    return (isNew ? compileCost(pattern) : 0) + patternCost(pattern, text.length);
  }

  function sizeOf(value: unknown): number {
    if (typeof value !== 'object' || !value) return typeof value === 'string' ? 1 + value.length / 8 : 1;
    if (!sizes.has(value))
      sizes.set(
        value,
        Object.entries(value).reduce((sum, [key, inner]) => sum + sizeOf(key) + sizeOf(inner), 1),
      );
    return sizes.get(value)!;
  }

  /** What the keywords of one schema cost, apart from its subschemas. */
  function* costs(schema: JsonObject, value: unknown): Generator<number> {
    for (const name of ['type', 'enum', 'const']) yield sizeOf(schema[name]);
    if (schema.enum || schema.const) yield sizeOf(value) * (asArray(schema.enum).length + 1);
    if (schema.multipleOf) yield BIG_DIVISION;
    if (typeof value === 'string') {
      yield sizeOf(value);
      if (typeof schema.pattern === 'string') yield matchCost(schema.pattern, value);
    } else if (Array.isArray(value)) {
      yield value.length * (schema.uniqueItems ? 2 * sizeOf(value) : 4);
    } else if (isObject(value)) {
      const keys = Object.keys(value);
      yield 4 * (sizeOf(schema.required) + sizeOf(schema.dependentRequired));
      for (const key of keys) yield 4 * sizeOf(key);
      for (const name of ['properties', 'dependentSchemas', 'dependencies'])
        yield 2 * Object.keys(asObject(schema[name])).length;
      for (const pattern of Object.keys(asObject(schema.patternProperties)))
        for (const key of ['', ...keys]) yield sizeOf(key) + matchCost(pattern, key);
    }
  }

  function visit(schema: JsonObject, value: unknown, depth: number): boolean {
    if (depth > MAX_DEPTH || (left -= VISIT + depth) < 0) return false;
    for (const cost of costs(schema, value)) if (!((left -= cost) >= 0)) return false;
    for (const [inner, part] of applications(schema, value))
      if (isObject(inner) && !visit(inner, part, depth + 1)) return false;
    return true;
  }

  return visit(root, instance, 0);
}
