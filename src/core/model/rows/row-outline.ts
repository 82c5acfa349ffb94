import type { Connection } from '../connection';
import type { RowSelection } from '../filter/row-selection';
import type { Operation } from '../operations/operation';
import type { State } from '../operations/states';
import type { RowClass, RowIndex } from './row-index';
import { routineOf, type Routine, RowSection, type SectionLine } from './row-section';

/** How the timeline lists its rows. */
export interface Layout {
  isGrouped: boolean;
  isFolded: boolean;
  /** Groups start open, and are known by the id of their operation or connection. */
  closedGroups: string[];
  /** Folds start closed, and are known by their first row. */
  openFolds: number[];
}

/** A row, or the head of the group or the fold that it is in. */
export interface Place {
  row: number;
  head?: 'group' | 'fold' | undefined;
}

export interface OutlineLine extends Place, Pick<SectionLine, 'run'> {
  section: RowSection;
  /** The row before it in its section. */
  previous: number | undefined;
}

const STRIDE_ROWS = 1 << 13;

/** A row that belongs to no operation goes with its connection. */
export const ownerOf = ({ operation, connection }: RowClass): Operation | Connection =>
  operation ?? connection;

/** Lays a filter's rows out as the timeline's lines: grouped by operation, folded, or both. It reads each row once. */
export class RowOutline {
  readonly #rows: RowIndex;
  readonly #selection: RowSelection;
  readonly #sections = new Map<string, RowSection>();
  readonly #states = new Map<object, State>();
  #revision = 0;
  #taken = 0;

  constructor(
    rows: RowIndex,
    selection: RowSelection,
    readonly isGrouped: boolean,
    readonly isFolded: boolean,
  ) {
    this.#rows = rows;
    this.#selection = selection;
  }

  /** How many of the capture's rows it has dealt with. */
  get scanned(): number {
    const selection = this.#selection;
    if (this.#revision !== selection.revision) return 0;
    return this.#taken < selection.length ? selection.at(this.#taken) : selection.scanned;
  }

  update(mustPause: () => boolean): void {
    if (this.#revision !== this.#selection.revision) {
      this.#revision = this.#selection.revision;
      this.#taken = 0;
      this.#sections.clear();
      this.#states.clear();
    }
    do this.#take(Math.min(this.#taken + STRIDE_ROWS, this.#selection.length));
    while (this.#taken < this.#selection.length && !mustPause());
  }

  lineCount(layout: Layout): number {
    let count = 0;
    for (const { size } of this.#placedSections(layout)) count += size;
    return count;
  }

  lines(layout: Layout, offset: number, limit: number): OutlineLine[] {
    const lines: OutlineLine[] = [];
    for (const { section, top, size, isClosed, open } of this.#placedSections(layout)) {
      if (lines.length >= limit) break;
      if (top + size <= offset) continue;
      if (this.isGrouped && top >= offset)
        lines.push({ row: section.rows.at(0), head: 'group', section, previous: undefined });
      if (isClosed) continue;
      const skip = Math.max(offset - top - Number(this.isGrouped), 0);
      for (const { index, run, isHead } of section.lines(skip, open)) {
        if (lines.length >= limit) break;
        const previous = index > 0 ? section.rows.at(index - 1) : undefined;
        lines.push({
          row: section.rows.at(index),
          head: isHead ? 'fold' : undefined,
          run,
          section,
          previous,
        });
      }
    }
    return lines;
  }

  /** The position of a place, or of the closed head that hides it, with the group and the fold that it is in. */
  find(
    layout: Layout,
    { row, head }: Place,
  ): { position: number; group?: string | undefined; fold?: number | undefined } {
    const group = this.#keyOf(this.#rows.classOf(row));
    for (const { key, section, top, isClosed, open } of this.#placedSections(layout)) {
      if (key !== group) continue;
      const { position, fold } = section.find(row, open, head === 'fold');
      const isHead = this.isGrouped && (isClosed || head === 'group');
      return {
        position: isHead ? top : top + Number(this.isGrouped) + position,
        group: this.isGrouped ? group : undefined,
        fold,
      };
    }
    return { position: 0 };
  }

  *#placedSections({ closedGroups, openFolds }: Layout) {
    const [closed, open] = [new Set(closedGroups), new Set(openFolds)];
    let top = 0;
    for (const [key, section] of this.#sections) {
      const isClosed = this.isGrouped && closed.has(key);
      const size = Number(this.isGrouped) + (isClosed ? 0 : section.lineCount(open));
      yield { key, section, top, size, isClosed, open };
      top += size;
    }
  }

  #keyOf(rowClass: RowClass): string {
    return this.isGrouped ? ownerOf(rowClass).id : '';
  }

  #take(end: number): void {
    let known: RowClass | undefined;
    let section: RowSection | undefined;
    let routine: Routine | undefined;
    for (; this.#taken < end; this.#taken++) {
      const row = this.#selection.at(this.#taken);
      const rowClass = this.#rows.classOf(row);
      const owner = ownerOf(rowClass);
      let isStateChange = false;
      if (rowClass !== known) {
        known = rowClass;
        section = this.#sections.get(this.#keyOf(rowClass));
        if (!section) this.#sections.set(this.#keyOf(rowClass), (section = new RowSection()));
        routine = this.isFolded ? routineOf(rowClass) : undefined;
        // A change of state is never routine.
        isStateChange = rowClass.state !== undefined && rowClass.state !== this.#states.get(owner);
        if (isStateChange) this.#states.set(owner, rowClass.state!);
      }
      section!.add(row, isStateChange ? undefined : routine, owner);
    }
  }
}
