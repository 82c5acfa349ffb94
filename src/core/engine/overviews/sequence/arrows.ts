import { countBefore } from '../../../capture/count-before';
import { parseFilter } from '../../../model/filter/filter';
import { RowSelection } from '../../../model/filter/row-selection';
import type { Caller } from '../../../model/hops/callers';
import type { RowClass, RowIndex } from '../../../model/rows/row-index';
import type { EngineContext } from '../../context';
import { CatchUp } from '../catch-up';

/** One row, or a run of similar events with nothing between them. */
export interface Run {
  row: number;
  lastRow: number;
  count: number;
}

/** More would make the diagram taller than a browser lets an element be. */
const MAX_ARROWS = 100_000;
const BATCH_ROWS = 4096;

const isRepeat = (last: RowClass, next: RowClass): boolean =>
  (next.kind === 'notification' || next.kind === 'event' || next.kind === 'comment') &&
  last.kind === next.kind &&
  last.from === next.from &&
  last.method === next.method &&
  last.state === next.state &&
  last.isError === next.isError &&
  last.operation === next.operation &&
  last.connection === next.connection;

/** A filter's rows as the arrows of a sequence diagram. */
export class Arrows {
  readonly runs: Run[] = [];
  readonly catchUp: CatchUp;
  /** Those who take part, in the order of their first arrows. */
  readonly callers = new Set<Caller>();
  readonly #callerOf: (row: number) => Caller;
  readonly #rows: RowIndex;
  readonly #selection: RowSelection;
  #drawn = 0;
  #isFull = false;

  constructor(
    { model, payloads, recorder }: EngineContext,
    readonly filter: string,
    callerOf: (row: number) => Caller,
  ) {
    this.#callerOf = callerOf;
    this.#rows = model.rows;
    this.#selection = new RowSelection(model.rows, payloads, parseFilter(filter), (row) =>
      this.#eraseFrom(row),
    );
    this.catchUp = new CatchUp(recorder.clock, (mustPause) => this.#advance(mustPause));
  }

  /** How many rows match so far. */
  get matches(): number {
    return this.#selection.length;
  }

  /** How many of them came after the last arrow that there is room for. */
  get omitted(): number {
    return this.#isFull ? this.matches - this.#drawn : 0;
  }

  /** The first arrow that does not end before a row. */
  indexOf(row: number): number {
    return countBefore(this.runs, ({ lastRow }) => lastRow >= row);
  }

  async #advance(mustPause: () => boolean): Promise<boolean> {
    const target = this.#rows.length;
    await this.#selection.scan(mustPause);
    while (!this.#isFull && this.#drawn < this.matches) {
      for (const row of this.#selection.slice(this.#drawn, BATCH_ROWS)) if (!this.#isFull) this.#draw(row);
      if (mustPause()) break;
    }
    return this.#selection.scanned >= target && (this.#isFull || this.#drawn === this.matches);
  }

  #eraseFrom(row: number): void {
    for (const { count } of this.runs.splice(this.indexOf(row))) this.#drawn -= count;
    this.callers.clear();
    for (const run of this.runs) this.callers.add(this.#callerOf(run.row));
    this.#isFull = false;
  }

  #draw(row: number): void {
    const rowClass = this.#rows.classOf(row);
    const last = this.runs.at(-1);
    if (
      last &&
      isRepeat(this.#rows.classOf(last.row), rowClass) &&
      this.#callerOf(last.row) === this.#callerOf(row)
    ) {
      last.lastRow = row;
      last.count++;
    } else if (this.runs.length < MAX_ARROWS) {
      this.runs.push({ row, lastRow: row, count: 1 });
      this.callers.add(this.#callerOf(row));
    } else this.#isFull = true;
    if (!this.#isFull) this.#drawn++;
  }
}
