import { expect, it } from 'vitest';
import { BoundedMap } from './bounded-map';

it('remembers only recent keys', () => {
  const recent = new BoundedMap(8192);
  for (let id = 0; id < 20_000; id++) recent.set(id, true);
  expect([0, 12_000, 19_999].map((id) => recent.get(id))).toEqual([undefined, true, true]);
  expect(recent.size).toBeLessThanOrEqual(8192);
});
