import fc from 'fast-check';
import { expect, test } from 'vitest';
import { sortKeys } from './sort-keys';

test('sorts keys at every depth, and leaves arrays, digits and duplicates as they are', () => {
  expect(sortKeys('{ "b": [2, {"z": 1.0, "y": {}}, 1], "a": 9007199254740993, "a": [] }')).toBe(
    '{"a":9007199254740993,"a":[],"b":[2,{"y":{},"z":1.0},1]}',
  );
});

test('never changes what a text means', () => {
  fc.assert(
    fc.property(fc.json(), (text) => {
      expect(JSON.parse(sortKeys(text))).toEqual(JSON.parse(text));
    }),
  );
});

test('takes any depth of nesting', () => {
  const deep = `${'{"a":['.repeat(50_000)}${']}'.repeat(50_000)}`;
  expect(sortKeys(deep)).toBe(deep);
});
