import type { Diagnosis } from '../../capture/records';
import type { Json } from '../../json/json';
import { sleep } from '../../net/ports/index';
import { LISTS, type List } from '../lists';
import { fetchList } from './fetch-list';
import type { Session } from './session';

/** A server that announces a change after every listing must not make us spin. */
const RELIST_PAUSE_MS = 1000;

/** Fetches the lists that a server offers, and again when it says that one has changed. */
export class CatalogLoader {
  readonly #session: Session;
  readonly #capabilities: Json;
  readonly #warning: Diagnosis | undefined;
  readonly #running = new Map<List, Promise<void>>();
  readonly #problems = new Map<List, Diagnosis | undefined>();
  readonly #stale = new Set<List>();
  readonly #refreshing = new Set<List>();
  #isStopped = false;

  /** `warning` is the connection's own, which shows while no list has one. */
  constructor(session: Session, capabilities: Json, warning: Diagnosis | undefined) {
    this.#session = session;
    this.#capabilities = capabilities;
    this.#warning = warning;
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
      if (method === `notifications/${list.capability}/list_changed`) void this.#refresh(list);
    }
  }

  /** The user has asked for a list and got it, so a fetch that failed is worth another try. */
  readResult(method: string): void {
    const list = LISTS.find((candidate) => candidate.method === method);
    if (list && this.#problems.get(list)) void this.#refresh(list);
  }

  /** Fetches the lists whose changes the server would have announced. */
  catchUp(): void {
    for (const list of LISTS) {
      if (this.#capabilities.get(list.capability).get('listChanged').value === true) void this.#refresh(list);
    }
  }

  stop(): void {
    this.#isStopped = true;
  }

  async #refresh(list: List): Promise<void> {
    this.#stale.add(list);
    if (this.#refreshing.has(list)) return;
    this.#refreshing.add(list);
    await this.#running.get(list);
    while (this.#stale.delete(list) && !this.#isStopped && !this.#session.live.isClosed) {
      await this.#fetch(list);
      await sleep(this.#session.live.clock, RELIST_PAUSE_MS);
    }
    this.#refreshing.delete(list);
  }

  #fetch(list: List): Promise<void> {
    const { live } = this.#session;
    const isOwed = list.kind !== 'templates' && this.#capabilities.get(list.capability).exists;
    const fetching = fetchList(this.#session, list, isOwed).then((problem) => {
      this.#running.delete(list);
      this.#problems.set(list, problem);
      const diagnosis = [...this.#problems.values()].find(Boolean) ?? this.#warning;
      if (
        !this.#isStopped &&
        live.connection.phase === 'connected' &&
        diagnosis !== live.connection.diagnosis
      )
        live.setStatus({ phase: 'connected', diagnosis });
    });
    this.#running.set(list, fetching);
    return fetching;
  }
}
