import { create, type StoreApi, type UseBoundStore } from 'zustand';
import { useShallow } from 'zustand/react/shallow';
import { workspace } from '../engine/client';
import { loadDraftMask, tabDrafts } from './tab-drafts';

/**
 * What the user has typed or chosen. The database holds each draft with its secrets masked, a moment after it was
 * typed. The tab's own storage holds what the database lacks, so that a reload loses nothing.
 */

type Values = Record<string, unknown>;
type Pair<T> = [T, (value: T | undefined) => void];

/**
 * Where a draft may be stored. Use `database` for one that holds credentials, and `tab` for one that belongs to the
 * open capture.
 */
export type DraftStorage = 'both' | 'database' | 'tab';

const SAVE_DELAY_MS = 200;

const useDrafts = create<Values>(() => ({}));
const useScratches = create<Values>(() => ({}));
/** The latest change of each draft, until it is stored. */
const unsaved = new Map<string, { value: unknown; storage: DraftStorage }>();
const scheduled = new Set<string>();

function useValue<T>(store: UseBoundStore<StoreApi<Values>>, key: string, initial: T): T {
  return (store((values) => values[key]) as T | undefined) ?? initial;
}

export const getDraft = <T>(key: string): T | undefined => useDrafts.getState()[key] as T | undefined;

/** Each draft is stored under its own key, so two tabs overwrite each other only when they edit the same field. */
export function setDraft(key: string, value: unknown, storage: DraftStorage = 'both'): void {
  useDrafts.setState({ [key]: value });
  unsaved.set(key, { value, storage });
  // It loads now, since a page that is closing could not wait for it.
  if (storage !== 'database') void loadDraftMask();
  if (scheduled.has(key)) return;
  scheduled.add(key);
  setTimeout(() => scheduled.delete(key) && save(key), SAVE_DELAY_MS);
}

async function save(key: string): Promise<void> {
  const change = unsaved.get(key)!;
  const { value, storage } = change;
  const isStoredUnmasked =
    storage === 'tab' ? value === undefined : (await workspace.keepDraft(key, value)) === 'whole';
  if (!isStoredUnmasked && storage !== 'database') await loadDraftMask();
  if (unsaved.get(key) !== change) return;
  unsaved.delete(key);
  if (isStoredUnmasked) tabDrafts.remove(key);
  else if (storage !== 'database') tabDrafts.set(key, { value });
}

/** Saves to sessionStorage, since a closing page cannot wait for the database. Returns false if a draft does not fit. */
function saveInTab(): boolean {
  return [...unsaved]
    .filter(([, { storage }]) => storage !== 'database')
    .map(([key, { value, storage }]) => tabDrafts.set(key, { value, isUnsaved: storage === 'both' }))
    .every(Boolean);
}

/** What the user typed or chose for a server. It outlives a reload, and a new tab has it with its secrets masked. */
export function useDraft<T = string>(key: string, initial: NoInfer<T>, storage?: DraftStorage): Pair<T> {
  return [useValue(useDrafts, key, initial), (value) => setDraft(key, value, storage)];
}

const under = (drafts: Values, prefix: string): Values =>
  Object.fromEntries(
    Object.entries(drafts).flatMap(([key, value]) =>
      key.startsWith(prefix) && value !== undefined ? [[key.slice(prefix.length), value]] : [],
    ),
  );

/** The drafts whose keys start with `prefix`, indexed by the rest of the key. */
export const draftsUnder = <T>(prefix: string): Record<string, T> =>
  under(useDrafts.getState(), prefix) as Record<string, T>;

export const useDraftsUnder = <T>(prefix: string): Record<string, T> =>
  useDrafts(useShallow((drafts) => under(drafts, prefix))) as Record<string, T>;

export async function loadDrafts(): Promise<void> {
  for (const [key, { value, isUnsaved }] of tabDrafts.all()) {
    if (isUnsaved) setDraft(key, value);
    else useDrafts.setState({ [key]: value });
  }
  addEventListener('pagehide', saveInTab);
  addEventListener('beforeunload', (event) => saveInTab() || event.preventDefault());
  const stored = await workspace.drafts();
  useDrafts.setState((typed) => ({ ...stored, ...typed }));
}

export const getScratch = <T>(key: string): T | undefined => useScratches.getState()[key] as T | undefined;

export function setScratch(key: string, value: unknown): void {
  useScratches.setState({ [key]: value });
}

/** Like `useState`, but the value survives unmounting. It is never stored, and is cleared when another capture opens. */
export function useScratch<T = string>(key: string, initial: NoInfer<T>): Pair<T> {
  return [useValue(useScratches, key, initial), (value) => setScratch(key, value)];
}

/** Returns a function that brings them back. */
export function clearScratches(): () => void {
  const cleared = useScratches.getState();
  useScratches.setState({}, true);
  return () => useScratches.setState(cleared, true);
}

/**
 * Migrates drafts that are stored under a command's bare name, such as `stdio:node`. They do not say which server
 * they were for, so each server that the command starts gets a copy, once.
 */
export function inheritDrafts(place: string): void {
  const [name, fingerprint] = place.split('#');
  const [shared, own] = [draftsUnder(`${name} `), draftsUnder(`${place} `)];
  if (!fingerprint || own.inherited || Object.keys(shared).length === 0) return;
  for (const [key, value] of Object.entries({ ...shared, ...own, inherited: true }))
    setDraft(`${place} ${key}`, value);
}
