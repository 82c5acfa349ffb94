import { countBefore } from '../../capture/count-before';
import type { Handshake } from './handshakes';
import { RowList } from './row-numbers';
import type { Routine, RoutineCounts } from './routine';

/**
 * Rows that take no line of their own until they are opened, and then show where they belong in time. A run or a
 * handshake has a head line. Tucked rows have none: they are opened from the row of their `host`.
 */
export type Fold = { rows: RowList } & (
  | { type: 'run'; counts: RoutineCounts; omitsLast: boolean }
  | { type: 'handshake'; handshake: Handshake }
  | { type: 'tucked'; host: number }
);

/** A place in a section: a row, or the head of a fold. */
export interface SectionLine {
  row: number;
  /** The fold that it heads or is in. */
  fold: Fold | undefined;
  isHead: boolean;
}

/** The routine rows at the end of a section, which get a fold once there are enough. */
interface Run {
  length: number;
  counted: number;
  counts: RoutineCounts;
  owner: object;
  family: string | undefined;
  firstRow: number;
  latest: Routine;
  fold?: Fold;
}

/** A shorter run is not worth folding. */
const MIN_FOLDED = 3;
/** An ended run folds unasked if it is of this length. A shorter one may be several artifacts, and a longer one is a flood. */
const ENDED_RUN = { least: 8, most: 999 };

/** A fold is known by its first row. */
export const idOf = (fold: Fold): number => fold.rows.at(0);

/** Rows that are listed together, and the folds among them. */
export class RowSection {
  readonly rows = new RowList();
  /** Its lines while every fold is closed. A fold's first row stands for its head. */
  readonly #listed = new RowList();
  readonly #folds = new Map<number, Fold>();
  /** Folds by their handshake or their host. */
  readonly #gathered = new Map<Handshake | number, Fold>();
  #run: Run | undefined;

  add(row: number, routine: Routine | undefined, owner: object): void {
    this.rows.push(row);
    let run = this.#run;
    const isOther =
      routine?.family !== undefined && run?.family !== undefined && routine.family !== run.family;
    if (!routine || isOther || run?.owner !== owner) run = this.#endRun();
    (run?.fold?.rows ?? this.#listed).push(row);
    // An answer stays with its request.
    if (!routine || (!run && !routine.noun)) return;
    run ??= this.#run = {
      length: 0,
      counted: 0,
      counts: {},
      owner,
      family: undefined,
      firstRow: row,
      latest: routine,
    };
    run.latest = routine;
    run.family ??= routine.family;
    run.length++;
    if (!routine.noun) return;
    run.counts[routine.noun] = (run.counts[routine.noun] ?? 0) + 1;
    if (++run.counted === MIN_FOLDED && !routine.foldsOnceEnded) this.#foldRun(run, false);
  }

  /** Adds a row to the fold of its handshake, or tucks it under an earlier row. Other rows may lie between. */
  gather(row: number, under: Handshake | number): void {
    this.rows.push(row);
    let fold = this.#gathered.get(under);
    if (!fold) {
      const rows = new RowList();
      if (typeof under === 'number') fold = { type: 'tucked', host: under, rows };
      else {
        fold = { type: 'handshake', handshake: under, rows };
        this.#endRun();
        this.#listed.push(row);
      }
      this.#gathered.set(under, fold);
      this.#folds.set(row, fold);
    }
    fold.rows.push(row);
  }

  tuckedUnder(row: number): Fold | undefined {
    return this.#gathered.get(row);
  }

  /** The id of the fold that will hide a row once its run has ended. */
  comingFoldOf(row: number): number | undefined {
    const run = this.#run;
    return run?.latest.foldsOnceEnded && row >= run.firstRow ? run.firstRow : undefined;
  }

  lineCount(open: Set<number>): number {
    return this.#linesBefore(Infinity, this.#opened(open));
  }

  /** Its lines from a position on. */
  *lines(position: number, open: Set<number>): Generator<SectionLine> {
    const opened = this.#opened(open);
    const index = countBefore(this.rows.values, (row) => this.#linesBefore(row, opened) > position) - 1;
    const first = this.rows.at(index);
    let skip = position - this.#linesBefore(first, opened);
    // A head comes before the row that it shares its number with, so the list of heads comes first.
    const cursors = [undefined, ...opened].map((fold) => {
      const rows = fold?.rows ?? this.#listed;
      return { fold, rows, at: rows.countBefore(first) };
    });
    const rowAt = ({ rows, at }: (typeof cursors)[number]): number =>
      at < rows.length ? rows.at(at) : Infinity;
    for (;;) {
      const next = cursors.reduce((a, b) => (rowAt(b) < rowAt(a) ? b : a));
      const row = rowAt(next);
      if (row === Infinity) return;
      next.at++;
      const headed = next.fold ? undefined : this.#folds.get(row);
      if (skip-- <= 0) yield { row, fold: next.fold ?? headed, isHead: headed !== undefined };
    }
  }

  /** The position of a row's line, which is its fold's head or host if that is closed or is asked for. */
  find(row: number, open: Set<number>, wantsHead: boolean): { position: number; fold?: number } {
    const fold = this.#foldOf(row);
    const opened = this.#opened(open);
    if (!fold) return { position: this.#linesBefore(row, opened) };
    const id = idOf(fold);
    if (open.has(id) && !wantsHead) {
      const isBelowHead = row === id && fold.type !== 'tucked';
      return { position: this.#linesBefore(row, opened) + Number(isBelowHead), fold: id };
    }
    if (fold.type === 'tucked') return { position: this.find(fold.host, open, false).position, fold: id };
    return { position: this.#linesBefore(id, opened), fold: id };
  }

  /** The last row of an ended run stays in view, since it says whether the artifact is complete. */
  #endRun(): undefined {
    const run = this.#run;
    this.#run = undefined;
    if (!run?.latest.foldsOnceEnded || run.length < ENDED_RUN.least || run.length > ENDED_RUN.most) return;
    const noun = run.latest.noun!;
    if (--run.counts[noun]! === 0) delete run.counts[noun];
    this.#foldRun(run, true);
  }

  #foldRun(run: Run, omitsLast: boolean): void {
    const listed = this.#listed;
    const start = listed.length - run.length;
    const last = listed.at(listed.length - 1);
    run.fold = { type: 'run', counts: run.counts, omitsLast, rows: new RowList() };
    for (const row of listed.values.subarray(start, omitsLast ? -1 : undefined)) run.fold.rows.push(row);
    listed.length = start + 1;
    if (omitsLast) listed.push(last);
    this.#folds.set(idOf(run.fold), run.fold);
  }

  #foldOf(row: number): Fold | undefined {
    if (this.#listed.has(row)) return this.#folds.get(row);
    return [...this.#folds.values()].findLast((fold) => idOf(fold) <= row && fold.rows.has(row));
  }

  #opened(open: Set<number>): Fold[] {
    return [...open].flatMap((id) => this.#folds.get(id) ?? []);
  }

  #linesBefore(row: number, opened: Fold[]): number {
    return opened.reduce((count, { rows }) => count + rows.countBefore(row), this.#listed.countBefore(row));
  }
}
