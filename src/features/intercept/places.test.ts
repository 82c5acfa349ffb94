import { expect, test } from 'vitest';
import { nextPlaces } from './places';

const held = (ids) => Array.from(ids, (id) => ({ id }));
const listing = (ids) => nextPlaces({ places: [], current: undefined }, held(ids), false);
/** A place whose message has gone is a dash. */
const drawn = ({ places }) => places.map(({ message, isGone }) => (isGone ? '-' : message.id)).join('');
const deciding = (id, { places, current }) => ({
  current,
  places: places.map((place) => (place.message.id === id ? { ...place, outcome: 'Dropped' } : place)),
});

test('nothing moves under the pointer: not when a message leaves, nor when an older one is listed late', () => {
  const pointedAt = nextPlaces(listing('bc'), held('ac'), true);
  expect(drawn(pointedAt)).toBe('-ca');
  expect(drawn(nextPlaces(pointedAt, held('ac'), false))).toBe('ca');
});

test('the list closes with the user’s last decision, but says so if the last message left by itself', () => {
  expect(drawn(nextPlaces(deciding('a', listing('a')), [], true))).toBe('');
  expect(drawn(nextPlaces(listing('a'), [], true))).toBe('-');
});

test('the shortcuts pass to the next message only after the user’s own decision', () => {
  expect(listing('ab').current).toBe('a');
  expect(nextPlaces(deciding('a', listing('ab')), held('b'), false).current).toBe('b');
  const abandoned = nextPlaces(listing('ab'), held('b'), false);
  expect(abandoned.current).toBeUndefined();
  expect(nextPlaces(abandoned, held('bc'), false).current).toBeUndefined();
});
