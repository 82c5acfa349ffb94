import fc from 'fast-check';
import { Validator } from '@cfworker/json-schema';
import { expect, it } from 'vitest';
import { z } from 'zod';
import { Json } from '../../json/json';
import { schemaBreaks } from './breaks';

const jsonOf = (schema) => Json.parse(typeof schema === 'string' ? schema : JSON.stringify(schema));
const breaks = (old, now, role = 'input') =>
  schemaBreaks(jsonOf(old), jsonOf(now), role).map(({ place, change, isUncertain }) =>
    `${place} ${change}${isUncertain ? '?' : ''}`.trim(),
  );
const object = (properties, required = [], more = {}) => ({ type: 'object', properties, required, ...more });
const [string, integer, number] = ['string', 'integer', 'number'].map((type) => ({ type }));

it.each([
  [number, integer, 'changed type from number to integer'],
  [{ type: ['string', 'null'] }, string, 'changed type from string or null to string'],
  [{ anyOf: [string, { type: 'null' }] }, string, 'changed type from string or null to string'],
  [{}, string, 'changed type from any to string'],
  [{ enum: ['a', 'b', 'c'] }, { enum: ['a'] }, 'no longer takes "b", "c"'],
  [string, { oneOf: [{ const: 'a' }, { const: 'b' }] }, 'now takes only "a", "b"'],
  [{ ...number, maximum: 100 }, { ...number, maximum: 10 }, 'went from maximum 100 to maximum 10'],
  [
    { ...number, minimum: 0 },
    { ...number, exclusiveMinimum: 0 },
    'went from minimum 0 to exclusiveMinimum 0',
  ],
  [string, { ...string, format: 'uuid' }, 'now has format "uuid"'],
  [
    { type: 'array', items: number },
    { type: 'array', items: integer },
    '[] changed type from number to integer',
  ],
  [object({ a: string }), object({ a: string }, ['a']), '.a is now required'],
  [object({}), object({ 'b c': string }, ['b c']), '["b c"] is new and required'],
  [
    '{"type":"integer","maximum":9007199254740995}',
    '{"type":"integer","maximum":9007199254740994}',
    'went from maximum 9007199254740995 to maximum 9007199254740994',
  ],
])('finds a narrowed input, and lets it be widened: %j → %j', (wide, narrow, text) => {
  expect(breaks(wide, narrow)).toEqual([text]);
  if (text.includes('new and required')) return;
  expect(breaks(narrow, wide)).toEqual([]);
  expect(breaks(wide, narrow, 'output')).toEqual([]);
  expect(breaks(narrow, wide, 'output')).toHaveLength(1);
});

it('lets an enum become a tagged union, and names what one of its cases has lost', () => {
  const listing = object({ kind: { enum: ['a', 'b'] }, size: number }, ['kind']);
  const union = (...cases) => ({
    oneOf: cases.map(([tag, size]) => object({ kind: { const: tag }, size }, ['kind'])),
  });
  expect(breaks(listing, union(['a', number], ['b', number]))).toEqual([]);
  expect(breaks(union(['a', number], ['b', number]), listing, 'output')).toEqual([]);
  expect(breaks(listing, union(['a', number], ['c', number]))).toEqual(['.kind no longer takes "b"']);
  expect(breaks(listing, union(['a', number], ['b', integer]))).toEqual([
    '.size changed type from number to integer',
  ]);
});

it('takes a removed member for a break and an optional new one for none, both ways', () => {
  const closed = { additionalProperties: false };
  const [one, two] = [object({ a: string }, [], closed), object({ a: string, b: string }, [], closed)];
  for (const role of ['input', 'output']) {
    expect(breaks(one, two, role)).toEqual([]);
    expect(breaks(two, one, role)).toEqual(['.b was removed']);
  }
  expect(breaks(object({ a: string }, ['a']), object({ a: string }), 'output')).toEqual([
    '.a may now be missing',
  ]);
});

it('does not vouch for what it cannot decide', () => {
  const matching = (pattern) => ({ ...string, pattern });
  expect(breaks(matching('^a'), matching('^b'))).toEqual(['went from pattern "^a" to pattern "^b"?']);
  expect(breaks({ $ref: 'a.json' }, { $ref: 'b.json' })).toEqual([
    'went from $ref "a.json" to $ref "b.json"?',
  ]);
  const wide = { allOf: Array.from({ length: 30 }, () => ({ anyOf: [{}, {}] })) };
  expect(breaks(wide, { ...wide, title: 'a' })).toEqual(['changed, and is too complex to compare?']);
});

it('sees no break in another spelling of one schema', () => {
  const line = z.object({ sku: z.string(), qty: z.int().positive(), note: z.string().nullable() });
  const generated = z.toJSONSchema(z.object({ lines: z.array(line), first: line }), {
    reused: 'ref',
    io: 'input',
  });
  const written = object(
    { sku: string, qty: { ...integer, minimum: 1 }, note: { type: ['null', 'string'] } },
    ['note', 'qty', 'sku'],
  );
  const whole = object({ first: written, lines: { type: 'array', items: written } }, ['first', 'lines']);
  expect([...breaks(generated, whole), ...breaks(whole, generated)]).toEqual([]);
});

