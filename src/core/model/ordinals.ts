import type { ConnectionRecord } from '../capture/records';
import type { Connection } from './connection';

/** Numbers the servers, from 0. */
export class Ordinals {
  /** The latest connection that has each number. */
  readonly #latest: Connection[] = [];

  /**
   * A connection that failed is not listed, so the next attempt at its address takes over its number. So does the next
   * run of a tap that has a name.
   */
  nextFor({ address, name, caller }: ConnectionRecord): number {
    const earlier = this.#latest.findLast(
      ({ record, identity, phase }) =>
        (phase === 'failed' || phase === 'closed') &&
        record.name === name &&
        (name === undefined ? !identity && record.address === address : record.caller === caller),
    );
    return earlier?.ordinal ?? this.#latest.length;
  }

  add(server: Connection): void {
    this.#latest[server.ordinal] = server;
  }
}
