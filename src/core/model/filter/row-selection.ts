import type { Model } from '../model';
import type { Payloads } from '../rows/payloads';
import type { RowIndex, RowClass } from '../rows/row-index';
import { RowList, RowSet } from '../rows/row-numbers';
import type { Filter, ClassTest } from './filter';
import { TextSearch } from './text-search';

/** How many rows are scanned before asking whether to pause. */
const STRIDE_ROWS = 1 << 14;

/** The rows that match a filter. It goes on from where it stopped, so a growing capture is read once. */
export class RowSelection {
  readonly #rows: RowIndex;
  readonly #matchesAll: boolean;
  readonly #matcher: FieldMatcher;
  readonly #search: TextSearch | undefined;
  readonly #matches = new RowList();
  readonly #onRevise: ((firstRow: number) => void) | undefined;
  #reading: AsyncGenerator<void> | undefined;
  #scanned = 0;
  #scanning: Promise<unknown> = Promise.resolve();
  /** Counts the times that earlier rows had to be tested again, as when a pending request is answered. */
  revision = 0;

  constructor(rows: RowIndex, payloads: Payloads, filter: Filter, onRevise?: (firstRow: number) => void) {
    const { fields, spans, marks, texts } = filter;
    this.#rows = rows;
    this.#onRevise = onRevise;
    this.#matchesAll = fields.length + spans.length + marks.length + texts.length === 0;
    this.#matcher = new FieldMatcher(payloads.model, filter);
    this.#search = texts.length > 0 ? new TextSearch(payloads, texts) : undefined;
  }

  get length(): number {
    return this.#matchesAll ? this.#rows.length : this.#matches.length;
  }

  /** How many rows have been looked at. */
  get scanned(): number {
    return this.#matchesAll ? this.#rows.length : this.#scanned;
  }

  /** Whether it has to read payloads, which takes a while. */
  get isSearch(): boolean {
    return this.#search !== undefined;
  }

  at(position: number): number {
    return this.#matchesAll ? position : this.#matches.at(position);
  }

  slice(offset: number, limit: number): number[] {
    const length = Math.max(Math.min(limit, this.length - offset), 0);
    return Array.from({ length }, (_, i) => this.at(offset + i));
  }

  /** How many matches come before a row. */
  positionOf(row: number): number {
    return this.#matchesAll ? row : this.#matches.countBefore(row);
  }

  has(row: number): boolean {
    return this.#matchesAll || this.#matches.has(row);
  }

  /** Scans until it has caught up or `mustPause` says so. Concurrent calls run one after another. */
  scan(mustPause: () => boolean): Promise<void> {
    const turn = this.#scanning.then(async () => {
      const reached = this.#scanned;
      this.#revise();
      while (this.scanned < this.#rows.length) {
        if ((await this.#reading?.next())?.done) this.#reading = undefined;
        const isHeldUp = this.#advance();
        // Rescanning earlier rows is quick, and a pause there would make the list flicker.
        if ((isHeldUp || this.#scanned >= reached) && mustPause()) return;
      }
    });
    this.#scanning = turn.catch(() => {});
    return turn;
  }

  #revise(): void {
    const first = this.#matcher.revise();
    if (first >= this.#scanned) return;
    this.#scanned = first;
    this.#matches.length = this.#matches.countBefore(first);
    this.revision++;
    this.#onRevise?.(first);
  }

  /** Returns whether it stopped at a row whose payload is still to be read. */
  #advance(): boolean {
    const [matcher, search] = [this.#matcher, this.#search];
    const end = Math.min(this.#scanned + STRIDE_ROWS, this.#rows.length);
    let row = this.#scanned;
    for (; row < end; row++) {
      if (!matcher.passes(row)) continue;
      const verdict = search ? search.verdict(row) : true;
      if (verdict === undefined) break;
      if (verdict) this.#matches.push(row);
    }
    this.#scanned = row;
    if (row < end) this.#reading ??= search!.read(row, (next) => matcher.passes(next));
    return row < end;
  }
}

/** Tests rows against the terms of a filter that need no payload. Rows share few classes, so each class is tested once. */
class FieldMatcher {
  readonly #model: Model;
  readonly #filter: Filter;
  /** These two are indexed by class id. */
  readonly #verdicts: boolean[] = [];
  readonly #firstRows: number[] = [];
  readonly #marked: RowSet[];
  #tests: ClassTest[];

  constructor(model: Model, filter: Filter) {
    this.#model = model;
    this.#filter = filter;
    this.#marked = filter.marks.map(() => new RowSet());
    this.#tests = this.#currentTests();
  }

  passes(row: number): boolean {
    const { rows } = this.#model;
    const { spans, marks } = this.#filter;
    const id = rows.classId(row);
    if (!(this.#verdicts[id] ?? this.#testNewClass(id, row))) return false;
    for (let i = 0; i < spans.length; i++) {
      const { from, to, isWanted } = spans[i]!;
      const at = rows.at(row);
      if ((from <= at && at < to) !== isWanted) return false;
    }
    for (let i = 0; i < marks.length; i++) {
      const { alsoFits, isWanted } = marks[i]!;
      if ((this.#marked[i]!.has(row) || alsoFits?.(rows.classOf(row)) === true) !== isWanted) return false;
    }
    return true;
  }

  /** Catches up with changes in the model. Returns the first row whose result may have changed. */
  revise(): number {
    let first = Infinity;
    for (const [i, { rowsOf }] of this.#filter.marks.entries()) {
      const fresh = rowsOf(this.#model);
      first = Math.min(first, fresh.firstDifference(this.#marked[i]!));
      this.#marked[i] = fresh;
    }
    if (!this.#filter.canFieldsChange) return first;
    this.#tests = this.#currentTests();
    this.#firstRows.forEach((row, id) => {
      const verdict = this.#fits(this.#model.rows.classOf(row));
      if (verdict !== this.#verdicts[id]) first = Math.min(first, row);
      this.#verdicts[id] = verdict;
    });
    return first;
  }

  #testNewClass(id: number, row: number): boolean {
    this.#firstRows[id] = row;
    return (this.#verdicts[id] = this.#fits(this.#model.rows.classOf(row)));
  }

  #currentTests(): ClassTest[] {
    return this.#filter.fields.map(({ testIn }) => testIn(this.#model));
  }

  #fits(rowClass: RowClass): boolean {
    return this.#filter.fields.every(({ isWanted }, i) => this.#tests[i]!(rowClass) === isWanted);
  }
}
