import { expect, it } from 'vitest';
import { ManualClock } from '../../../e2e/support/in-process/demo';
import { startEngine } from '../../../e2e/support/in-process/engine';
import { Hub } from '../../core/intercept/hub';
import { Hubs } from '../../core/intercept/hubs';
import { fetchSender } from '../../core/net/ports/fetch-sender';
import { DEMO_ADDRESSES } from '../../demo/addresses';
import { createTappedDemo } from './tapped-demo';

const soon = (read) => expect.poll(read, { interval: 5, timeout: 20_000 });

async function quoting(text = 'Quote 480 × VLV-220') {
  const [hub, time] = [new Hub(), new ManualClock()];
  const demo = createTappedDemo(async () => ({ engine: () => app.engine, hub, clock: app.clock }), time);
  const hubs = new Hubs(hub, () => {});
  const app = startEngine({ send: fetchSender(demo), hubs });
  const id = await app.message(await app.connect(DEMO_ADDRESSES.quoting), text);
  const lanes = async () => (await app.engine.lanes({ offset: 0, limit: 99, columns: 1 })).lanes;
  const says = (state, words) =>
    soon(() => `${app.operation(id).state} ${JSON.stringify(app.card(id))}`).toMatch(
      new RegExp(`^${state} .*${words}`),
    );
  const states = async () => Object.fromEntries((await lanes()).map(({ title, state }) => [title, state]));
  async function reachHold() {
    time.release();
    await says('input-required', 'Accept it');
    app.engine.approve(id);
    await soon(async () => (await hub.state()).held).toMatchObject([{ tool: 'hold_stock' }]);
    return (await hub.state()).held[0];
  }
  return { ...app, id, hub, time, lanes, says, states, reachHold };
}

const NEGOTIATION = expect.stringContaining('Negotiate 480');

it('nests the quote’s calls by their trace, holds one, and passes both approvals on', async () => {
  const { engine, id, hub, lanes, says, reachHold } = await quoting();
  const held = await reachHold();
  await hub.release(held.id, { text: held.text.replace('480', '12') });
  await says('input-required', 'Hold 12 × VLV-220');
  engine.approve(id);
  await says('completed', 'Order placed. Holding');

  const [root, ...calls] = await lanes();
  expect(root).toMatchObject({ id, depth: 0 });
  expect(calls.map(({ title }) => title).sort()).toEqual([
    NEGOTIATION,
    'check_suppliers',
    'hold_stock',
    'price_tiers',
  ]);
  for (const call of calls) expect(call).toMatchObject({ state: 'completed', parent: { id, by: 'trace' } });
  expect((await engine.sequence('', 0, 1)).lifelines.map(({ name }) => name)).toEqual([
    'Wirelens',
    'quoting-agent',
    'quote-tools',
    'pricing-agent',
  ]);
  expect(calls.at(-1).actions.at(-1)).toMatchObject({ kind: 'edit' });
  expect((await hub.state()).rules).toEqual([]);
  expect(engine.findings().filter(({ level }) => level !== 'note')).toEqual([]);
}, 30_000);

it('asks the user once, though the question of a nested call waits too', async () => {
  const { engine, id, time, says, card } = await quoting();
  time.release();
  await says('input-required', 'Accept it');
  const inner = () => engine.cards(0, 9).cards.find(({ title }) => title.includes('Negotiate'));
  await soon(inner).toMatchObject({ state: 'input-required', askedOf: { id } });
  expect(card(id).askedOf).toBeUndefined();
  expect(engine.cards(0, 9).counts).toMatchObject({
    waiting: 1,
    firstWaiting: engine.operations().length - 1,
  });
  expect([engine.waiting().count, engine.focusedOperation().id]).toEqual([1, id]);
});

it('passes a steer on, and cancels the calls that are under way', async () => {
  const { engine, id, time, states, rows } = await quoting();
  await soon(() => time.waiting).toBe(2);
  await soon(async () => Object.values(await states()).filter((state) => state === 'working')).toHaveLength(
    3,
  );
  engine.steer(id, { type: 'text', text: 'Make it 100' });
  // The card shows only the latest word, which may be a tool's progress.
  await soon(() => rows('conn:quoting-agent TASK_STATE_WORKING "passed that on"')).not.toEqual([]);
  expect(await rows('conn:pricing-agent kind:request "Make it 100"')).toHaveLength(1);
  engine.cancel(id);
  await soon(async () => Object.values(await states()).sort()).toEqual([
    'canceled',
    'canceled',
    'canceled',
    'completed',
  ]);
  expect(time.waiting).toBe(0);
});

it('gives up a held call when the quote is canceled', async () => {
  const { engine, id, hub, says, reachHold } = await quoting();
  await reachHold();
  engine.cancel(id);
  await says('canceled', '');
  await soon(async () => (await hub.state()).held).toEqual([]);
});

it('fails with the error that the user replies with', async () => {
  const { hub, says, reachHold } = await quoting();
  await hub.release((await reachHold()).id, { error: { code: -32000, message: 'Sold out' } });
  await says('failed', 'Sold out');
});

it('fails, and cancels the negotiation, when the user cancels one of its tool calls at the tap', async () => {
  const { engine, time, says, states, lanes } = await quoting();
  await soon(() => time.waiting).toBe(2);
  await soon(states).toMatchObject({ check_suppliers: 'working' });
  engine.cancel((await lanes()).find(({ title }) => title === 'check_suppliers').id);
  await says('failed', 'could not finish');
  await soon(() => time.waiting).toBe(0);
});

it('goes on if the user has approved the pricing agent’s task at the tap', async () => {
  const { engine, id, time, says, lanes, states, reachHold } = await quoting();
  time.release();
  await says('input-required', 'Accept it');
  const { id: negotiation, title } = (await lanes()).find((lane) => lane.title.startsWith('Negotiate'));
  engine.approve(negotiation);
  await soon(states).toMatchObject({ [title]: 'completed' });
  await reachHold();
  const { lifelines, arrows } = await engine.sequence(`task:${negotiation} kind:request`, 0, 9);
  expect(arrows.map(({ client }) => lifelines[client].name)).toEqual([
    'quoting-agent',
    'Wirelens',
    'quoting-agent',
  ]);
  expect(await engine.familyOf(id)).toHaveLength(5);
});

it('holds no stock for an offer that is declined', async () => {
  const { engine, id, time, says, states } = await quoting();
  time.release();
  await says('input-required', 'Accept it');
  engine.decline(id);
  await says('completed', 'Offer declined');
  expect(await states()).not.toHaveProperty('hold_stock');
});
