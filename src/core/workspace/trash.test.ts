import { expect, it } from 'vitest';
import { startModernMcp } from '../../../e2e/servers';
import { serve, startEngine } from '../../../e2e/support/in-process/engine';
import { memoryPorts, startWorkspace } from '../../../e2e/support/in-process/memory-store';

async function deleted() {
  const around = { ...memoryPorts(), clock: startEngine().clock };
  const workspace = startWorkspace(around);
  await workspace.engine.connect((await serve(startModernMcp())).url);
  const { id } = workspace.status();
  await workspace.delete(id);
  expect(await workspace.captures()).toEqual([]);
  return { ...around, around, workspace, id };
}

it('removes a deleted capture for good after a minute', async () => {
  const { workspace, store, clock } = await deleted();
  expect(await store.captures()).toHaveLength(1);
  clock.skip(60_000);
  await expect.poll(() => store.captures()).toEqual([]);
  expect(workspace.status().deleted).toEqual([]);
});

it('keeps one that another tab has brought back', async () => {
  const { around, workspace, store, clock, id } = await deleted();
  const other = startWorkspace(around);
  await other.restore(undefined);
  await other.undelete(id);
  const version = await around.changes.after(-1);
  clock.skip(60_000);
  await around.changes.after(version);
  expect(workspace.status().deleted).toEqual([]);
  expect(await store.captures()).toMatchObject([{ id }]);
});
