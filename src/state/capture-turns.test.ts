import { expect, it } from 'vitest';
import { captureSettled, inTurn, useWaitingActions } from './capture-turns';

it('names each action for as long as it waits, also behind a change that fails', async () => {
  const seen = [];
  let fail;
  const loading = new Promise((_, reject) => (fail = reject));
  const note = async () => seen.push(useWaitingActions.getState());
  const first = inTurn(() => loading);
  const rest = [inTurn(note, 'Delete'), inTurn(note, 'Open'), captureSettled('Connect').then(note)];
  await note();
  fail(new Error('The disk has gone'));
  await Promise.all([expect(first).rejects.toThrow('The disk has gone'), ...rest]);
  expect(seen).toEqual([['Delete', 'Open', 'Connect'], ['Open', 'Connect'], ['Connect'], []]);
});
