import { setImmediate as turn } from 'node:timers/promises';
import { expect, it } from 'vitest';
import { startFlood } from '../../../e2e/servers';
import { startWorkspace } from '../../../e2e/support/in-process/memory-store';
import { tabOn } from '../../../e2e/support/in-process/tab';

const COUNT = 300;

async function until(workspace, isSo) {
  for (let seen = -1; !isSo();) seen = await workspace.engine.nextChange(seen);
}

/** A tab whose capture has 3 MB. */
async function largeTab(values = {}) {
  const tab = await tabOn(startFlood());
  await tab.call('flood', { count: COUNT, bytes: 10_000, ...values });
  await tab.until('completed');
  return tab;
}

/** Starts to import a file, and holds its last third back until `goOn`, which may give an error to fail with. */
async function halfOpened(workspace) {
  const file = new Uint8Array(await (await workspace.save({ format: 'wirelens' })).arrayBuffer());
  let goOn;
  const held = new Promise((resolve) => (goOn = resolve));
  async function* bytes() {
    yield file.subarray(0, 2e6);
    const error = await held;
    if (error) throw error;
    yield file.subarray(2e6);
  }
  const importing = workspace.import({ name: 'large', size: file.length, bytes: bytes() });
  await until(workspace, () => workspace.status().isPartial);
  return { importing, goOn };
}

it('shows a large file while it loads, and lets all else wait for the whole', async () => {
  const tab = await largeTab();
  const workspace = tab.workspace();
  const { rows } = workspace.engine.totals();
  const { importing, goOn } = await halfOpened(workspace);
  expect(workspace.status()).toMatchObject({ name: 'large', isStored: false, remarks: [] });
  expect(workspace.shownEngine.totals().rows).toBeLessThan(rows);
  expect((await workspace.shownEngine.rowWindow('method:notifications/message', 0, 1)).rows).toHaveLength(1);
  expect(await workspace.shownEngine.catalogInSlices(tab.id, () => {})).toEqual(
    await workspace.engine.catalogInSlices(tab.id, () => {}),
  );

  const [listing, saving, closing] = [
    workspace.shownEngine.rows({ filter: 'method:notifications/message', limit: 0 }),
    workspace.save({ format: 'wirelens' }),
    workspace.shownEngine.disconnect(tab.id),
  ];
  await turn();
  expect(workspace.shownEngine.connections()).toMatchObject([{ phase: 'recorded' }]);
  expect(workspace.status().loading.waiting).toEqual(['Export', 'Disconnect']);
  goOn();
  await Promise.all([importing, closing]);
  expect((await listing).total).toBe(COUNT);
  expect(await (await saving).text()).toContain(`flood done ${COUNT}`);
  expect(workspace.status().isPartial).toBe(false);
  expect(workspace.engine.connections()).toMatchObject([{ phase: 'closed' }]);
});

it('goes back to the open capture if a file fails on the way, and does nothing to it that was meant for the file', async () => {
  const tab = await largeTab();
  const workspace = tab.workspace();
  const { id } = workspace.status();
  const { importing, goOn } = await halfOpened(workspace);
  const waiting = [
    workspace.shownEngine.disconnect(tab.id),
    workspace.shownEngine.allFindings(),
    workspace.save({ format: 'wirelens' }),
  ];
  goOn(new Error('The disk has gone'));
  await Promise.all([
    expect(importing).rejects.toThrow('The disk has gone'),
    ...waiting.map((refused) => expect(refused).rejects.toThrow('could not be opened')),
  ]);
  expect(workspace.status()).toMatchObject({ id, isPartial: false });
  expect(workspace.shownEngine.connections()).toMatchObject([{ phase: 'connected' }]);
});

it('shows a stored capture while it loads, with its true values, and masks a draft with them', async () => {
  const tab = await largeTab({ password: 'hunter2-hunter2' });
  const { id } = tab.workspace().status();
  await tab.workspace().startNew();

  const { store } = tab.around;
  let goOn;
  const held = new Promise((resolve) => (goOn = resolve));
  async function segment(capture, index) {
    if (index > 10) await held;
    return store.segment(capture, index);
  }
  const workspace = startWorkspace({ ...tab.around, store: { ...store, segment } });
  const restoring = workspace.restore(id);
  // By then the first segment has left memory.
  await until(workspace, () => workspace.shownEngine.totals().bytes > 2.7e6);
  expect(workspace.status()).toMatchObject({ id, isPartial: true });
  const { rows } = await workspace.shownEngine.rowWindow('method:tools/call', 0, 1);
  expect(await workspace.shownEngine.wholeText(rows[0].row)).toContain('hunter2-hunter2');
  const keeping = workspace.keepDraft('note', 'it is hunter2-hunter2');
  goOn();
  await restoring;
  expect(await keeping).toBe('masked');
  expect(workspace.shownEngine.operations()).toMatchObject([{ state: 'completed' }]);
});

it('exports what a review found, unless the capture or the user’s choices have changed since', async () => {
  const tab = await tabOn(startFlood());
  const saved = async (mask) => (await tab.workspace().save({ format: 'wirelens', mask })).text();
  await tab.workspace().masked({});
  await tab.call('flood', { count: 1, password: 'hunter2-hunter2' });
  await tab.until('completed');
  const grown = await saved({});
  expect(grown).toContain('flood done 1');
  expect(grown).not.toContain('hunter2');

  await tab.reload();
  const chosen = { values: ['flood-server'] };
  const unreviewed = await saved(chosen);
  expect(unreviewed).not.toContain('flood-server');
  for (const reviewed of [chosen, {}]) {
    await tab.workspace().masked(reviewed);
    expect(await saved(chosen)).toBe(unreviewed);
  }
});
