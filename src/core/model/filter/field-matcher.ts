import type { Model } from '../model';
import type { RowClass } from '../rows/row-index';
import { RowSet } from '../rows/row-numbers';
import type { Filter } from './filter';
import type { ClassTest } from './owners';

/** Tests rows against the terms of a filter that need no payload. Rows share few classes, so each class is tested once. */
export class FieldMatcher {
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
