/**
 * The capture that this tab has open and the true values that the database masks in it, a hosted page's companion,
 * the launch whose files were opened, a tap's capture, and drafts.
 */
type Key = 'capture' | 'true values' | 'companion' | 'opened files' | 'tap' | `draft ${string}`;

const PREFIX = 'wirelens ';

/** Where the user has blocked site data, even naming the storage throws. */
function attempt<T>(work: (storage: Storage) => T): T | undefined {
  try {
    return work(sessionStorage);
  } catch {
    return undefined;
  }
}

/** What outlives a reload, and no more. Where the user has blocked site data, it remembers nothing. */
export const tabStorage = {
  get: (key: Key): string | undefined => attempt((storage) => storage.getItem(PREFIX + key)) ?? undefined,

  keys: (): string[] =>
    (attempt(Object.keys) ?? []).flatMap((key) => (key.startsWith(PREFIX) ? key.slice(PREFIX.length) : [])),

  /** Returns whether there was room. The earlier value goes either way, or it would pass for the latest. */
  set: (key: Key, value: string | undefined): boolean =>
    attempt((storage) => {
      storage.removeItem(PREFIX + key);
      if (value !== undefined) storage.setItem(PREFIX + key, value);
      return true;
    }) ?? false,
};
