import { setImmediate as turn } from 'node:timers/promises';
import { expect, it } from 'vitest';
import { opened, split } from '../../../e2e/fixtures/files';
import { startFlood, startMock, startSessionMcp, startSseMcp } from '../../../e2e/servers';
import { serve } from '../../../e2e/support/in-process/engine';
import { memoryPorts, startWorkspace } from '../../../e2e/support/in-process/memory-store';
import { answering, mcpMock } from '../../../e2e/support/wire';

const KEY = 'Zk39dLq0a8sV72mXp1Rw64Tn';

async function working(server, { beforeWrite, headers, path = '' } = {}) {
  const workspace = startWorkspace(memoryPorts(beforeWrite && (() => beforeWrite(workspace))));
  const { connection } = await workspace.engine.connect((await serve(server)).url + path, headers);
  async function call(name, values) {
    const id = await workspace.engine.request(
      connection.id,
      'tools/call',
      JSON.stringify({ name, arguments: values }),
    );
    const state = () => workspace.engine.operations().find((operation) => operation.id === id).state;
    await expect.poll(state, { timeout: 20_000 }).toBe('completed');
  }
  async function reload() {
    const { id } = workspace.status();
    await workspace.startNew();
    await workspace.reopen(id);
  }
  const saved = async (options) => (await workspace.save({ format: 'wirelens', ...options })).text();
  return { workspace, connection, call, reload, saved };
}

it('keeps what came during a slow write, when the capture is closed', async () => {
  let release;
  const held = new Promise((resolve) => (release = resolve));
  let isWriting = false;
  const { workspace, call, reload } = await working(startSessionMcp(), {
    beforeWrite: () => ((isWriting = true), held),
  });
  await expect.poll(() => isWriting).toBe(true);
  await call('add', { a: 1, b: 2 });
  const reloading = reload();
  await turn();
  release();
  await reloading;
  expect(workspace.engine.operations()).toMatchObject([{ output: '3' }]);
});

it('holds a flood back to the pace of the store, and has each event whole and in order', async () => {
  const backlogs = [];
  const { workspace, call } = await working(startFlood(), {
    async beforeWrite(writing) {
      const [{ size = 0 } = {}] = await writing.captures();
      for (let count = 0; count < 200; count++) await turn();
      backlogs.push(writing.engine.totals().bytes - size);
    },
  });
  await call('flood', { count: 200_000 });
  expect(Math.max(...backlogs)).toBeLessThan(workspace.engine.totals().bytes / 2);

  const { total, rows } = await workspace.engine.rows({ filter: 'method:notifications/message' });
  const wrong = rows.filter(({ text }, i) => text.length !== 200 || !text.includes(`seq=${i + 1} `));
  expect({ total, wrong: wrong.length }).toEqual({ total: 200_000, wrong: 0 });
}, 30_000);

it('warns once before it lets go of a capture that could not be kept', async () => {
  const { workspace } = await working(startSessionMcp(), {
    beforeWrite: () => Promise.reject(new Error('no')),
  });
  await expect(workspace.startNew()).rejects.toThrow('would be lost');
  expect(workspace.engine.connections()).toHaveLength(1);
  await workspace.startNew();
  expect(workspace.engine.connections()).toEqual([]);
});

it('masks the keys that are given again after a reload, in a file and in a snippet', async () => {
  const headers = [['X-Tenant', `${KEY}-h`]];
  const { workspace, connection, reload, saved } = await working(startMock(mcpMock()), {
    headers,
    path: `/s/${KEY}p/mcp`,
  });
  await reload();
  expect(workspace.wants(connection.id)).toMatchObject({ address: true, headers: ['X-Tenant'] });
  await workspace.resume(connection.id, { address: connection.address, headers });
  const { row } = await workspace.engine.step('dir:out', { row: 0 }, Infinity);
  expect(await workspace.engine.snippet(row, 'curl', true)).toContain(KEY);
  expect(await workspace.engine.snippet(row, 'curl', false)).not.toContain(KEY);
  expect(await saved()).not.toContain(KEY);
  await reload();
  expect(await saved()).not.toContain(KEY);
});

it('sends recorded headers again on Reconnect, and not on Connect', async () => {
  const server = await startMock(mcpMock());
  const { workspace, connection, reload } = await working(server, {
    headers: [['X-Team', 'blue']],
    path: '/mcp',
  });
  for (const [pins, sent] of [
    [undefined, 'blue'],
    [{}, undefined],
  ]) {
    await reload();
    await workspace.resume(connection.id, {}, pins);
    expect(server.received.findLast(({ body }) => body?.method === 'initialize').headers['x-team']).toBe(
      sent,
    );
  }
});

it('remembers what an import lacked', async () => {
  const { workspace, saved, reload } = await working(startSessionMcp());
  const cut = (await saved()).slice(0, -40);
  await workspace.import({ size: cut.length, bytes: split(cut) });
  await reload();
  expect(workspace.status().remarks.join()).toContain('cut off');
});

it('keeps an import with its rows, times and states', async () => {
  const { workspace, call, saved, reload } = await working(startSessionMcp());
  await call('add', { a: 1, b: 2 });
  const file = await saved();
  await workspace.import({ size: file.length, bytes: split(file) });
  const everything = async () => ({
    rows: await workspace.engine.rows(),
    operations: workspace.engine.operations(),
    findings: workspace.engine.findings(),
    timedRecords: (await saved()).split('\n').slice(1),
  });
  const imported = await everything();
  expect(imported.operations).toMatchObject([{ output: '3' }]);
  await reload();
  expect(await everything()).toEqual(imported);
});

it.each([
  ['{"format":"wirelens","version":7}\n', /version 7/],
  ['', /empty/],
])('leaves what was open when it refuses the file %j', async (file, reason) => {
  const { workspace, call } = await working(startMock(mcpMock({ 'tools/call': answering({ content: [] }) })));
  await call('probe', {});
  const { rows } = await workspace.engine.rows();
  await expect(workspace.import({ size: file.length, bytes: split(file) })).rejects.toThrow(reason);
  expect((await workspace.engine.rows()).rows.slice(0, rows.length)).toEqual(rows);
  expect(workspace.engine.connections()).toMatchObject([{ phase: 'connected' }]);
});

it('exports the filtered rows alone, with their requests', async () => {
  const { call, saved } = await working(startSessionMcp());
  await call('add', { a: 4000, b: 44 });
  await call('slow', { steps: 5, stepMs: 1 });
  const text = await saved({ filter: 'method:notifications/progress' });
  expect(text).not.toMatch(/\b4044\b|slow done|initialize/);
  const { rows } = await (await opened(text)).engine.rows();
  expect(rows.map(({ method }) => method)).toEqual([
    'tools/call',
    ...Array(5).fill('notifications/progress'),
  ]);
});

it('exports one call on HTTP+SSE with its answer', async () => {
  const { call, saved } = await working(startSseMcp());
  await call('add', { a: 1, b: 2 });
  expect((await opened(await saved({ filter: 'task:op1' }))).engine.operations()).toMatchObject([
    { state: 'completed' },
  ]);
});

it('reads the last event of a saved stream whose final blank line was lost', async () => {
  const result = { content: [{ type: 'text', text: 'done' }] };
  const { engine, remarks } = await opened(
    `event: message\ndata: ${JSON.stringify({ jsonrpc: '2.0', id: 1, result })}\n`,
  );
  expect(engine.operations()).toMatchObject([{ state: 'completed', output: 'done' }]);
  expect(remarks.join()).toContain('lacks the blank line');
});
