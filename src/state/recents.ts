import { draftsUnder, setDraft, useDraftsUnder } from './drafts';

const MAX_RECENTS = 8;

const prefixOf = (list: string): string => `${list} recent `;

const newestFirst = <T>(byTime: Record<string, T>): [string, T][] =>
  Object.entries(byTime).sort(([a], [b]) => Number(b) - Number(a));

export function remember(list: string, value: unknown): void {
  const prefix = prefixOf(list);
  const earlier = newestFirst(draftsUnder(prefix));
  const others = earlier.filter(([, other]) => JSON.stringify(other) !== JSON.stringify(value));
  const kept = others.slice(0, MAX_RECENTS - 1);
  for (const entry of earlier) if (!kept.includes(entry)) setDraft(prefix + entry[0], undefined);
  setDraft(`${prefix}${Date.now()}`, value);
}

export const useRecents = <T>(list: string): T[] =>
  newestFirst(useDraftsUnder<T>(prefixOf(list))).map(([, value]) => value);

export function forgetRecents(list: string): void {
  for (const time of Object.keys(draftsUnder(prefixOf(list)))) setDraft(prefixOf(list) + time, undefined);
}