it('reads tuples and optional values as each draft and library writes them', () => {
  const pair = { type: 'array', minItems: 2, maxItems: 2 };
  const spellings = [
    [
      { ...pair, items: [integer, string] },
      { ...pair, prefixItems: [integer, string] },
      z.toJSONSchema(z.tuple([z.int(), z.string()])),
      z.toJSONSchema(z.tuple([z.int(), z.string()]), { target: 'draft-7' }),
    ],
    [
      { type: 'array', items: [string], additionalItems: number },
      { type: 'array', prefixItems: [string], items: number },
    ],
    [{ anyOf: [{ not: {} }, string] }, string],
  ];
  for (const same of spellings) for (const a of same) for (const b of same) expect(breaks(a, b)).toEqual([]);
  const [rest] = spellings[1];
  expect(breaks(rest, { ...rest, additionalItems: integer })).toEqual([
    '[] changed type from number to integer',
  ]);
  expect(breaks({ ...number, multipleOf: 0.3 }, { ...number, multipleOf: 0.1 })).toEqual([]);
  expect(breaks({ ...string, format: 'uuid' }, z.toJSONSchema(z.uuid()))).toEqual([
    expect.stringMatching(/^now has pattern .*\?$/),
  ]);
});

const argument = (schema) => z.toJSONSchema(z.object({ x: schema }), { io: 'input' });

it('compares each member of a tagged union with its namesake alone', () => {
  const pet = (kind, members) => z.object({ kind: z.literal(kind), ...members });
  const pets = (...members) => argument(z.discriminatedUnion('kind', members));
  const [cat, dog] = [pet('cat', { a: z.number(), b: z.number() }), pet('dog', { c: z.string() })];
  expect(breaks(pets(cat, dog), pets(cat))).toEqual(['.x.kind no longer takes "dog"']);
  expect(breaks(pets(cat), pets(cat, dog), 'output')).toEqual(['.x.kind may now be "dog"']);
  expect(breaks(pets(cat), pets(pet('cat', {}), pet('dog', { a: z.number(), b: z.number() })))).toEqual([
    '.x.a was removed',
    '.x.b was removed',
  ]);
});

it('tells an empty object from a record', () => {
  const some = argument(z.object({ a: z.number().optional() }));
  expect(breaks(argument(z.object({})), some)).toEqual([]);
  expect(breaks(argument(z.record(z.string(), z.number())), some)).toEqual([
    '.x may now ignore members that it does not declare?',
  ]);
});

it('follows a recursive schema, and picks the matching member of a union', () => {
  const tree = (weight) =>
    object({
      node: {
        anyOf: [
          object({ kind: { const: 'branch' }, children: { type: 'array', items: { $ref: '#' } } }),
          object({ kind: { const: 'leaf' }, weight }),
        ],
      },
    });
  expect(breaks(tree(number), tree(integer))).toEqual(['.node.weight changed type from number to integer']);
  expect(breaks(tree(integer), tree(number))).toEqual([]);
});

it('never passes a change after which a value that was valid is refused', () => {
  const small = fc.integer({ min: 0, max: 2 });
  const scalar = fc.constantFrom(0, 1, 2, 0.5, '', 'a', 'ab', true, null);
  const some = (members) => fc.record(members, { requiredKeys: [] });
  const { schema, value } = fc.letrec((tie) => {
    const inner = fc.oneof({ maxDepth: 2 }, fc.constantFrom({}, string, integer, number), tie('schema'));
    const part = fc.oneof({ maxDepth: 2 }, scalar, tie('value'));
    return {
      schema: fc.oneof(
        some({ type: fc.constantFrom('integer', 'number'), minimum: small, exclusiveMaximum: small }),
        some({ type: fc.constant('string'), maxLength: small, enum: fc.array(scalar, { maxLength: 3 }) }),
        some({ type: fc.constant('array'), items: inner, minItems: small }),
        fc.record({ properties: fc.record({ a: inner }), required: fc.subarray(['a']) }),
        fc.record({ anyOf: fc.tuple(inner, inner) }),
        fc.record({ allOf: fc.tuple(inner, inner) }),
      ),
      value: fc.oneof(scalar, fc.array(part, { maxLength: 2 }), some({ a: part })),
    };
  });
  const values = fc.sample(value, { seed: 1, numRuns: 60 });
  // An optional argument may be added, so a value with one that the old schema does not declare proves nothing.
  const declares = (text) => text.includes('"properties"');
  let passed = 0;
  for (const [old, now] of fc.sample(fc.tuple(schema, schema), { seed: 1, numRuns: 1500 })) {
    if (breaks(old, now).length > 0) continue;
    passed++;
    const [before, after] = [old, now].map((one) => new Validator(structuredClone(one)));
    const refused = values
      .filter((one) => !declares(JSON.stringify(now)) || !JSON.stringify(one).includes('"a":'))
      .filter((one) => before.validate(one).valid && !after.validate(one).valid);
    expect(refused, JSON.stringify([old, now])).toEqual([]);
  }
  expect(passed).toBeGreaterThan(100);
});
