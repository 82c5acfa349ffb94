import { onTestFinished } from 'vitest';
import { clock } from '../../../src/browser/clock';
import { nodeNetwork } from '../../../src/cli/network/node-network';
import { Changes } from '../../../src/core/engine/changes';
import { Workspace } from '../../../src/core/workspace/workspace';

/** For what a browser does not let a test see or bring about: a worker's memory, a slow write. `beforeWrite` may wait or throw. */
export function memoryPorts(beforeWrite = async () => {}) {
  const [captures, parts, drafts] = [new Map(), new Map(), new Map()];
  const store = {
    async append({ capture, batch, segments }) {
      await beforeWrite();
      captures.set(capture.id, capture);
      parts.set(`${capture.id} batch ${capture.batchCount - 1}`, batch);
      for (const [index, bytes] of segments) parts.set(`${capture.id} segment ${index}`, bytes);
    },
    async rewrite(id, index, batch, segments) {
      parts.set(`${id} batch ${index}`, batch);
      for (const [at, bytes] of segments) parts.set(`${id} segment ${at}`, bytes);
    },
    drafts: async () => Object.fromEntries(drafts),
    putDraft: async (key, value) => void drafts.set(key, value),
    captures: async () => structuredClone([...captures.values()]),
    amend: async (id, changes) => void captures.set(id, { ...captures.get(id), ...changes }),
    remove: async (id) => void captures.delete(id),
    batch: async (id, index) => parts.get(`${id} batch ${index}`),
    segment: async (id, index) => parts.get(`${id} segment ${index}`).slice(),
    lock: async () => () => {},
  };
  let copy;
  const tab = { get: () => copy, set: (next) => (copy = next) };
  return { store, tab, clock, changes: new Changes(), networks: { direct: nodeNetwork() } };
}

/** It hangs up when the test ends. */
export function startWorkspace(ports) {
  const workspace = new Workspace(ports);
  onTestFinished(() => workspace.engine.hangUp());
  return workspace;
}
