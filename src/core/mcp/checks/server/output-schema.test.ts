import { Validator } from '@cfworker/json-schema';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { patternCost } from '../../../json-schema/cost';
import { Json } from '../../../json/json';
import { pathText } from '../../../json/path';
import { OutputSchema } from './output-schema';

function check(schema, value, revision = '2026-07-28', text = JSON.stringify(value)) {
  return new OutputSchema(schema, revision).check(Json.parse(`{"out":${text}}`).get('out'), text.length);
}
const outcome = (...given) => {
  const verdict = check(...given);
  return verdict ? (verdict.doubt ? 'doubt' : 'breaks') : 'fits';
};
const draft = (name) => ({ $schema: `http://json-schema.org/draft-0${name}/schema#` });
const RUNAWAY = '^(a+)+$';
const BAIT = `${'a'.repeat(60)}!`;

describe('a violation', () => {
  const point = {
    type: 'object',
    properties: { x: { minimum: 0 } },
    required: ['x'],
    additionalProperties: false,
  };
  const schema = {
    properties: { 'a/b': { items: { anyOf: [{ $ref: '#/$defs/a%20point' }, { type: 'null' }] } } },
    $defs: { 'a point': point },
  };
  it.each([
    [{ x: -1 }, 'out["a/b"][1].x', /x must be at least 0\.$/],
    [{}, 'out["a/b"][1].x', /x is required\.$/],
    [
      { x: 0, password: 'hunter2' },
      'out["a/b"][1].password',
      /^The result breaks the tool’s outputSchema: \S+\.password is not allowed\.$/,
    ],
    ['hunter2', 'out["a/b"][1]', /\[1] matches none of its variants/],
  ])('in %j is found at %s', (item, path, words) => {
    const { at, message } = check(schema, { 'a/b': [null, item] });
    expect([pathText(at.path), message]).toEqual([path, expect.stringMatching(words)]);
  });
});

describe('dialects', () => {
  const beside = { $ref: '#/definitions/any', type: 'string', definitions: { any: {} } };
  it.each([
    ['format is an annotation', { format: 'email' }, 'x', 'fits'],
    [
      'a property may be named like a keyword',
      { properties: { format: { type: 'string' } } },
      { format: 1 },
      'breaks',
    ],
    ['2020-12 reads what is beside a $ref', beside, 1, 'breaks'],
    ['draft 7 does not', { ...beside, ...draft(7) }, 1, 'fits'],
    ['2025-06-18 may mean either', beside, 1, 'fits', '2025-06-18'],
    ['so may its $schema that is no string', { ...beside, $schema: 7 }, 1, 'fits', '2025-06-18'],
    ['draft 7 has no prefixItems', { ...draft(7), prefixItems: [false] }, [1], 'fits'],
    ['draft 7 has tuples in items', { ...draft(7), items: [{}], additionalItems: false }, [1, 2], 'breaks'],
    ['2020-12 has not', { items: [false] }, [1], 'doubt'],
    ['draft 7 has dependencies', { ...draft(7), dependencies: { a: ['b'] } }, { a: 1 }, 'breaks'],
    ['2020-12 has none', { dependencies: { a: ['b'] } }, { a: 1 }, 'fits'],
    ['draft 4 has flags for bounds', { ...draft(4), minimum: 1, exclusiveMinimum: true }, 1, 'breaks'],
    [
      '2019-09 is known',
      { $schema: 'https://json-schema.org/draft/2019-09/schema', items: [false] },
      [1],
      'breaks',
    ],
    [
      'an unknown one is not guessed at',
      { $schema: 'https://schemas.invalid/own', type: 'string' },
      1,
      'doubt',
    ],
    [
      'an embedded schema has pointers of its own',
      { $defs: { a: false }, items: { $id: 'inner', $defs: { a: true }, $ref: '#/$defs/a' } },
      [1],
      'doubt',
    ],
  ])('%s', (_, schema, value, expected, revision) => {
    expect(outcome(schema, value, revision)).toBe(expected);
  });
});

