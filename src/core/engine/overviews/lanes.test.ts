import { expect, it } from 'vitest';
import { startA2aAgent, startModernMcp, startSseMcp } from '../../../../e2e/servers';
import { connected } from '../../../../e2e/support/in-process/engine';

it('has a tick for every moment of an event once zoomed in, however many there were', async () => {
  const { engine, run, until, shown } = await connected(startModernMcp());
  const id = await run('slow', { steps: 400, stepMs: 1 });
  await expect.poll(() => engine.latestState(), { timeout: 20_000 }).toBe('completed');
  await until(id, { output: 'slow done' });
  const times = [...new Set((await shown(`task:${id} dir:in`)).map(({ at }) => at))];
  const lane = async (range, columns) =>
    (await engine.lanes({ offset: 0, limit: 1, range, columns })).lanes[0];

  const whole = await lane(undefined, 20);
  expect(whole.eventCount).toBe(401);
  expect(whole.ticks.length).toBeLessThanOrEqual(21);
  const some = times.slice(-10);
  const near = await lane({ from: some[0], to: some.at(-1) }, 100_000);
  expect(near.ticks.map(({ at }) => at)).toEqual(some);
  expect(near.trail.map(({ state }) => state)).toEqual(['working', 'completed']);
}, 30_000);

it('gives a window of the lanes, fitted to those in view, and steps through all', async () => {
  const { engine, run, until } = await connected(startModernMcp());
  for (let i = 0; i < 20; i++) await until(await run('add', { a: i, b: 1 }), { state: 'completed' });
  const tail = await engine.lanes({ offset: 'tail', limit: 2, columns: 100 });
  expect(tail).toMatchObject({ total: 20, offset: 14, isMoving: false });
  expect(tail.range.from).toBeGreaterThan(tail.lanes[0].until);
  expect(tail.range.from).toBeLessThanOrEqual(tail.lanes.at(-2).from);
  expect(tail.range.to).toBeGreaterThan(tail.lanes.at(-1).until);
  expect(engine.placeOf(await engine.laneStep(3, Infinity)).operation).toMatchObject({
    id: 'op20',
    index: 19,
  });
  expect(engine.placeOf(await engine.laneStep(3, -1)).operation).toMatchObject({ id: 'op3', index: 2 });
}, 30_000);

it('marks what the user did, at the time of its row', async () => {
  const { engine, connection, message, until, shown } = await connected(startA2aAgent());
  const id = await message(connection, 'ask');
  await until(id, { state: 'input-required' });
  engine.approve(id);
  await until(id, { state: 'completed' });
  const [{ row, at }] = await shown('kind:action');
  const { lanes } = await engine.lanes({ offset: 0, limit: 1, columns: 1000 });
  expect(lanes[0].actions).toMatchObject([{ kind: 'approve', row, at }]);
});

it('takes a bare 202 for no event', async () => {
  const { engine, run, until, shown } = await connected(startSseMcp());
  const id = await run('add', { a: 1, b: 2 });
  await until(id, { state: 'completed' });
  await expect.poll(() => shown(`task:${id} kind:response`)).toHaveLength(2);
  const [{ row }] = await shown(`task:${id} kind:response method:tools/call`);
  const { lanes } = await engine.lanes({ offset: 0, limit: 1, columns: 1000 });
  expect(lanes).toMatchObject([{ eventCount: 1, ticks: [{ row }] }]);
});
