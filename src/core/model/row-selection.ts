import type { Filter } from './filter';
import type { Payloads } from './payloads';
import type { RowIndex } from './row-index';

/** The rows that match a filter. It goes on from where it stopped, so a growing capture is read once. */
export class RowSelection {
  readonly #rows: RowIndex;
  readonly #payloads: Payloads;
  readonly #filter: Filter;
  readonly #matchesAll: boolean;
  readonly #matches: number[] = [];
  #scanned = 0;
  #scanning = Promise.resolve();

  constructor(rows: RowIndex, payloads: Payloads, filter: Filter) {
    this.#rows = rows;
    this.#payloads = payloads;
    this.#filter = filter;
    this.#matchesAll = filter.fields.length + filter.spans.length + filter.texts.length === 0;
  }

  get length(): number {
    return this.#matchesAll ? this.#rows.length : this.#matches.length;
  }

  /** How many rows have been looked at. */
  get scanned(): number {
    return this.#matchesAll ? this.#rows.length : this.#scanned;
  }

  slice(offset: number, limit: number): number[] {
    const length = Math.max(Math.min(limit, this.length - offset), 0);
    return Array.from({ length }, (_, i) => (this.#matchesAll ? offset + i : this.#matches[offset + i]!));
  }

  /** Where a row stands among the matches; for one that does not match, the next that does. */
  positionOf(row: number): number {
    const position = this.#matchesAll ? row : this.#matches.findIndex((match) => match >= row);
    return position === -1 ? this.length - 1 : position;
  }

  /** Scans until it has caught up or `mustPause` says so. Scans take turns. */
  scan(mustPause: () => boolean): Promise<void> {
    return (this.#scanning = this.#scanning.then(async () => {
      const { fields, spans, texts } = this.#filter;
      for (; this.scanned < this.#rows.length; this.#scanned++) {
        const row = this.#scanned;
        if (row % 256 === 255 && mustPause()) return;
        const rowClass = this.#rows.classOf(row);
        if (!fields.every((test) => test(rowClass))) continue;
        const at = this.#rows.at(row);
        if (!spans.every(({ from, to, isWanted }) => (from <= at && at <= to) === isWanted)) continue;
        const text = texts.length > 0 ? (await this.#payloads.text(row)).toLowerCase() : '';
        if (texts.every((test) => test(text))) this.#matches.push(row);
      }
    }));
  }
}
