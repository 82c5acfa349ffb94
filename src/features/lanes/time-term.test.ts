import { expect, it } from 'vitest';
import { rangeIn, withRange } from './time-term';

it('replaces a filter’s range and keeps its other terms', () => {
  const filter = 'time:1..2 "a time:5..6 b" -time:3..4 is:error';
  expect(withRange(filter, { from: 1500.7, to: 3249.2 })).toBe(
    '"a time:5..6 b" -time:3..4 is:error time:1.5..3.25',
  );
  expect(withRange('time:1.5..2', undefined)).toBe('');
  expect(withRange('', { from: 1000.26, to: 1001.21 })).toBe('time:1.0002..1.0013');
});

it('reads a range with an open end, and none that is quoted or negated', () => {
  expect(rangeIn('x time:1.5..')).toEqual({ from: 1500, to: Infinity });
  expect(rangeIn('time:..2')).toEqual({ from: 0, to: 2000 });
  expect(rangeIn('"a time:5..6 b" -time:3..4')).toBeUndefined();
});

it('reads terms as the filter does', () => {
  expect(rangeIn('time:"1..2"')).toEqual({ from: 1000, to: 2000 });
  expect(withRange('time:"1..2" x', undefined)).toBe('x');
  expect(rangeIn('/a time:1..2 b/')).toBeUndefined();
  expect(withRange('/a time:1..2 b/', { from: 3000, to: 4000 })).toBe('/a time:1..2 b/ time:3..4');
  expect(rangeIn('time:soon..later')).toBeUndefined();
});
