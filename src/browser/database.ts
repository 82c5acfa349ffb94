import { openDB, type DBSchema, type IDBPDatabase, type IDBPTransaction } from 'idb';
import { isGrpc } from '../core/capture/headers';
import { MAX_SERVERS_SEEN, type FingerprintStore } from '../core/engine/review/fingerprint-store';
import { asArray } from '../core/json/values';
import type { Store, StoredCapture, StoredRecord } from '../core/workspace/store';

interface Schema extends DBSchema {
  captures: { key: string; value: StoredCapture };
  batches: { key: [capture: string, index: number]; value: StoredRecord[] };
  segments: { key: [capture: string, index: number]; value: Uint8Array };
  /**
   * A draft's key is a string. Fingerprints and some captures share the store under keys that are arrays, since a store of their own
   * would take a new version, and a tab of an older release could then save nothing more.
   */
  drafts: { key: string | string[]; value: unknown };
}

/**
 * One step for each version of the database. What an earlier release stored must open in every later one, so a
 * change to `Schema`, to a stored record or to the segments' size adds a step here, and a fixture to the tests.
 */
const UPGRADES: ((database: IDBPDatabase<Schema>) => void)[] = [
  (database) => {
    database.createObjectStore('captures', { keyPath: 'id' });
    for (const name of ['batches', 'segments', 'drafts'] as const) database.createObjectStore(name);
  },
];

const CAPTURE_STORES = ['captures', 'drafts', 'batches', 'segments'] as const;

let opening: Promise<IDBPDatabase<Schema>> | undefined;

async function database(): Promise<IDBPDatabase<Schema>> {
  if (!navigator.locks) throw new Error('it needs a page on https or localhost');
  const forget = (): undefined => (opening = undefined);
  opening ??= openDB<Schema>('wirelens', UPGRADES.length, {
    upgrade: (upgraded, from) => UPGRADES.slice(from).forEach((step) => step(upgraded)),
    // A newer page in another tab is waiting to upgrade it.
    blocking: () => void opening?.then((open) => open.close()).finally(forget),
    terminated: forget,
  });
  opening.catch(forget);
  return opening;
}

function present<T>(value: T | undefined): T {
  if (value === undefined) throw new Error('part of the capture has been removed from it');
  return value;
}

type Transaction = IDBPTransaction<Schema, typeof CAPTURE_STORES, 'readwrite'>;

const asideKey = (id: string): string[] => ['capture', id];

/** Release 0.1.0 does not know these. It would miscount an intervention's bytes, and then write over the capture. */
const isBeyondFirstRelease = ([record]: StoredRecord): boolean =>
  record.type === 'intervention' ||
  (record.type === 'request' && isGrpc(record.headers)) ||
  (record.type === 'connection' && record.appOf !== undefined);

/** A capture that a tab of 0.1.0 must not open has its summary set aside, among the drafts, where that lists none. */
async function summaryIn(
  transaction: Transaction,
  id: string,
): Promise<{ stored?: StoredCapture; isAside: boolean }> {
  const [aside, listed] = await Promise.all([
    transaction.objectStore('drafts').get(asideKey(id)) as Promise<StoredCapture | undefined>,
    transaction.objectStore('captures').get(id),
  ]);
  return { stored: aside ?? listed, isAside: !!aside };
}

function putSummary(transaction: Transaction, capture: StoredCapture, isAside: boolean): Promise<unknown> {
  const captures = transaction.objectStore('captures');
  if (!isAside) return captures.put(capture);
  return Promise.all([
    captures.delete(capture.id),
    transaction.objectStore('drafts').put(capture, asideKey(capture.id)),
  ]);
}

async function putParts(
  transaction: Transaction,
  id: string,
  index: number,
  batch: StoredRecord[],
  segments: Map<number, Uint8Array>,
): Promise<void> {
  await Promise.all([
    transaction.objectStore('batches').put(batch, [id, index]),
    ...Array.from(segments, ([at, bytes]) => transaction.objectStore('segments').put(bytes, [id, at])),
  ]);
}

async function allOrNothing(transaction: Transaction, writes: Promise<void>[]): Promise<void> {
  try {
    await Promise.all([...writes, transaction.done]);
  } catch (error) {
    try {
      transaction.abort();
    } catch {
      // It has failed by itself.
    }
    throw error;
  }
}

