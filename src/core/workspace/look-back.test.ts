import { expect, it } from 'vitest';
import { surroundings } from '../../../e2e/support/memory-store';
import { mcpMock, sendResult, textResult } from '../../../e2e/support/wire';
import { startMock } from '../../../e2e/servers';
import { serve } from '../../../e2e/support/in-process';
import { Workspace } from './workspace';

const VALUE = 'plum-4417-orchard';

async function connected(around, answer) {
  const mock = mcpMock({
    'tools/call': (received, res) => {
      res.setHeader('X-Note', `about ${VALUE}`);
      sendResult(res, received, textResult(answer(received)));
    },
  });
  const { url } = await serve(startMock(mock));
  const workspace = new Workspace(around);
  const { connection } = await workspace.engine.connect(url);
  async function call(args) {
    const params = JSON.stringify({ name: 'probe', arguments: args });
    await workspace.engine.request(connection.id, 'tools/call', params);
    await expect
      .poll(() => workspace.engine.operations().every(({ state }) => state === 'completed'))
      .toBe(true);
    await expect.poll(() => workspace.status().isStored).toBe(true);
  }
  return { workspace, call, url };
}

it('goes back for a value that was stored before it was known as a secret', async () => {
  const around = surroundings();
  const { workspace, call } = await connected(around, () => `I found ${VALUE}.`);
  await call({ note: VALUE });
  await workspace.keepDraft('note', `remember ${VALUE}`);
  const { id } = workspace.status();
  async function stored() {
    const [{ batchCount }] = await around.store.captures();
    const batches = await Promise.all(
      Array.from({ length: batchCount }, (_, index) => around.store.batch(id, index)),
    );
    return (
      JSON.stringify([batches, await around.store.drafts()]) + Buffer.from(await around.store.segment(id, 0))
    );
  }
  expect((await stored()).split(VALUE)).toHaveLength(5);

  await call({ password: VALUE });
  await expect.poll(stored).not.toContain(VALUE);
  expect(await stored()).toContain('I found MASKED-1*********.');

  const reloaded = new Workspace(around);
  await reloaded.restore(id);
  expect((await reloaded.engine.rows({ filter: 'note' })).rows[0].text).toContain(VALUE);
  expect(await (await reloaded.save({ format: 'wirelens' })).text()).not.toContain(VALUE);
});

it('gives up the name of the file that it came from, once it holds other traffic', async () => {
  const { workspace, call, url } = await connected(surroundings(), () => 'done');
  await call({});
  const file = await workspace.save({ format: 'har' });
  await workspace.import({ name: 'last-week.har', size: file.size, bytes: file.stream() });
  expect(workspace.status().name).toBe('last-week.har');
  await workspace.engine.connect(url);
  expect(await (await workspace.save({ format: 'wirelens' })).text()).not.toContain('last-week');
  expect(workspace.status().name).toBeFalsy();
});
