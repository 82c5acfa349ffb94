import { expect, it } from 'vitest';
import { marksOf, panned, timeAxis, withRoomAfter, zoomed } from './time-axis';

const labels = (from, to) => marksOf(timeAxis({ from, to }, 330)).map(({ label }) => label);

it('marks round times, with as many digits as tell them apart', () => {
  expect(labels(0, 10_000)).toEqual(['0 s', '2 s', '4 s', '6 s', '8 s']);
  expect(labels(1999.9, 2001.9)).toEqual(['2.0000 s', '2.0005 s', '2.0010 s', '2.0015 s']);
});

it('makes room for an outcome only where it is missing, and leaves most of a narrow axis to the lanes', () => {
  expect(withRoomAfter({ from: 0, to: 1000 }, 500, 520)).toEqual({ from: 0, to: 1000 });
  expect(withRoomAfter({ from: 100, to: 1000 }, 1000, 520)).toEqual({ from: 100, to: 1300 });
  expect(withRoomAfter({ from: 0, to: 600 }, 600, 100)).toEqual({ from: 0, to: 1000 });
});

it('zooms about a time, and goes neither before the start nor below a millisecond', () => {
  expect(zoomed({ from: 1000, to: 5000 }, 0.5, 2000)).toEqual({ from: 1500, to: 3500 });
  expect(zoomed({ from: 0, to: 1000 }, 2, 500)).toEqual({ from: 0, to: 2000 });
  expect(zoomed({ from: 7, to: 8 }, 0.5, 7)).toEqual({ from: 7, to: 8 });
  expect(panned({ from: 100, to: 600 }, -300)).toEqual({ from: 0, to: 500 });
});
