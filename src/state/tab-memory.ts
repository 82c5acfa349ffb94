/** The capture that this tab has open, a hosted page's companion, the launch whose files were opened, and a tap's capture. */
type Key = 'capture' | 'companion' | 'opened files' | 'tap';

/** What outlives a reload, and no more. Where the user has blocked site data, it remembers nothing. */
export const tabMemory = {
  get(key: Key): string | undefined {
    try {
      return sessionStorage.getItem(`wirelens ${key}`) ?? undefined;
    } catch {
      return undefined;
    }
  },

  set(key: Key, value: string | undefined): void {
    try {
      if (value === undefined) sessionStorage.removeItem(`wirelens ${key}`);
      else sessionStorage.setItem(`wirelens ${key}`, value);
    } catch {
      // As above.
    }
  },
};
