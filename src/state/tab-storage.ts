/**
 * What a tab remembers: its open capture and the connection in use, the secrets that the database masks in it, a companion that is not in its address, the
 * launch whose files were opened, the taps' capture, the project's environment and picked servers, and drafts.
 */
type Key =
  | 'capture'
  | 'connection'
  | 'true values'
  | 'companion'
  | 'opened files'
  | 'tap'
  | `picked ${string}`
  | `environment ${string}`
  | `draft ${string}`;

const PREFIX = 'wirelens ';

/** If the user has blocked site data, even reading `sessionStorage` throws. */
function attempt<T>(work: (storage: Storage) => T): T | undefined {
  try {
    return work(sessionStorage);
  } catch {
    return undefined;
  }
}

/** The tab's sessionStorage, which survives a reload. If the user has blocked site data, it stores nothing. */
export const tabStorage = {
  get: (key: Key): string | undefined => attempt((storage) => storage.getItem(PREFIX + key)) ?? undefined,

  keys: (): string[] =>
    (attempt(Object.keys) ?? []).flatMap((key) => (key.startsWith(PREFIX) ? key.slice(PREFIX.length) : [])),

  /** Returns whether there was room. The earlier value is removed either way, so that it cannot pass for the latest. */
  set: (key: Key, value: string | undefined): boolean =>
    attempt((storage) => {
      storage.removeItem(PREFIX + key);
      if (value !== undefined) storage.setItem(PREFIX + key, value);
      return true;
    }) ?? false,
};
