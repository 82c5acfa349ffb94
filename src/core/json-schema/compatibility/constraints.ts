/** The keywords that limit a value without describing its parts, and whether a sender's meet a receiver's. */
import type { Json } from '../../json/json';
import { compareNumbers } from '../../json/numbers';
import { compact } from '../../json/text';
import { type Alternative, identityOf, type Kind, kindOf } from './alternatives';

/** A keyword of the receiver that the sender may not meet. Each side is its text there, such as `maximum 10`. */
export interface Unmet {
  sender: string | undefined;
  receiver: string;
  /** Whether it is stricter cannot be told. */
  isUncertain?: boolean;
}

interface Range {
  kinds: Kind[];
  /** The inclusive keyword first. */
  keywords: string[];
  /** 1 for an upper limit. */
  sign: 1 | -1;
  measure(value: Json): string;
}

const ranges = (kinds: Kind[], lower: string[], upper: string[], measure: Range['measure']): Range[] => [
  { kinds, keywords: lower, sign: -1, measure },
  { kinds, keywords: upper, sign: 1, measure },
];

const RANGES = [
  ...ranges(
    ['integer', 'number'],
    ['minimum', 'exclusiveMinimum'],
    ['maximum', 'exclusiveMaximum'],
    ({ text }) => text,
  ),
  ...ranges(['string'], ['minLength'], ['maxLength'], ({ string }) => `${Array.from(string!).length}`),
  ...ranges(['array'], ['minItems'], ['maxItems'], ({ items }) => `${items.length}`),
  ...ranges(['object'], ['minProperties'], ['maxProperties'], ({ keys }) => `${keys.length}`),
];

interface Limit {
  number: string;
  isExclusive: boolean;
  text: string;
}

const isWithin = (a: Omit<Limit, 'text'>, b: Limit, { sign }: Range): boolean =>
  (sign * compareNumbers(a.number, b.number) || Number(b.isExclusive) - Number(a.isExclusive)) <= 0;

function limitOf(way: Alternative, range: Range, kind: Kind): Limit | undefined {
  const limits = range.keywords.flatMap((keyword, index) =>
    way.all(keyword).flatMap(({ number, text: written }): Limit | [] => {
      // Zod writes the safe integers' limits for every integer, and no length is below 0.
      if (number === undefined || Math.abs(number) === Number.MAX_SAFE_INTEGER) return [];
      if (number === 0 && /^min[A-Z]/.test(keyword)) return [];
      const text = `${keyword} ${written}`;
      return index === 1 && kind === 'integer' && Number.isSafeInteger(number)
        ? { number: `${number - range.sign}`, isExclusive: false, text }
        : { number: written, isExclusive: index === 1, text };
    }),
  );
  return limits.find((limit) => limits.every((other) => isWithin(limit, other, range)));
}

export const maxItemsOf = (way: Alternative): number =>
  Math.min(...way.all('maxItems').map(({ number }) => number ?? Infinity));

function* unmetRanges(sender: Alternative, receiver: Alternative, kind: Kind): Generator<Unmet> {
  const values = sender.values && [...sender.values.values()].filter((value) => kindOf(value) === kind);
  for (const range of RANGES.filter(({ kinds }) => kinds.includes(kind))) {
    const [own, limit] = [limitOf(sender, range, kind), limitOf(receiver, range, kind)];
    if (!limit || (own && isWithin(own, limit, range))) continue;
    if (
      values?.every((value) => isWithin({ number: range.measure(value), isExclusive: false }, limit, range))
    )
      continue;
    yield { sender: own?.text, receiver: limit.text };
  }
}

const CONDITIONS = ['not', 'if', 'then', 'else', '$dynamicRef'];

/** Two of these are known to agree only if they are equal. */
const OTHERS: Record<Kind, string[]> = {
  object: [
    'propertyNames',
    'patternProperties',
    'dependentRequired',
    'dependentSchemas',
    'dependencies',
    'unevaluatedProperties',
  ],
  array: ['uniqueItems', 'contains', 'minContains', 'maxContains', 'unevaluatedItems'],
  string: ['pattern', 'format'],
  integer: ['multipleOf'],
  number: ['multipleOf'],
  boolean: [],
  null: [],
};

/** Generators write these, though they limit nothing. */
const IDLE = new Set(['uniqueItems false', 'propertyNames {"type":"string"}']);

/** Rounded, since 0.3 / 0.1 is not quite 3. */
const isMultiple = (a: Json, b: Json): boolean =>
  Number.isInteger(Number((Number(a.number) / Number(b.number)).toPrecision(15)));

function* unmetOthers(sender: Alternative, receiver: Alternative, kind: Kind): Generator<Unmet> {
  for (const keyword of [...OTHERS[kind], ...CONDITIONS]) {
    const own = sender.all(keyword);
    const textOf = ({ text }: Json): string => `${keyword} ${compact(text)}`;
    for (const wanted of receiver.all(keyword)) {
      const implies = (given: Json): boolean =>
        identityOf(given) === identityOf(wanted) || (keyword === 'multipleOf' && isMultiple(given, wanted));
      if (IDLE.has(textOf(wanted)) || own.some(implies)) continue;
      const isUncertain =
        (own.length > 0 && keyword !== 'multipleOf') ||
        sender.values !== undefined ||
        // Zod 4 spells each format out as a pattern.
        (keyword === 'pattern' && sender.all('format').length > 0);
      yield { sender: own[0] && textOf(own[0]), receiver: textOf(wanted), isUncertain };
    }
  }
}

export const unmetConstraints = (sender: Alternative, receiver: Alternative, kind: Kind): Unmet[] => [
  ...unmetRanges(sender, receiver, kind),
  ...unmetOthers(sender, receiver, kind),
];
