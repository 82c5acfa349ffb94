import type { Json } from '../json/json';
import { sleep } from '../net/ports';
import { fetchList } from './fetch-list';
import { LISTS, type List } from './lists';
import type { Session } from './session';

/** A server that announces a change after every listing must not make us spin. */
const RELIST_PAUSE_MS = 1000;

/** Fetches the lists that a server offers, and again when it says that one has changed. */
export class CatalogKeeper {
  readonly #session: Session;
  readonly #capabilities: Json;
  readonly #running = new Map<List, Promise<void>>();
  readonly #stale = new Set<List>();

  constructor(session: Session, capabilities: Json) {
    this.#session = session;
    this.#capabilities = capabilities;
  }

  /** Present while the tools are being listed. */
  get toolsListing(): Promise<void> | undefined {
    return this.#running.get(LISTS[0]!);
  }

  async fetchAll(): Promise<void> {
    // A server that forgot to declare its tools usually has some all the same.
    const lists = LISTS.filter(
      ({ capability }) => capability === 'tools' || this.#capabilities.get(capability).exists,
    );
    await Promise.all(lists.map((list) => this.#fetch(list)));
  }

  readNotification(method: string): void {
    for (const list of LISTS) {
      if (method !== `notifications/${list.capability}/list_changed`) continue;
      if (this.#running.has(list)) this.#stale.add(list);
      else void this.#fetch(list);
    }
  }

  #fetch(list: List): Promise<void> {
    const { line } = this.#session;
    const isOwed = list.kind !== 'templates' && this.#capabilities.get(list.capability).exists;
    const fetching = fetchList(this.#session, list, isOwed).then((diagnosis) => {
      this.#running.delete(list);
      if (diagnosis && line.connection.phase === 'connected')
        line.setStatus({ phase: 'connected', diagnosis });
      if (this.#stale.delete(list)) void sleep(line.clock, RELIST_PAUSE_MS).then(() => this.#fetch(list));
    });
    this.#running.set(list, fetching);
    return fetching;
  }
}
