import { create, type StoreApi, type UseBoundStore } from 'zustand';
import { useShallow } from 'zustand/react/shallow';
import { workspace } from './engine';

type Values = Record<string, unknown>;
type Pair<T> = [T, (value: T | undefined) => void];

const KEEP_DELAY_MS = 200;

const useDrafts = create<Values>(() => ({}));
const useScratches = create<Values>(() => ({}));
const unkept = new Set<string>();

function useValue<T>(store: UseBoundStore<StoreApi<Values>>, key: string, initial: T): T {
  return (store((values) => values[key]) as T | undefined) ?? initial;
}

/** Each is stored by itself, so that two tabs overwrite nothing but the very same field. */
export function setDraft(key: string, value: unknown): void {
  useDrafts.setState({ [key]: value });
  if (unkept.has(key)) return;
  unkept.add(key);
  setTimeout(() => unkept.delete(key) && workspace.keepDraft(key, useDrafts.getState()[key]), KEEP_DELAY_MS);
}

/** What the user typed or chose for a server. It outlives a reload, with its secrets masked. */
export function useDraft<T = string>(key: string, initial: NoInfer<T>): Pair<T> {
  return [useValue(useDrafts, key, initial), (value) => setDraft(key, value)];
}

const under = (drafts: Values, prefix: string): Values =>
  Object.fromEntries(
    Object.entries(drafts).flatMap(([key, value]) =>
      key.startsWith(prefix) && value !== undefined ? [[key.slice(prefix.length), value]] : [],
    ),
  );

/** By the rest of their keys. */
export const draftsUnder = <T>(prefix: string): Record<string, T> =>
  under(useDrafts.getState(), prefix) as Record<string, T>;

export const useDraftsUnder = <T>(prefix: string): Record<string, T> =>
  useDrafts(useShallow((drafts) => under(drafts, prefix))) as Record<string, T>;

export async function loadDrafts(): Promise<void> {
  const stored = await workspace.drafts();
  useDrafts.setState((typed) => ({ ...stored, ...typed }));
}

export function setScratch(key: string, value: unknown): void {
  useScratches.setState({ [key]: value });
}

/** The same for something in the open capture, such as a card. It outlives only the component that shows it. */
export function useScratch<T = string>(key: string, initial: NoInfer<T>): Pair<T> {
  return [useValue(useScratches, key, initial), (value) => setScratch(key, value)];
}

export const clearScratches = (): void => useScratches.setState({}, true);
