import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { selectOperation, useView } from '../state/view';
import { showSent } from './show-sent';

let shown, unsubscribe;
beforeEach(() => {
  vi.useFakeTimers();
  shown = [];
  unsubscribe = useView.subscribe(({ selectedOperation }) => shown.push(selectedOperation));
});
afterEach(() => {
  vi.useRealTimers();
  unsubscribe();
  useView.setState(useView.getInitialState(), true);
});

const send = (id) => showSent(Promise.resolve(id));
const sendSlowly = (id) => showSent(new Promise((resolve) => setTimeout(resolve, 200, id)));
const lull = () => vi.runAllTimersAsync();

it('shows a single operation at once, and once', async () => {
  expect([await send('a'), shown]).toEqual(['a', ['a']]);
  await lull();
  await send('b');
  expect(shown).toEqual(['a', 'b']);
  await lull();
});

it('shows the first and the last of a burst, sent together or one by one', async () => {
  await Promise.all(['a', 'b', 'c'].map(send));
  await lull();
  for (const id of ['d', 'e', 'f']) await send(id);
  await lull();
  expect(shown).toEqual(['a', 'c', 'd', 'f']);
});

it('ends on the one that was sent last, though an earlier one takes longer', async () => {
  await Promise.all([sendSlowly('a'), send('b'), lull()]);
  await Promise.all([send('c'), sendSlowly('d'), send('e'), lull()]);
  expect(shown).toEqual(['a', 'b', 'c', 'e']);
});

it('passes a refusal on, and shows the last that was sent', async () => {
  await Promise.all(['a', 'b'].map(send));
  await expect(showSent(Promise.reject(new Error('No')))).rejects.toThrow('No');
  await lull();
  expect(shown).toEqual(['a', 'b']);
});

it('leaves what the user has selected since', async () => {
  await Promise.all(['a', 'b'].map(send));
  selectOperation('mine');
  await lull();
  expect(shown).toEqual(['a', 'mine']);
});
