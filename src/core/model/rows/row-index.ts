import type { Header, Side } from '../../capture/records';
import type { RowFraming } from '../exchanges/frame-contents';
import type { Connection } from '../connection';
import type { Call, Exchange } from '../exchanges/exchange';
import { IndexMap } from '../index-map';
import type { Intervention } from '../interventions/intervention';
import type { Operation } from '../operations/operation';
import { isWaiting, type State } from '../operations/states';
import type { Caption } from '../protocol';
import { RowSet } from './row-numbers';

export const ROW_KINDS = [
  'request',
  'response',
  'notification',
  'event',
  'comment',
  'close',
  'action',
  'intervention',
  'log',
  'invalid',
] as const;

export type RowKind = (typeof ROW_KINDS)[number];

/** The attributes that many rows can share, stored once. A flood of a million events has a single class. */
export interface RowClass {
  kind: RowKind;
  connection: Connection;
  from?: Side;
  /** Present when the row stands for bytes. */
  framing?: RowFraming;
  method?: string;
  state?: State;
  exchange?: Exchange;
  operation?: Operation;
  /** It is an error of some sort. `isFault` says whether anything is wrong. */
  isError?: boolean;
  /** It is JSON-RPC's “Method not found”. */
  isUnknownMethod?: boolean;
  /** It says only that the transport works: a priming event, a 202 or the clean end of a stream. */
  isBookkeeping?: boolean;
  /** A tap made it, and not the server. */
  isInjected?: boolean | undefined;
  /** It is an error from a server that got other messages than the client sent, and may be the right answer to those. */
  isProvoked?: boolean | undefined;
  intervention?: Intervention;
  /** Which element of a batch. */
  item?: number;
}

const isSameClass = (a: RowClass, b: RowClass): boolean =>
  a.kind === b.kind &&
  a.connection === b.connection &&
  a.from === b.from &&
  a.framing === b.framing &&
  a.method === b.method &&
  a.state === b.state &&
  a.exchange === b.exchange &&
  a.operation === b.operation &&
  a.isError === b.isError &&
  a.isUnknownMethod === b.isUnknownMethod &&
  a.isBookkeeping === b.isBookkeeping &&
  a.isInjected === b.isInjected &&
  a.isProvoked === b.isProvoked &&
  a.intervention === b.intervention &&
  a.item === b.item;

/** The kinds of row that a tap's rules can act on. */
export const MESSAGE_KINDS: RowKind[] = ['request', 'response', 'notification', 'event'];

export const isMessage = ({ kind, isBookkeeping }: RowClass): boolean =>
  MESSAGE_KINDS.includes(kind) && !isBookkeeping;

/** A process's stderr, and what it prints to stdout in place of a message. */
export const isTerminalText = ({ framing, kind }: RowClass): boolean =>
  framing === 'stderr' || (framing === 'lines' && kind === 'invalid');

const PAGE_ROWS = 1 << 10;
/** Enough for several streams that take turns. */
const RECENT_CLASSES = 16;

interface Page {
  at: Float64Array;
  start: Float64Array;
  size: Uint32Array;
  classId: Uint32Array;
}

/** Every row in 24 bytes: its time, its place in a body, and its class. The rest is parsed again on demand. */
export class RowIndex {
  readonly #pages: Page[] = [];
  readonly #classes: RowClass[] = [];
  readonly #firstRows: number[] = [];
  /** For rows without bytes, and for frames too large to parse each time that they are shown. */
  readonly captions = new Map<number, Caption>();
  /** The HTTP headers of each delivery to a webhook. */
  readonly headers = new Map<number, Header[]>();
  /** By the row of each request, and by that of its first answer. */
  readonly calls = new IndexMap<Call>();
  /** The requests that have had no answer. */
  readonly unanswered = new Set<Call>();
  /** The rows inside runs. Each is followed by a row like it that was read in full. */
  readonly repeats = new RowSet();
  readonly operations = new OperationRows();
  #length = 0;

  get length(): number {
    return this.#length;
  }

  get classCount(): number {
    return this.#classes.length;
  }

  add(at: number, rowClass: RowClass, start = 0, size = 0): number {
    const row = this.#append(at, this.#intern(rowClass), start, size);
    if (rowClass.operation) this.operations.add(rowClass.operation, row, at, rowClass);
    return row;
  }

