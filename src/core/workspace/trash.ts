import type { Clock } from '../net/ports';
import { UsageError } from '../net/usage-error';
import type { Store, StoredCapture } from './store';

const UNDO_MS = 60_000;

export const IN_ANOTHER_TAB = 'That capture is open in another tab. Close it there first.';

/** After a reload, the page's own last worker may not have let go of its capture yet. */
export const LOCK_PATIENCE_MS = 2000;

export interface Deleted {
  id: string;
  name: string;
}

/** A deleted capture stays in the store for a minute, so that deleting can be undone, even after a reload. */
export class Trash {
  readonly #store: Store;
  readonly #clock: Clock;
  readonly #onChange: () => void;
  readonly #contents = new Map<string, Deleted & { stopTimer: () => void }>();

  constructor(store: Store, clock: Clock, onChange: () => void) {
    this.#store = store;
    this.#clock = clock;
    this.#onChange = onChange;
  }

  get contents(): Deleted[] {
    return Array.from(this.#contents.values(), ({ id, name }) => ({ id, name }));
  }

  async add(id: string): Promise<void> {
    await this.#locked(id, () => this.#store.amend(id, { deletedAt: this.#clock.now() }));
    await this.load();
  }

  /** Also takes over what an earlier page deleted. */
  async load(): Promise<void> {
    for (const { id, name, servers, deletedAt } of await this.#store.captures()) {
      if (deletedAt === undefined || this.#contents.has(id)) continue;
      const delay = Math.max(deletedAt + UNDO_MS - this.#clock.now(), 0);
      const stopTimer = this.#clock.after(delay, () => void this.#expire(id));
      this.#contents.set(id, { id, name: name || servers.join(', ') || 'Unnamed', stopTimer });
    }
  }

  async undelete(id: string): Promise<void> {
    this.#forget(id);
    await this.#store.amend(id, { deletedAt: undefined });
  }

  async removeForGood(id: string): Promise<void> {
    await this.#locked(id, () => this.#store.remove(id));
    this.#forget(id);
  }

  /** Another tab may have undone it. If the store fails, the next page tries again. */
  async #expire(id: string): Promise<void> {
    const isStillDeleted = (capture: StoredCapture): boolean =>
      capture.id === id && capture.deletedAt !== undefined;
    this.#forget(id);
    await this.#locked(id, async () => {
      if ((await this.#store.captures()).some(isStillDeleted)) await this.#store.remove(id);
    }).catch(() => {});
    this.#onChange();
  }

  #forget(id: string): void {
    this.#contents.get(id)?.stopTimer();
    this.#contents.delete(id);
  }

  /** A lock that this tab has just let go of takes a moment to come free. */
  async #locked(id: string, work: () => Promise<void>): Promise<void> {
    const unlock = await this.#store.lock(id, LOCK_PATIENCE_MS);
    if (!unlock) throw new UsageError(IN_ANOTHER_TAB);
    await work().finally(unlock);
  }
}
