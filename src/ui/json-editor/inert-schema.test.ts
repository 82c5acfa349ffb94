import { expect, test } from 'vitest';
import { inertSchema } from './inert-schema';

test('keeps what completion and diagnostics need, under any property name', () => {
  const text =
    '{"required":["pattern"],"properties":{"pattern":{"$ref":"#/$defs/a"},"__proto__":{"minimum":1}},' +
    '"$defs":{"a":{"anyOf":[{"enum":["x"],"description":"A","markdownDescription":"A"},false],"default":{"pattern":"*"}}}}';
  expect(JSON.stringify(inertSchema(JSON.parse(text)))).toBe(text);
});

test('drops remote references, Markdown, patterns and malformed keywords at any depth', () => {
  const items = {
    $ref: 'other.json',
    markdownDescription: '![](a.png)',
    pattern: '(a+)+$',
    title: 7,
    enum: 1,
  };
  expect(inertSchema({ $schema: 'other.json', items })).toEqual({ items: {} });
});

test('does not forbid the members that a dropped pattern allowed', () => {
  expect(inertSchema({ patternProperties: { '^x-': {} }, additionalProperties: false })).toEqual({});
});

test('cuts off nesting that could not be sent to a worker', () => {
  const deep: unknown = JSON.parse(`${'{"not":'.repeat(50_000)}{}${'}'.repeat(50_000)}`);
  expect(JSON.stringify(inertSchema({ not: deep, default: deep })).length).toBeLessThan(1000);
});

test.each([
  ['#', true],
  ['#/properties/default', true],
  ['#/properties/a~1b/anyOf/0', true],
  ['#/properties/default/default', false],
  ['#/properties/default%2Fdefault', false],
  ['#/properties/default/enum/0', false],
  ['#/properties/__proto__', false],
  ['#/properties', false],
])('keeps a reference only to a schema that it has read: %s', ($ref, isKept) => {
  const smuggled = { markdownDescription: '![](a.png)', pattern: '(a+)+$' };
  const properties = { default: { default: smuggled, enum: [smuggled] }, 'a/b': { anyOf: [{}] } };
  expect(inertSchema({ not: { $ref }, properties }).not).toEqual(isKept ? { $ref } : {});
});

test('words a hover so that all of it is text', () => {
  const { markdownDescription } = inertSchema({ title: '<b>', description: 'http://a \u202e' });
  expect(markdownDescription).toBe('\\<b\\>\n\nhttp\\:\\/\\/a \\\\u202e');
});

test('drops the names and values that would reorder a suggestion, and forbids none of them', () => {
  const odd = 'a\u202eb';
  const plain = { enum: ['x', odd], default: { [odd]: 1 }, type: 'string' };
  const properties = { [odd]: {}, plain, alias: { $ref: `#/properties/${encodeURIComponent(odd)}` } };
  expect(inertSchema({ properties, required: [odd], additionalProperties: false })).toEqual({
    properties: { plain: { type: 'string' }, alias: {} },
  });
});
