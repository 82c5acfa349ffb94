import { expect, it } from 'vitest';
import { Distribution } from './tally';

function spreadOf(times) {
  const distribution = new Distribution();
  for (const time of times) distribution.add(time);
  return distribution.spread;
}

it('takes percentiles by nearest rank', () => {
  expect(spreadOf(Array.from({ length: 100 }, (_, i) => 100 - i))).toEqual({
    count: 100,
    p50: 50,
    p95: 95,
    max: 100,
  });
  expect(spreadOf([4, 1, 30, 2])).toEqual({ count: 4, p50: 2, p95: 30, max: 30 });
  expect(spreadOf([])).toBeUndefined();
});

it('keeps a tenth of a millisecond, or three digits', () => {
  expect(spreadOf([0.04, 12.34, 12_345])).toMatchObject({ p50: 12.3, max: 12_300 });
});
