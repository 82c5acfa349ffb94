import { expect, it } from 'vitest';
import { Operation } from '../model/operations/operation';
import { RowIndex } from '../model/rows/row-index';
import { Changes } from './changes';
import { updateApi } from './updates';

/** A view that has shown one event, and 100 ms later asks for an update after `count` more. */
async function asking(count, kindOf = () => 'event') {
  const [changes, rows, timers] = [new Changes(), new RowIndex(), []];
  const clock = { time: 0, now: () => clock.time, after: (delay, ring) => timers.push({ delay, ring }) };
  const [mine, other] = ['op1', 'op2'].map((id) => new Operation(id, 'c1', 'tools/call', id, 0));
  const [model, held] = [{ rows, operations: new Map([['op1', mine]]) }, []];
  const api = updateApi({ changes, model, recorder: { clock }, hubs: () => ({ state: { held } }) });
  const add = (kind, operation?) => (rows.add(clock.time, { kind, operation }), changes.announce());
  const enter = (operation, state) => (operation.enter(state, clock.time), add('event', operation));
  const hold = () => (held.push({ id: 'h1' }), changes.announce());
  for (const operation of [mine, other]) add('event', operation);
  api.selectOperation('op1');
  add('event');
  const first = await api.nextUpdate(undefined, 100);
  clock.time = 100;
  for (let added = 0; added < count; added++) add(kindOf(added));
  return { update: api.nextUpdate(first, 100), add, enter, hold, mine, other, api, timers, clock };
}

it('tells of a trickle at once', async () => {
  const { update } = await asking(5);
  expect(await update).toMatchObject({ rows: 8, wasHeld: false });
});

it('holds back a flood until half a second after the last update', async () => {
  const { update, add, timers } = await asking(50);
  await expect.poll(() => timers).toMatchObject([{ delay: 400 }]);
  add('event');
  timers[0].ring();
  expect(await update).toMatchObject({ rows: 54, wasHeld: true });
});

it('tells of a flood’s result without waiting', async () => {
  const { update, add, timers } = await asking(50);
  await expect.poll(() => timers).toHaveLength(1);
  add('response');
  expect(await update).toMatchObject({ rows: 54, wasHeld: true });
});

const newKind = (index) => `kind ${index}`;

it('tells of a handshake’s many new classes at once', async () => {
  const { update } = await asking(40, newKind);
  expect(await update).toMatchObject({ rows: 43, wasHeld: false });
});

it.each([
  ['a lull', 150, 3],
  ['half a second after the last update', 500, 2],
])('holds back a rush of calls until %s', async (_, time, timerCount) => {
  const { update, add, timers, clock } = await asking(300, newKind);
  for (let rung = 0; rung < timerCount; rung++) {
    await expect.poll(() => timers).toHaveLength(rung + 1);
    if (rung < 2) add('response');
    if (rung === 1) clock.time = time;
    timers[rung].ring();
  }
  expect(await update).toMatchObject({ rows: 305, wasHeld: true });
});

it.each([
  ['a question', ({ enter, other }) => enter(other, 'input-required')],
  ['a held message', ({ hold }) => hold()],
  ['an action', ({ add, other }) => add('action', other)],
  ['a cancel’s outcome', ({ enter, other }) => (other.actions.push({}), enter(other, 'canceled'))],
  ['the selected call’s result', ({ enter, mine }) => enter(mine, 'completed')],
  ['a call that was just sent', ({ api }) => api.selectOperation('op3')],
])('tells of %s without waiting, in a flood and in a rush', async (_, happen) => {
  for (const kindOf of [undefined, newKind]) {
    const view = await asking(300, kindOf);
    await new Promise(setImmediate);
    expect(view.timers).toHaveLength(1);
    happen(view);
    expect(await view.update).toMatchObject({ wasHeld: true, at: 100 });
  }
});

it('holds back another call’s result in a rush', async () => {
  const { update, enter, other } = await asking(300, newKind);
  enter(other, 'completed');
  expect(await Promise.race([update, new Promise((resolve) => setImmediate(resolve, 'held'))])).toBe('held');
});