describe('what cannot be applied', () => {
  const doubling = Object.fromEntries(
    Array.from({ length: 60 }, (_, level) => [
      level,
      { allOf: [0, 1].map(() => ({ $ref: `#/$defs/${level + 1}` })) },
    ]),
  );
  const many = Array.from({ length: 20_000 }, (_, index) => index);
  it.each([
    ['a runaway pattern', { pattern: RUNAWAY }, BAIT],
    ['a polynomial one', { pattern: 'a*a*a*a*a*a*a*a*b' }, 'a'.repeat(500)],
    ['a quadratic one on a long text', { pattern: 'a+b' }, 'a'.repeat(1e6)],
    ['one made of options', { pattern: `^${'a?'.repeat(50)}${'a'.repeat(50)}$` }, 'a'.repeat(50)],
    [
      'one for property names',
      { patternProperties: { [RUNAWAY]: {} }, additionalProperties: false },
      { [BAIT]: 1 },
    ],
    [
      'one of separated runs that touch',
      { pattern: `^${'(-[a-z]+){1}([a-z]+-){1}'.repeat(10)}$` },
      `${`-${'a'.repeat(30)}-`.repeat(10)}!`,
    ],
    ['one that is negated', { not: { pattern: RUNAWAY } }, BAIT],
    ['one in a choice', { oneOf: [{ pattern: RUNAWAY }, { type: 'string' }] }, BAIT],
    ['one in a condition', { if: { pattern: RUNAWAY }, else: true, ...JSON.parse('{"then":false}') }, BAIT],
    [
      'many that are slow to compile',
      { anyOf: many.slice(0, 500).map((n) => ({ pattern: `^${'.'.repeat(280)}${n}` })) },
      '😀',
    ],
    ['one that does not compile', { pattern: '(?P<a>x)' }, 'x'],
    ['references that double', { $ref: '#/$defs/0', $defs: { ...doubling, 60: {} } }, 1],
    ['a reference to itself', { $ref: '#' }, 1],
    ['a reference to nothing', { not: { $ref: '#/__proto__' } }, 1],
    ['a remote reference', { not: { $ref: 'https://schemas.invalid/a' } }, 1],
    ['a dynamic reference', { not: { $dynamicRef: '#a' } }, 1],
    ['uniqueness among many', { uniqueItems: true }, many],
    ['a long enum for many', { items: { enum: many } }, many],
    ['a huge value', { items: {} }, Array(1e6).fill(0)],
    ['a masked string', { items: { anyOf: [{ pattern: '^sk-' }, { const: '' }] } }, ['MASKED-1***']],
    [
      'a condition on a masked string',
      { if: { items: { const: 'a' } }, else: { type: 'null' } },
      ['MASKED-1'],
    ],
    [
      'a masked constant that picks a branch',
      { anyOf: [{ properties: { kind: { const: 'a' } } }, { required: ['b'] }] },
      { kind: 'MASKED-1' },
    ],
    ['a short masked string', { items: { enum: ['1234'] } }, ['*1**']],
  ])('is a doubt, and no accusation: %s', (_, schema, value) => {
    expect(outcome(schema, value)).toBe('doubt');
  });

  it.each([
    ['a deep value', { items: { $ref: '#' } }, '['.repeat(50_000) + ']'.repeat(50_000)],
    ['a masked number', { items: { minimum: 1000 } }, '[0   ]'],
    [
      'integers that a double cannot tell apart',
      { uniqueItems: true },
      '[9007199254740992,9007199254740993]',
    ],
  ])('is a doubt too: %s', (_, schema, text) => {
    expect(outcome(schema, undefined, undefined, text)).toBe('doubt');
  });

  it.each([
    ['a runaway pattern', { pattern: RUNAWAY }, BAIT],
    ['a remote reference', { $ref: 'https://schemas.invalid/a' }, 1],
    ['a masked value', { pattern: '^sk-' }, 'MASKED-1'],
  ])('hides no fault beside %s', (_, inner, a) => {
    expect(outcome({ properties: { a: inner, b: { maximum: 1 } } }, { a, b: 2 })).toBe('breaks');
  });
});

it('applies plain patterns', () => {
  const schema = { pattern: '^[^@]+@[a-z]+\\.(?:com|org)$' };
  expect(['a@b.org', 'a@b'].map((text) => outcome(schema, text))).toEqual(['fits', 'breaks']);
  expect(
    ['(a|a)*', '(a)\\1', '(?:a+){9}', '[(]a[)]*'].map((pattern) => patternCost(pattern, 9) < Infinity),
  ).toEqual([false, false, false, true]);
});

it.each([
  ['^[a-z]+(-[a-z]+)*$', true],
  ['^(?:\\d{1,3}\\.){3}\\d+$', true],
  ['^(-[a-z-]+)*$', false],
  ['^(_\\w+)*$', false],
  ['^(-?[a-z]+)*$', false],
  ['^((-[a-z]+)*)*$', false],
  ['^(a+\\(-[a-z]+)*$', false],
])('bounds the repeated group in %s only if its separator splits a text in one way', (pattern, isBounded) => {
  expect(patternCost(pattern, 9) < Infinity).toBe(isBounded);
});

it('agrees with the bare validator, or doubts where a part is left out', () => {
  const key = fc.constantFrom('a', 'aa', 'b');
  const value = fc.letrec((tie) => ({
    any: fc.oneof(
      { maxDepth: 2 },
      fc.constantFrom(0, 1, null, 'aa', 'b'),
      fc.array(tie('any'), { maxLength: 3 }),
      fc.dictionary(key, tie('any'), { noNullPrototype: true }),
    ),
  })).any;
  const leaf = fc.constantFrom(
    true,
    false,
    { type: 'string' },
    { type: 'object' },
    { minimum: 1 },
    { required: ['a'] },
    { uniqueItems: true },
    { pattern: RUNAWAY },
    { maxContains: 1, contains: { pattern: RUNAWAY } },
  );
  const schema = fc.letrec((tie) => {
    const part = (names, inner) => fc.dictionary(fc.constantFrom(...names.split(' ')), inner, { maxKeys: 2 });
    const parts = fc.tuple(
      part(
        'not if then else items contains additionalProperties unevaluatedProperties unevaluatedItems propertyNames',
        tie('any'),
      ),
      part('allOf anyOf oneOf prefixItems', fc.array(tie('any'), { minLength: 1, maxLength: 2 })),
      part(
        'properties patternProperties dependentSchemas',
        fc.dictionary(fc.constantFrom('a', RUNAWAY), tie('any')),
      ),
    );
    return {
      any: fc.oneof({ maxDepth: 1 }, leaf, tie('whole')),
      whole: parts.map((all) => Object.assign({}, ...all)),
    };
  }).whole;
  const seen = new Set();
  fc.assert(
    fc.property(schema, value, (given, instance) => {
      const text = JSON.stringify(given);
      const expected = new Validator(JSON.parse(text), '2020-12').validate(instance).valid
        ? 'fits'
        : 'breaks';
      const ours = outcome(JSON.parse(text), instance);
      seen.add(ours);
      expect(text.includes(RUNAWAY) ? [expected, 'doubt'] : [expected]).toContain(ours);
    }),
    { seed: 45, numRuns: 2000 },
  );
  expect(seen.size).toBe(3);
});