  /** Adds a row with the time and the class of an earlier one. */
  repeat(earlier: number, start: number, size: number): number {
    this.repeats.add(this.#length);
    return this.#append(this.at(earlier), this.classId(earlier), start, size);
  }

  /** Moves the end of the frame whose last row this is. A batch has a row for each item. */
  extend(lastRow: number, end: number): void {
    for (let row = lastRow - (this.classOf(lastRow).item ?? 0); row <= lastRow; row++)
      this.#pageOf(row).size[row % PAGE_ROWS] = end - this.start(row);
  }

  at(row: number): number {
    return this.#pageOf(row).at[row % PAGE_ROWS]!;
  }

  start(row: number): number {
    return this.#pageOf(row).start[row % PAGE_ROWS]!;
  }

  size(row: number): number {
    return this.#pageOf(row).size[row % PAGE_ROWS]!;
  }

  classOf(row: number): RowClass {
    return this.#classes[this.#pageOf(row).classId[row % PAGE_ROWS]!]!;
  }

  /** Counts from 0, in the order of the classes' first rows. */
  classId(row: number): number {
    return this.#pageOf(row).classId[row % PAGE_ROWS]!;
  }

  /** Each class with the first row that has it, in order. */
  *firsts(): Generator<[row: number, RowClass]> {
    for (const [id, row] of this.#firstRows.entries()) yield [row, this.#classes[id]!];
  }

  #append(at: number, classId: number, start: number, size: number): number {
    const row = this.#length++;
    const slot = row % PAGE_ROWS;
    if (slot === 0) this.#pages.push(createPage());
    const page = this.#pageOf(row);
    page.at[slot] = at;
    page.start[slot] = start;
    page.size[slot] = size;
    page.classId[slot] = classId;
    return row;
  }

  #pageOf(row: number): Page {
    return this.#pages[Math.floor(row / PAGE_ROWS)]!;
  }

  #intern(rowClass: RowClass): number {
    const oldest = Math.max(this.#classes.length - RECENT_CLASSES, 0);
    for (let id = this.#classes.length - 1; id >= oldest; id--) {
      if (isSameClass(this.#classes[id]!, rowClass)) return id;
    }
    this.#firstRows.push(this.#length);
    return this.#classes.push(rowClass) - 1;
  }
}

const createPage = (): Page => ({
  at: new Float64Array(PAGE_ROWS),
  start: new Float64Array(PAGE_ROWS),
  size: new Uint32Array(PAGE_ROWS),
  classId: new Uint32Array(PAGE_ROWS),
});

interface OperationPlace {
  lastRow: number;
  /** The row that caused its latest change of state, when its trail had `steps` entries. */
  stateRow: number;
  steps: number;
}

/** Keeps each operation's first row, and the row that caused its present state. */
class OperationRows {
  readonly #places = new IndexMap<OperationPlace>();
  /** Counts the rows that involve the user: a question, an action, or a change of state that follows an action. */
  interactions = 0;

  /** A frame is read, and so may change the state, just before it gets its row. Any other row comes first. */
  add(operation: Operation, row: number, at: number, { kind, framing }: RowClass): void {
    const { trail, actions } = operation;
    const place = this.#places.get(operation.ordinal);
    if (kind === 'action') this.interactions++;
    if (!place) {
      operation.firstRow = row;
      // A call is timed from its first request, so that its card, its lane and its rows agree.
      trail[0]!.at = Math.min(at, trail[1]?.at ?? at);
      this.#places.set(operation.ordinal, { lastRow: row, stateRow: row, steps: trail.length });
      return;
    }
    if (place.steps < trail.length) {
      if (isWaiting(operation.state) || actions.length > 0) this.interactions++;
      place.stateRow = framing && trail.at(-1)!.at === at ? row : place.lastRow;
      place.steps = trail.length;
    }
    place.lastRow = row;
  }

  /** If no row caused the present state, this is the operation's last row before it. */
  stateRowOf(operation: Operation): number | undefined {
    const place = this.#places.get(operation.ordinal);
    return place && (place.steps < operation.trail.length ? place.lastRow : place.stateRow);
  }
}
