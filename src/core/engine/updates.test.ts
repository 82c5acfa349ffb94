import { expect, it } from 'vitest';
import { RowIndex } from '../model/rows/row-index';
import { Changes } from './changes';
import { updateApi } from './updates';

/** A view that has shown one event, and 100 ms later asks for an update after `count` more. */
async function asking(count, kindOf = () => 'event') {
  const [changes, rows, timers] = [new Changes(), new RowIndex(), []];
  const clock = { time: 0, now: () => clock.time, after: (delay, ring) => timers.push({ delay, ring }) };
  const api = updateApi({ changes, model: { rows }, recorder: { clock } });
  const add = (kind) => (rows.add(clock.time, { kind }), changes.announce());
  add('event');
  const first = await api.nextUpdate(undefined, 100);
  clock.time = 100;
  for (let added = 0; added < count; added++) add(kindOf(added));
  return { update: api.nextUpdate(first, 100), add, timers, clock };
}

it('tells of a trickle at once', async () => {
  const { update } = await asking(5);
  expect(await update).toMatchObject({ rows: 6, wasHeld: false });
});

it('holds back a flood until half a second after the last update', async () => {
  const { update, add, timers } = await asking(50);
  await expect.poll(() => timers).toMatchObject([{ delay: 400 }]);
  add('event');
  timers[0].ring();
  expect(await update).toMatchObject({ rows: 52, wasHeld: true });
});

it('tells of a flood’s result without waiting', async () => {
  const { update, add, timers } = await asking(50);
  await expect.poll(() => timers).toHaveLength(1);
  add('response');
  expect(await update).toMatchObject({ rows: 52, wasHeld: true });
});

const newKind = (index) => `kind ${index}`;

it('tells of a handshake’s many new classes at once', async () => {
  const { update } = await asking(40, newKind);
  expect(await update).toMatchObject({ rows: 41, wasHeld: false });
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
  expect(await update).toMatchObject({ rows: 303, wasHeld: true });
});