export const store: Store = {
  async captures() {
    const transaction = (await database()).transaction(['captures', 'drafts']);
    const aside = IDBKeyRange.bound(asideKey(''), asideKey('\uffff'));
    const lists = [
      transaction.objectStore('captures').getAll(),
      transaction.objectStore('drafts').getAll(aside),
    ];
    return (await Promise.all(lists)).flat() as StoredCapture[];
  },

  batch: async (id, index) => present(await (await database()).get('batches', [id, index])),
  segment: async (id, index) => present(await (await database()).get('segments', [id, index])),

  async append({ capture, batch, segments }) {
    const { id, batchCount } = capture;
    const transaction = (await database()).transaction(CAPTURE_STORES, 'readwrite');
    async function writeSummary(): Promise<void> {
      const { stored: earlier, isAside } = await summaryIn(transaction, id);
      if (batchCount > 1) present(earlier);
      const summary = { ...capture, name: earlier?.name ?? capture.name };
      await putSummary(transaction, summary, isAside || batch.some(isBeyondFirstRelease));
    }
    // The bytes go out at once, since in a flood each answer from the database waits for its turn.
    await allOrNothing(transaction, [
      writeSummary(),
      putParts(transaction, id, batchCount - 1, batch, segments),
    ]);
  },

  async rewrite(id, index, batch, segments) {
    const transaction = (await database()).transaction(CAPTURE_STORES, 'readwrite');
    await allOrNothing(transaction, [putParts(transaction, id, index, batch, segments)]);
  },

  async amend(id, changes) {
    const transaction = (await database()).transaction(CAPTURE_STORES, 'readwrite');
    const { stored, isAside } = await summaryIn(transaction, id);
    await Promise.all([
      stored && putSummary(transaction, { ...stored, ...changes }, isAside),
      transaction.done,
    ]);
  },

  async remove(id) {
    const transaction = (await database()).transaction(CAPTURE_STORES, 'readwrite');
    const parts = IDBKeyRange.bound([id, 0], [id, Infinity]);
    await Promise.all([
      transaction.objectStore('captures').delete(id),
      transaction.objectStore('drafts').delete(asideKey(id)),
      transaction.objectStore('batches').delete(parts),
      transaction.objectStore('segments').delete(parts),
      transaction.done,
    ]);
  },

  async lock(id, patienceMs) {
    await database();
    const options = patienceMs > 0 ? { signal: AbortSignal.timeout(patienceMs) } : { ifAvailable: true };
    return new Promise((resolve) => {
      const hold = (lock: Lock | null): Promise<void> | void =>
        lock ? new Promise((release) => resolve(release)) : resolve(undefined);
      navigator.locks.request(`wirelens capture ${id}`, options, hold).catch(() => resolve(undefined));
    });
  },

  async drafts() {
    const { store: drafts } = (await database()).transaction('drafts');
    // Every string sorts before every array.
    const strings = IDBKeyRange.upperBound([], true);
    const [keys, values] = await Promise.all([drafts.getAllKeys(strings), drafts.getAll(strings)]);
    return Object.fromEntries(keys.map((key, index) => [key, values[index]]));
  },

  async putDraft(key, value) {
    const open = await database();
    await (value === undefined ? open.delete('drafts', key) : open.put('drafts', value, key));
  },
};

const fingerprintsKey = (place: unknown): string[] => ['fingerprints', String(place)];
/** It holds the places that have fingerprints, the one that was seen last at the end. */
const PLACES_KEY = ['places seen'];

export const fingerprintStore: FingerprintStore = {
  read: async (place) => (await database()).get('drafts', fingerprintsKey(place)),

  async write(place, fingerprints) {
    const { store: drafts, done } = (await database()).transaction('drafts', 'readwrite');
    async function write(): Promise<void> {
      const places = [...asArray(await drafts.get(PLACES_KEY)).filter((other) => other !== place), place];
      await Promise.all([
        drafts.put(fingerprints, fingerprintsKey(place)),
        drafts.put(places.slice(-MAX_SERVERS_SEEN), PLACES_KEY),
        ...places.slice(0, -MAX_SERVERS_SEEN).map((oldest) => drafts.delete(fingerprintsKey(oldest))),
      ]);
    }
    await Promise.all([write(), done]);
  },
};
