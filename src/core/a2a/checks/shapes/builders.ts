/** The building blocks of shapes: values, lists and objects. */
import { isObject, type JsonObject } from '../../../json/values';
import { oneLine } from '../../../model/phrases';
import { snakeCase } from '../../member';
import type { A2aRule } from '../rule';
import { FIELD_NAME, KIND_MEMBER, TIMESTAMP_FORMAT } from './rules';
import type { Shape, Walk } from './walk';

/** Describes a value by its type alone, since any value might be a secret. */
function typeOf(value: unknown): string {
  if (value === undefined) return 'missing';
  if (value === null) return 'null';
  if (typeof value === 'object') return Array.isArray(value) ? 'an array' : 'an object';
  return value === '' ? 'empty' : `a ${typeof value}`;
}

const mustBe = (wanted: string, value: unknown): string => `must be ${wanted}, and is ${typeOf(value)}`;

/** For a value that is meant to be one of a few known words. */
const shown = (value: unknown): string =>
  typeof value === 'string' && value !== '' ? `“${oneLine(value, 40)}”` : typeOf(value);

const typed =
  (wanted: string, fits: (value: unknown) => boolean): Shape =>
  (value, walk) => {
    if (!fits(value)) walk.fault(mustBe(wanted, value));
  };

export const TEXT = typed('a string', (value) => typeof value === 'string');
/** To a proto, an empty string is one that is not set. */
export const SET_TEXT = typed('a non-empty string', (value) => typeof value === 'string' && value !== '');
export const FLAG = typed('true or false', (value) => typeof value === 'boolean');
export const INTEGER = typed('an integer', Number.isInteger);
/** Proto JSON may put a number in quotes. */
export const PROTO_INTEGER = typed(
  'an integer',
  (value) => Number.isInteger(value) || (typeof value === 'string' && /^-?\d+$/.test(value)),
);
/** An object with any members. */
export const STRUCT = typed('an object', isObject);
export const ANYTHING: Shape = () => {};

/** In either alphabet, with or without padding, as proto JSON allows. */
export const BASE64: Shape = (value, walk) => {
  if (typeof value !== 'string') walk.fault(mustBe('a string in base64', value));
  else if (/[^\w+/=\r\n-]|=[\w+/-]/.test(value)) walk.fault('is not base64');
};

export const TIMESTAMP: Shape = (value, walk) => {
  const fits = typeof value === 'string' && /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?Z$/.test(value);
  if (!fits || Number.isNaN(Date.parse(value)))
    walk.faultOnce(`must be a time in ISO 8601 that ends in Z, and is ${shown(value)}`, {
      rule: TIMESTAMP_FORMAT,
    });
};

export function word(words: string[], rule?: A2aRule): Shape {
  const wanted = words.length > 3 ? `a name such as ${words[1]}` : words.join(' or ');
  return (value, walk) => {
    if (words.includes(value as string)) return;
    const problem = `must be ${wanted}, and is ${shown(value)}`;
    if (rule) walk.faultOnce(problem, { rule });
    else walk.fault(problem);
  };
}

export const listOf =
  (item: Shape): Shape =>
  (value, walk) => {
    if (!Array.isArray(value)) return walk.fault(mustBe('an array', value));
    for (let index = 0; index < value.length && !walk.isFull; index++) walk.enter(index, item, value[index]);
  };

export function filledListOf(item: Shape, rule?: A2aRule): Shape {
  const list = listOf(item);
  return (value, walk) =>
    Array.isArray(value) && value.length === 0
      ? walk.fault('is empty, and needs at least one entry', { rule })
      : list(value, walk);
}

export const mapOf =
  (item: Shape): Shape =>
  (value, walk) => {
    if (!isObject(value)) return walk.fault(mustBe('an object', value));
    for (const [key, inner] of Object.entries(value)) walk.enter(key, item, inner);
  };

export const TEXTS = listOf(TEXT);

export type Members = Record<string, Shape>;

export interface Options {
  /** The rule that faults in it break, except those in inner objects that have a rule of their own. */
  rule?: A2aRule | undefined;
  /** Further members, of which it has exactly one. */
  oneOf?: Members;
  also?: ((value: JsonObject, walk: Walk) => void) | undefined;
}

