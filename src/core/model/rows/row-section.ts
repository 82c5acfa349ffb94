import { isHttpError } from '../exchanges/exchange';
import type { RowClass } from './row-index';
import { RowList } from './row-numbers';

/** Routine rows that follow one another. `start` is a place in their section. */
export interface Run {
  start: number;
  length: number;
  counts: Partial<Record<RoutineNoun, number>>;
}

/** A place in a section: a row, or the head of a fold. */
export interface SectionLine {
  index: number;
  /** The fold that it heads or is in. */
  run?: Run;
  isHead?: boolean;
}

/** A shorter run is not worth folding. */
const MIN_FOLDED = 3;

/** Rows that are listed together, and the folds among them. A fold is known by its first row. */
export class RowSection {
  readonly rows = new RowList();
  readonly #folds: Run[] = [];
  #last: { run: Run; owner: object; family: string | undefined; counted: number } | undefined;

  add(row: number, routine: Routine | undefined, owner: object): void {
    this.rows.push(row);
    let last = this.#last;
    const isOther =
      routine?.family !== undefined && last?.family !== undefined && routine.family !== last.family;
    if (!routine || isOther || last?.owner !== owner) last = this.#last = undefined;
    // An answer stays with its request.
    if (!routine || (!last && !routine.noun)) return;
    last ??= this.#last = {
      run: { start: this.rows.length - 1, length: 0, counts: {} },
      owner,
      family: undefined,
      counted: 0,
    };
    last.family ??= routine.family;
    last.run.length++;
    if (!routine.noun) return;
    last.run.counts[routine.noun] = (last.run.counts[routine.noun] ?? 0) + 1;
    if (++last.counted === MIN_FOLDED) this.#folds.push(last.run);
  }

  lineCount(open: Set<number>): number {
    let count = this.rows.length;
    for (const run of this.#folds) count += 1 - this.#hidden(run, open);
    return count;
  }

  /** Its lines from a position on. */
  *lines(position: number, open: Set<number>): Generator<SectionLine> {
    let index = 0;
    let skip = position;
    for (const run of [...this.#folds, undefined]) {
      const plain = (run?.start ?? this.rows.length) - index;
      for (let i = skip; i < plain; i++) yield { index: index + i };
      if (!run) return;
      skip = Math.max(skip - plain, 0);
      const shown = run.length - this.#hidden(run, open);
      for (let i = skip; i <= shown; i++)
        yield { index: run.start + Math.max(i - 1, 0), run, isHead: i === 0 };
      skip = Math.max(skip - shown - 1, 0);
      index = run.start + run.length;
    }
  }

  /** The position of a row's line, which is its fold's head if that is closed or is asked for. */
  find(row: number, open: Set<number>, wantsHead: boolean): { position: number; fold?: number } {
    const index = this.rows.countBefore(row);
    let shift = 0;
    for (const run of this.#folds) {
      if (run.start > index) break;
      const hidden = this.#hidden(run, open);
      if (index < run.start + run.length) {
        const position = shift + (hidden > 0 || wantsHead ? run.start : index + 1);
        return { position, fold: this.rows.at(run.start) };
      }
      shift += 1 - hidden;
    }
    return { position: shift + index };
  }

  #hidden(run: Run, open: Set<number>): number {
    return open.has(this.rows.at(run.start)) ? 0 : run.length;
  }
}

type RoutineNoun = 'heartbeat' | 'poll' | 'chunk' | 'update' | 'log line';

/** A routine row, such as a heartbeat or a poll. A run of them is folded into one line. */
export interface Routine {
  /** Only rows of one family fold together. A heartbeat has none, and joins any run. */
  family: string | undefined;
  /** What the fold counts it as. A poll's answer is folded but not counted. */
  noun: RoutineNoun | undefined;
}

const ROUTINE_REQUESTS = new Map<string | undefined, Routine>([
  ['ping', { family: undefined, noun: 'heartbeat' }],
  ['tasks/get', { family: 'poll', noun: 'poll' }],
  ['GetTask', { family: 'poll', noun: 'poll' }],
]);

/** Running work interleaves these, so they are one family. */
const STREAMED = new Map<string | undefined, RoutineNoun>([
  ['artifactUpdate', 'chunk'],
  ['statusUpdate', 'update'],
  ['notifications/progress', 'update'],
  ['notifications/message', 'log line'],
]);

const HEARTBEAT_EVENTS = /^(message|ping|heartbeat|keep-?alive)?$/i;

/** Undefined for a row that must never be folded away. */
export function routineOf({ kind, from, method, framing, exchange, isError }: RowClass): Routine | undefined {
  if (isError || !exchange || isHttpError(exchange)) return undefined;
  if (framing === 'stderr') return { family: 'stderr', noun: 'log line' };
  if (kind === 'comment') return { family: undefined, noun: 'heartbeat' };
  const asked = ROUTINE_REQUESTS.get(
    kind === 'event' ? exchange.call?.method : (method ?? exchange.call?.method),
  );
  if (asked) return kind === 'request' ? asked : { ...asked, noun: undefined };
  if (from !== 'server' || (kind !== 'event' && kind !== 'notification')) return undefined;
  // In A2A, an event named "message" is an agent's Message, and not SSE's default name.
  if (
    kind === 'event' &&
    HEARTBEAT_EVENTS.test(method ?? '') &&
    !(method === 'message' && exchange.request.protocol === 'a2a')
  )
    return { family: undefined, noun: 'heartbeat' };
  return {
    family: STREAMED.has(method) ? 'stream' : `only ${method}`,
    noun: STREAMED.get(method) ?? 'update',
  };
}
