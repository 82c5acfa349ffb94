import { expect } from 'vitest';
import { serve } from './engine';
import { memoryPorts, startWorkspace } from './memory-store';

/** A tab with one connection. Reloading it keeps the store, and the tab's own storage unless `isNewTab`. */
export async function tabOn(starting, headers = [], pins = {}) {
  const server = await serve(starting);
  const around = memoryPorts();
  let workspace = startWorkspace(around);
  const { id } = (await workspace.engine.connect(server.url, headers, pins)).connection;
  await workspace.engine.wholeCatalog(id);
  if (server.grpc) workspace.engine.choose(id, 'address', `Trust ${new URL(server.grpc.url).host}`);
  const last = () => workspace.engine.operations().at(-1);
  return {
    server,
    id,
    around,
    workspace: () => workspace,
    engine: () => workspace.engine,
    last,
    until: (state) => expect.poll(() => last().state).toBe(state),
    call: (name, values) =>
      workspace.engine.request(id, 'tools/call', JSON.stringify({ name, arguments: values })),
    async resend() {
      const { rows } = await workspace.engine.rowWindow('method:tools/call dir:out', 0, 100);
      return workspace.engine.resend(rows[0].row);
    },
    async reload({ isNewTab = false } = {}) {
      const capture = workspace.status().id;
      await workspace.startNew();
      if (isNewTab) around.tab.set(undefined);
      workspace = startWorkspace(around);
      await workspace.restore(capture);
    },
    reconnect: (given = {}) => workspace.resume(id, { headers, ...given }),
    async stored() {
      await workspace.startNew();
      const [{ id: capture, batchCount }] = await workspace.captures();
      const batches = await Promise.all(
        Array.from({ length: batchCount }, (_, index) => around.store.batch(capture, index)),
      );
      return JSON.stringify(batches) + Buffer.from(await around.store.segment(capture, 0)).toString();
    },
  };
}
