import fc from 'fast-check';
import { expect, it } from 'vitest';
import { fitted, lastPerColumn } from './time-range';

it('keeps the last time of every column that has one, and no other', () => {
  const times = fc.array(fc.nat(2000), { maxLength: 300, size: 'max' });
  fc.assert(
    fc.property(times, fc.nat(1000), fc.integer({ min: 1, max: 20 }), (unsorted, from, width) => {
      const sorted = unsorted.toSorted((a, b) => a - b);
      const range = { from, to: from + 32 * width };
      const inRange = sorted.filter((at) => at >= range.from && at <= range.to);
      const byColumn = new Map(inRange.map((at) => [Math.floor((at - from) / width), at]));
      expect(lastPerColumn(sorted, (at) => at, range, 32)).toEqual([...byColumn.values()]);
    }),
  );
});

it('fits a range around another, and keeps it while that grows a little', () => {
  fc.assert(
    fc.property(fc.nat(1e8), fc.nat(1e7), (from, span) => {
      const range = fitted({ from, to: from + span }, 10);
      expect(range.from).toBeLessThanOrEqual(from);
      expect(range.to).toBeGreaterThan(from + span);
    }),
  );
  expect(fitted({ from: 300, to: 7100 }, 10)).toEqual(fitted({ from: 300, to: 7300 }, 10));
});