interface Field {
  name: string;
  snakeName: string | undefined;
  isRequired: boolean;
  /** Its bit in the mask that `presenceOf` returns. */
  bit: number;
  shape: Shape;
}

const fieldsOf = (members: Members, firstBit = 0): Field[] =>
  Object.entries(members).map(([key, shape], index) => {
    const name = key.replace('*', '');
    const snakeName = snakeCase(name);
    return {
      name,
      snakeName: snakeName === name ? undefined : snakeName,
      isRequired: name !== key,
      bit: 1 << (firstBit + index),
      shape,
    };
  });

/** Many serializers write null for a member that is not set. */
const isSet = (value: unknown): boolean => value !== undefined && value !== null;

/** Gives a bit mask of the fields that an object has. Listing its keys is faster than looking up each field. */
function presenceOf(fields: Field[]): (holder: JsonObject) => number {
  const bits = new Map<string, number>();
  for (const { name, snakeName = name, bit } of fields)
    for (const key of [name, snakeName]) bits.set(key, (bits.get(key) ?? 0) | bit);
  return (holder) => {
    let present = 0;
    for (const key in holder) present |= bits.get(key) ?? 0;
    return present;
  };
}

/** Checks one member, and returns whether it is there. */
function visit(holder: JsonObject, { name, snakeName, isRequired, shape }: Field, walk: Walk): boolean {
  const value = holder[name];
  if (isSet(value)) {
    walk.enter(name, shape, value);
    return true;
  }
  if (snakeName === undefined || walk.encoding === '0.3' || !isSet(holder[snakeName])) {
    if (isRequired) walk.fault('is missing', { under: [name] });
    return false;
  }
  if (walk.encoding === '1.0')
    walk.faultOnce(`must be named ${name}`, { rule: FIELD_NAME, under: [snakeName] });
  walk.enter(snakeName, shape, holder[snakeName]);
  return true;
}

function visitOne(holder: JsonObject, choices: Field[], present: number, walk: Walk): void {
  let count = 0;
  for (const field of choices) if (present & field.bit && visit(holder, field, walk)) count++;
  // Where any JSON value will do, null is one.
  if (count === 1 || (count === 0 && choices.some(({ name, shape }) => shape === ANYTHING && name in holder)))
    return;
  walk.fault(
    `must have exactly one of ${choices.map(({ name }) => name).join(', ')}, and has ${count || 'none'}`,
  );
}

/** A star marks a required member. Unknown members are ignored, as both versions ask. */
export function object(members: Members, { rule, oneOf, also }: Options = {}): Shape {
  const fields = fieldsOf(members);
  const choices = oneOf && fieldsOf(oneOf, fields.length);
  const presentIn = presenceOf([...fields, ...(choices ?? [])]);
  return (value, walk) => {
    const outer = walk.rule;
    walk.rule = rule ?? outer;
    if (isObject(value)) {
      if (walk.encoding === '1.0' && isSet(value.kind))
        walk.faultOnce('belongs to 0.3, and is gone from 1.0', { rule: KIND_MEMBER, under: ['kind'] });
      const present = presentIn(value);
      for (const field of fields) if (present & field.bit || field.isRequired) visit(value, field, walk);
      if (choices) visitOne(value, choices, present, walk);
      also?.(value, walk);
    } else walk.fault(mustBe('an object', value));
    walk.rule = outer;
  };
}

export const exactlyOneOf = (oneOf: Members, rule?: A2aRule): Shape => object({}, { oneOf, rule });

/** An object whose member `tag` says which of the shapes it has. */
export function tagged(tag: string, shapes: Members, rule?: A2aRule): Shape {
  const byTag = new Map<unknown, Shape>(Object.entries(shapes));
  const wanted = Object.keys(shapes).join(' or ');
  return (value, walk) => {
    if (!isObject(value)) return walk.fault(mustBe('an object', value), { rule });
    const shape = byTag.get(value[tag]);
    if (shape) shape(value, walk);
    else walk.fault(`must be ${wanted}, and is ${shown(value[tag])}`, { rule, under: [tag] });
  };
}
