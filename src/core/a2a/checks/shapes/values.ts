import { isObject } from '../../../json/values';
import { oneLine } from '../../../model/phrases';
import type { A2aRule } from '../rule';
import { TIMESTAMP_FORMAT } from './rules';
import type { Shape } from './walk';

/** Describes a value by its type alone, since any value might be a secret. */
function typeOf(value: unknown): string {
  if (value === undefined) return 'missing';
  if (value === null) return 'null';
  if (typeof value === 'object') return Array.isArray(value) ? 'an array' : 'an object';
  return value === '' ? 'empty' : `a ${typeof value}`;
}

export const mustBe = (wanted: string, value: unknown): string =>
  `must be ${wanted}, and is ${typeOf(value)}`;

/** For a value that is meant to be one of a few known words. */
export const shown = (value: unknown): string =>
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
      ? walk.fault('is empty, and needs at least one entry', rule && { rule })
      : list(value, walk);
}

export const mapOf =
  (item: Shape): Shape =>
  (value, walk) => {
    if (!isObject(value)) return walk.fault(mustBe('an object', value));
    for (const [key, inner] of Object.entries(value)) walk.enter(key, item, inner);
  };

export const TEXTS = listOf(TEXT);
