import type { ConnectionRecord } from '../capture/records';
import type { Connection } from './connection';

/** Numbers the servers, from 0. */
export class Ordinals {
  /** The latest connection that has each number, as long as another may take that over. */
  readonly #latest = new Map<number, Connection>();
  #count = 0;

  /**
   * A connection that failed is not listed, so the next attempt at its address takes over its number. So does the next
   * run of a tap that has a name.
   */
  nextFor({ address, name, caller }: ConnectionRecord): number {
    for (const { record, identity, ordinal } of this.#latest.values())
      if (identity && record.name === undefined) this.#latest.delete(ordinal);
    const earlier = [...this.#latest.values()].findLast(
      ({ record, phase }) =>
        (phase === 'failed' || phase === 'closed') &&
        record.name === name &&
        (name === undefined ? record.address === address : record.caller === caller),
    );
    return earlier?.ordinal ?? this.#count;
  }

  add(server: Connection): void {
    this.#latest.set(server.ordinal, server);
    this.#count = Math.max(this.#count, server.ordinal + 1);
  }
}
