import { expect, test } from 'vitest';
import { findViolations } from './find-violations';

const check = (schema: unknown, value: string): string[] =>
  findViolations({ properties: { a: schema }, additionalProperties: false }, `{"a":${value}}`);

test.each([
  [{ minimum: 1 }, '0', 'a: must be at least 1'],
  [{ maximum: 1.5 }, '2', 'a: must be at most 1.5'],
  [{ exclusiveMinimum: 0 }, '0', 'a: must be more than 0'],
  [{ exclusiveMaximum: 0 }, '0', 'a: must be less than 0'],
  [{ multipleOf: 5 }, '7', 'a: must be a multiple of 5'],
  [{ type: ['string', 'null'] }, '1', 'a: must be of type string or null'],
  [{ enum: ['x', 'y'] }, '1', 'a: must be one of "x","y"'],
  [{ const: 2 }, '1', 'a: must be 2'],
  [{ minLength: 1 }, '""', 'a: must not be empty'],
  [{ minLength: 3 }, '"x"', 'a: must have at least 3 characters'],
  [{ maxLength: 2 }, '"xyz"', 'a: must have at most 2 characters'],
  [{ pattern: '^x' }, '"y"', 'a: does not match its pattern'],
  [{ format: 'date' }, '"soon"', 'a: must be a valid date'],
  [{ minItems: 2 }, '[]', 'a: must have at least 2 items'],
  [{ maxItems: 2 }, '[1,2,3]', 'a: must have at most 2 items'],
  [{ uniqueItems: true }, '[1,1]', 'a: items 0 and 1 are the same'],
  [{ maxProperties: 0 }, '{"b":1}', 'a: must have at most 0 members'],
  [{ items: { required: ['b c'] } }, '[{}]', 'a[0].b c: is required'],
  [{ additionalProperties: false }, '{"é/":1}', 'a.é/: is not allowed'],
  [{ anyOf: [{ type: 'integer', minimum: 1 }, { type: 'null' }] }, '0', 'a: must be at least 1'],
  [{ anyOf: [{ type: 'integer' }, { type: 'null' }] }, '""', 'a: matches none of its variants'],
  [{ oneOf: [{}, {}] }, '0', 'a: matches more than one of its variants'],
])('against %j, %s gets the one line "%s"', (schema, value, line) => {
  expect(check(schema, value)).toEqual([line]);
});

test('finds nothing in a valid value', () => {
  expect(check({ type: 'integer' }, '1')).toEqual([]);
});

test('reports on the branch that a constant picks', () => {
  const branch = (kind: string, key: string) => ({
    properties: { kind: { const: kind }, [key]: {} },
    required: [key],
    additionalProperties: false,
  });
  const schema = { oneOf: [branch('card', 'pan'), branch('bank', 'iban')] };
  expect(findViolations(schema, '{"kind":"bank"}')).toEqual(['iban: is required']);
});

test.each([{ $ref: '#/$defs/gone' }, { $ref: '#/properties/a' }, { pattern: '(' }])(
  'says that it could not apply %j',
  (schema) => expect(check(schema, '"x"')).toEqual([expect.stringMatching(/^Not checked/)]),
);

test.each(['constructor', '__proto__'])('takes %s for a name like any other', (name) => {
  const properties = { [name]: { type: 'string' } };
  expect(findViolations({ properties }, '{}')).toEqual([]);
  expect(findViolations({ required: [name] }, '{}')).toEqual([expect.stringContaining(name)]);
  expect(findViolations({ properties }, `{"${name}":1}`)).toEqual([`${name}: must be of type string`]);
});
