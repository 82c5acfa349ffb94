import { expect, it, vi } from 'vitest';
import { startMock } from '../../../e2e/servers';
import { serve } from '../../../e2e/support/in-process/engine';
import { memoryPorts, startWorkspace } from '../../../e2e/support/in-process/memory-store';
import { mcpMock, sendResult, textResult } from '../../../e2e/support/wire';

const VALUE = 'plum-4417-orchard';

async function connected(ports, answer) {
  const mock = mcpMock({
    'tools/call': (received, res) => {
      res.setHeader('X-Note', `about ${VALUE}`);
      sendResult(res, received, textResult(answer(received, res)));
    },
  });
  const { url } = await serve(startMock(mock));
  const workspace = startWorkspace(ports);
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

async function storedIn({ store }, id) {
  const [{ batchCount }] = await store.captures();
  const batches = await Promise.all(Array.from({ length: batchCount }, (_, index) => store.batch(id, index)));
  return JSON.stringify([batches, await store.drafts()]) + Buffer.from(await store.segment(id, 0));
}

it('goes back for a value that was stored before it was known as a secret', async () => {
  const ports = memoryPorts();
  const { workspace, call } = await connected(ports, () => `I found ${VALUE}.`);
  await call({ note: VALUE });
  await workspace.keepDraft('note', `remember ${VALUE}`);
  const { id } = workspace.status();
  const stored = () => storedIn(ports, id);
  expect((await stored()).split(VALUE)).toHaveLength(5);

  await call({ password: VALUE });
  await expect.poll(stored).not.toContain(VALUE);
  expect(await stored()).toContain('I found MASKED-1*********.');

  const reloaded = startWorkspace(ports);
  await reloaded.restore(id);
  expect((await reloaded.engine.rows({ filter: 'note' })).rows[0].text).toContain(VALUE);
  expect(await (await reloaded.save({ format: 'wirelens' })).text()).not.toContain(VALUE);
});

it('gives up the name of the file that it came from, once it holds other traffic', async () => {
  const { workspace, call, url } = await connected(memoryPorts(), () => 'done');
  await call({});
  const file = await workspace.save({ format: 'har' });
  await workspace.import({ name: 'last-week.har', size: file.size, bytes: file.stream() });
  expect(workspace.status().name).toBe('last-week.har');
  await workspace.engine.connect(url);
  expect(await (await workspace.save({ format: 'wirelens' })).text()).not.toContain('last-week');
  expect(workspace.status().name).toBeFalsy();
});

it('keeps a name that the user typed, even if it ends like a file’s', async () => {
  const { workspace, call, url } = await connected(memoryPorts(), () => 'done');
  await call({});
  await workspace.rename(workspace.status().id, 'reading package.json');
  await workspace.engine.connect(url);
  expect(workspace.status().name).toBe('reading package.json');
});

it('goes on after a reload that cut it short', async () => {
  const ports = memoryPorts();
  const { workspace, call } = await connected(ports, () => `I found ${VALUE}.`);
  const { id } = workspace.status();
  await call({});
  // The page is gone before this write ends.
  const rewrite = vi.spyOn(ports.store, 'rewrite').mockReturnValueOnce(new Promise(() => {}));
  await call({ password: VALUE });
  await expect.poll(() => rewrite).toHaveBeenCalled();
  expect(await storedIn(ports, id)).toContain(VALUE);
  expect(workspace.status().isLookingBack).toBe(true);

  const reloaded = startWorkspace(ports);
  await reloaded.restore(id);
  await expect.poll(() => reloaded.status().isLookingBack).toBe(false);
  expect(await storedIn(ports, id)).not.toContain(VALUE);
});

it('says that it is looking back through a capture that has just been left', async () => {
  const ports = memoryPorts();
  const { workspace, call } = await connected(ports, () => `I found ${VALUE}.`);
  const { id } = workspace.status();
  await call({});
  let goOn;
  vi.spyOn(ports.store, 'drafts').mockReturnValueOnce(new Promise((resolve) => (goOn = resolve)));
  const calling = call({ password: VALUE });
  await expect.poll(() => workspace.status().isLookingBack).toBe(true);
  await calling;
  const deleting = workspace.delete(id);
  await expect.poll(() => workspace.status().id).not.toBe(id);
  expect(workspace.status().isLookingBack).toBe(true);
  goOn({});
  await deleting;
  expect(workspace.status().isLookingBack).toBe(false);
});

it('does not store the repeat of a session id that a reload has brought back', async () => {
  const ports = memoryPorts();
  const { workspace, call, url } = await connected(ports, (_, res) => {
    res.setHeader('Mcp-Session-Id', VALUE);
    return 'done';
  });
  const { id } = workspace.status();
  await call({});
  await workspace.startNew();
  expect(await storedIn(ports, id)).not.toContain(VALUE);

  const rewrite = vi.spyOn(ports.store, 'rewrite');
  const reloaded = startWorkspace(ports);
  await reloaded.restore(id);
  await reloaded.keepDraft('note', `ask about ${VALUE}`);
  await reloaded.engine.connect(url, [['Authorization', 'Bearer Zk39dLq0a8sV72mXp1Rw64Tn']]);
  await reloaded.startNew();
  expect(JSON.stringify(rewrite.mock.calls)).not.toContain(VALUE);
  expect(await storedIn(ports, id)).not.toContain(VALUE);
});
