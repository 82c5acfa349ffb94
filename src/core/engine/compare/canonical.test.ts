import fc from 'fast-check';
import { expect, test } from 'vitest';
import { canonical } from './canonical';

const sortKeys = async (text) => (await canonical(text, { sortsKeys: true, pause: async () => {} })).text;

test('sorts keys at every depth, and leaves arrays, digits and duplicates as they are', async () => {
  expect(await sortKeys('{ "b": [2, {"z": 1.0, "y": {}}, 1], "a": 9007199254740993, "a": [] }')).toBe(
    '{"a":9007199254740993,"a":[],"b":[2,{"y":{},"z":1.0},1]}',
  );
});

test('never changes what a text means', async () => {
  await fc.assert(
    fc.asyncProperty(fc.json(), async (text) => {
      expect(JSON.parse(await sortKeys(text))).toEqual(JSON.parse(text));
    }),
  );
});

test('takes any depth of nesting', async () => {
  const deep = `${'{"a":['.repeat(50_000)}${']}'.repeat(50_000)}`;
  expect(await sortKeys(deep)).toBe(deep);
});
