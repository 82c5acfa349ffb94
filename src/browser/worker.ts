import { expose, proxy } from 'comlink';
import { readingAhead } from '../core/capture/read-ahead';
import type { Prescan } from '../core/capture/masking/capture-mask';
import type { Prescanner } from '../core/workspace/prescan';
import type { MockView } from '../core/mock/examples';
import type { Networks } from '../core/net/ports';
import type { TabCopy } from '../core/workspace/open-capture';
import { Workspace } from '../core/workspace/workspace';
import { clock } from './clock';
import { fingerprintStore, store } from './database';
import { direct, isInPage } from './network';
import { Pairing } from './pairing';
import { shared } from './shared';

const pairing = new Pairing();
const networks: Networks = {
  direct,
  relay: (address) => (isInPage(address.href) ? undefined : pairing.relay),
};

let tabCopy: TabCopy | undefined;
let saveTabCopy: ((copy: TabCopy | undefined) => void) | undefined;

/** A worker has no sessionStorage, so the page lends its own. */
function lendTabStorage(copy: TabCopy | undefined, save: (copy: TabCopy | undefined) => void): void {
  [tabCopy, saveTabCopy] = [copy, save];
}

let prescanner: Prescanner | undefined;

/** The first call starts the second worker. Nothing waits for that. */
const prescan: Prescan = (windows, secrets) => {
  if (prescanner) return prescanner.countClean(windows, secrets);
  import('./prescanner').then((loaded) => ({ prescanner } = loaded)).catch(() => {});
  return 0;
};

const workspace = new Workspace({
  networks,
  clock,
  store,
  prescan,
  // The built script's name has a hash of it, and so of the names of all that it loads.
  build: import.meta.env.DEV ? undefined : location.pathname,
  fingerprints: fingerprintStore,
  tab: { get: () => tabCopy, set: (copy) => ((tabCopy = copy), saveTabCopy?.(copy)) },
  changes: shared.changes,
  hubs: () => shared.hubs,
});
shared.workspace = workspace;

const files = {
  /** A file that the user picked or dropped. */
  async open(file: Blob): Promise<void> {
    const { requireWithinLimit } = await import('../core/formats/read-recording');
    await requireWithinLimit(file.size, () => piecesOf(file));
    await workspace.import({
      name: file instanceof File ? file.name : undefined,
      size: file.size,
      bytes: piecesOf(file),
    });
  },

  async mock(file: Blob, pace: 'recorded' | undefined): Promise<MockView[]> {
    const { readRecording, requireWithinLimit } = await import('../core/formats/read-recording');
    await requireWithinLimit(file.size, () => piecesOf(file));
    return (await import('./mocks')).serveMocks(await readRecording(piecesOf(file)), pace);
  },
};

/** Each read has a cost of its own, which outweighs that of a small one's bytes. */
const READ_BYTES = 4 << 20;
const PIECE_BYTES = 1 << 18;

/** Not every browser can iterate over a stream. */
async function* piecesOf(file: Blob): AsyncGenerator<Uint8Array> {
  const count = Math.ceil(file.size / READ_BYTES);
  const read = readingAhead(
    (index) => file.slice(index * READ_BYTES, (index + 1) * READ_BYTES).arrayBuffer(),
    count,
    1,
  );
  for (let index = 0; index < count; index++) {
    const bytes = new Uint8Array(await read(index));
    for (let start = 0; start < bytes.length; start += PIECE_BYTES)
      yield bytes.subarray(start, start + PIECE_BYTES);
  }
}

const api = {
  workspace: proxy(workspace),
  lendTabStorage,
  files: proxy(files),
  companion: proxy(pairing.api(workspace)),
  // A getter, since each capture that is opened has its own engine.
  get engine() {
    return proxy(workspace.shownEngine);
  },
};

export type WorkerApi = typeof api;

expose(api);
