import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { Header } from './records';
import { SharedHeaders } from './shared-headers';

test('every list stays equal to the one that was given', () => {
  const header = fc.tuple(fc.constantFrom('Date', 'date', 'Accept'), fc.constantFrom('', 'a', 'b'));
  fc.assert(
    fc.property(fc.array(fc.array(header, { maxLength: 3 }), { maxLength: 30 }), (lists) => {
      const shared = new SharedHeaders();
      expect(structuredClone(lists).map((list) => shared.of(list))).toEqual(lists);
    }),
    { seed: 1 },
  );
});

test('what repeats is kept once', () => {
  const shared = new SharedHeaders();
  const sized = (length: string): Header[] =>
    shared.of([
      ['Accept', '*/*'],
      ['Content-Length', length],
    ]);
  const [first, repeat, longer] = [sized('1'), sized('1'), sized('2')];
  expect(repeat).toBe(first);
  expect(longer[0]).toBe(first[0]);
});
