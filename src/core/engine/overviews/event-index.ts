import type { Operation } from '../../model/operations/operation';
import type { RowClass, RowIndex } from '../../model/rows/row-index';
import { isMessage } from './requests';

interface Events {
  count: number;
  /** The first of those that arrived together, so a flood takes one entry a chunk. */
  rows: number[];
}

/** What the statistics take for one, and a refusal or a broken frame. */
const isEvent = (rowClass: RowClass): boolean =>
  isMessage(rowClass) || (rowClass.from === 'server' && rowClass.isError === true);

/** Every moment at which an operation heard from its server. */
export class EventIndex {
  readonly #rows: RowIndex;
  readonly #events = new Map<Operation, Events>();
  #scanned = 0;

  constructor(rows: RowIndex) {
    this.#rows = rows;
  }

  of(operation: Operation): Events {
    return this.#events.get(operation) ?? { count: 0, rows: [] };
  }

  advance(mustPause: () => boolean): boolean {
    const rows = this.#rows;
    while (this.#scanned < rows.length) {
      const row = this.#scanned++;
      const rowClass = rows.classOf(row);
      if (rowClass.operation && isEvent(rowClass)) {
        const events = this.of(rowClass.operation);
        if (events.count++ === 0) this.#events.set(rowClass.operation, events);
        const last = events.rows.at(-1);
        if (last === undefined || rows.at(last) !== rows.at(row)) events.rows.push(row);
      }
      if (row % 4096 === 4095 && mustPause()) return false;
    }
    return true;
  }
}
