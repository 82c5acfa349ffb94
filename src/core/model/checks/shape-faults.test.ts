import { describe, expect, it } from 'vitest';
import * as z from 'zod/mini';
import { Json } from '../../json/json';
import { shapeFaults } from './shape-faults';

const said = (shape, a) =>
  shapeFaults(z.object({ a: shape }), Json.parse(JSON.stringify({ a }))).map(({ message }) => message);

const cat = z.object({ kind: z.literal('cat'), mood: z.optional(z.enum(['calm', 'cross'])) });
const dog = z.object({ kind: z.literal('dog'), tricks: z.number() });
const untagged = z.union([z.object({ text: z.string() }), z.object({ x: z.number(), y: z.number() })]);

describe.each([
  ['no locale', undefined],
  ['the English locale, which importing all of zod sets', z.locales.en().localeError],
])('with %s', (_, localeError) => {
  it.each([
    [z.string(), undefined, 'a must be a string, and is missing.'],
    [z.int(), 1.5, 'a must be an integer, and is 1.5.'],
    [z.number().check(z.gte(0)), -1, 'a must be at least 0, and is -1.'],
    [z.array(z.number()).check(z.maxLength(1)), [1, 2], 'a must be at most 1 long, and is an array of 2.'],
    [z.string().check(z.regex(/^\d+$/, 'digits')), 'x', 'a must be digits, and is "x".'],
    [
      z.string().check(z.regex(/^\d+$/)),
      'x',
      'a must be in one of the forms that the specification allows, and is "x".',
    ],
    [z.union([z.string(), z.null()]), 1, 'a must be a string or null, and is 1.'],
    [z.union([cat, dog]), { kind: 'dog' }, 'a.tricks must be a number, and is missing.'],
    [z.union([cat, dog]), { kind: 'cat', mood: 1 }, 'a.mood must be "calm" or "cross", and is 1.'],
    [z.union([cat, dog]), { kind: 'eel' }, 'a.kind must be "cat" or "dog", and is "eel".'],
    [z.discriminatedUnion('kind', [cat, dog]), {}, 'a.kind must be "cat" or "dog", and is missing.'],
    [z.union([cat, dog], 'a pet'), { kind: 'eel' }, 'a must be a pet, and is an object.'],
    [
      z.object({ password: z.number() }),
      { password: 'hunter2' },
      'a.password must be a number, and is a string.',
    ],
  ])('words fault %#', (shape, value, sentence) => {
    z.config({ localeError });
    expect(said(shape, value)).toEqual([sentence]);
  });
});

it('takes the alternative that lacks the least', () => {
  expect(said(untagged, { x: '', y: '' })).toEqual([
    expect.stringMatching(/^a\.x /),
    expect.stringMatching(/^a\.y /),
  ]);
});

it('gives a few faults of very many', () => {
  expect(said(z.array(z.string()), Array(100).fill(0))).toHaveLength(20);
  expect(said(z.array(z.string()), Array(300_000).fill(0))[0]).toBe('a[0] must be a string, and is 0.');
});

it('finds no fault with a value that is too deep to follow', () => {
  const nested = z.array(z.lazy(() => nested));
  expect(shapeFaults(nested, Json.parse('['.repeat(50_000) + ']'.repeat(50_000)))).toEqual([]);
});
