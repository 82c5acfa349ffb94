import { countBefore } from '../../capture/count-before';
import type { InterventionKind } from '../../capture/records';
import { CallTree, type Branch } from '../../model/hops/call-tree';
import type { Parent } from '../../model/hops/parents';
import type { Action } from '../../model/operations/action';
import type { Moment, Operation, Step } from '../../model/operations/operation';
import type { RowClass, RowIndex } from '../../model/rows/row-index';
import { isRunning, type EngineContext } from '../context';
import { untilOf } from '../operations';
import { windowOffset } from '../rows/listing';
import { CatchUp } from './catch-up';
import { isMessage } from './requests';
import { fitted, lastPerColumn, type TimeRange } from './time-range';

export interface LaneQuery {
  /** The lanes in view, oldest first, each followed by those that it caused. A few more are given on either side. */
  offset: number | 'tail';
  limit: number;
  /** Without one, a range is fitted to the lanes in view. */
  range?: TimeRange | undefined;
  /** How many marks can be told apart across the range. */
  columns: number;
}

export interface LaneView extends Pick<Operation, 'id' | 'title' | 'state' | 'firstRow'> {
  connectionOrdinal: number;
  depth: number;
  /** The operation that caused it. */
  parent: { id: string; title: string; by: Parent['by'] } | undefined;
  from: number;
  until: number;
  eventCount: number;
  /** These three hold only what can be seen of the range. */
  trail: Step[];
  ticks: Moment[];
  actions: Mark[];
}

/** Something that the user did, or that a tap did to one of the operation's messages. */
interface Mark extends Moment {
  kind: Action['kind'] | InterventionKind;
  label: string;
  outcome?: Action['outcome'];
}

export interface LaneWindow {
  total: number;
  offset: number;
  range: TimeRange;
  lanes: LaneView[];
  /** It will change even if nothing arrives: work is running, or rows are still being read. */
  isMoving: boolean;
  /** Some operation is nested under another. */
  hasNesting: boolean;
}

export interface LaneApi {
  lanes(query: LaneQuery): Promise<LaneWindow>;
  /** An operation's place among the lanes. */
  laneOf(operation: string): Promise<number | undefined>;
  /** The ids of an operation and of all that it caused. */
  familyOf(operation: string): Promise<string[]>;
  /** The first row of the operation that is `places` lanes further down, within the list's bounds. */
  laneStep(index: number, places: number): Promise<number | undefined>;
}

const MARGIN_LANES = 4;
const LARGE_TREE = 1000;
const TREE_SHARE = 0.2;
const MIN_SPAN_MS = { running: 1000, ended: 10 };

const timeOf = ({ at }: { at: number }): number => at;

export function laneApi(context: EngineContext): LaneApi {
  const { model, recorder } = context;
  const tree = new CallTree(model);
  const events = new EventIndex(model.rows);
  const catchUp = new CatchUp(recorder.clock, (mustPause) => events.advance(mustPause));
  const anyRunning = (branches: Branch[]): boolean =>
    branches.some(({ operation }) => isRunning(context, operation));

  let branches: Branch[] = [];
  let restsUntil = 0;
  /** A large tree that keeps changing is worked out less often, so that most of the time is left for the traffic. */
  function refresh(): boolean {
    const start = recorder.clock.now();
    if (start < restsUntil) return false;
    const [before, latest] = [branches, (branches = tree.branches)];
    if (latest !== before && latest.length > LARGE_TREE)
      restsUntil = start + (recorder.clock.now() - start) / TREE_SHARE;
    return true;
  }

  function fit(shown: Branch[]): TimeRange {
    const from = shown.length > 0 ? Math.min(...shown.map(({ operation }) => operation.trail[0]!.at)) : 0;
    const to = Math.max(from, ...shown.map(({ operation }) => untilOf(context, operation)));
    return fitted({ from, to }, MIN_SPAN_MS[anyRunning(shown) ? 'running' : 'ended']);
  }

  function lane({ operation, parent, depth }: Branch, range: TimeRange, columns: number): LaneView {
    const { id, title, state, trail, actions, firstRow } = operation;
    const { count, rows, interventions } = events.of(operation);
    const marks = [...actions, ...interventions].sort((a, b) => a.at - b.at);
    const opening = trail[Math.max(countBefore(trail, ({ at }) => at >= range.from) - 1, 0)]!;
    const closing = trail[countBefore(trail, ({ at }) => at > range.to)] ?? trail.at(-1)!;
    return {
      id,
      title,
      state,
      firstRow,
      depth,
      parent: parent && { id: parent.operation.id, title: parent.operation.title, by: parent.by },
      connectionOrdinal: model.connections.get(operation.connection)!.ordinal,
      from: trail[0]!.at,
      until: untilOf(context, operation),
      eventCount: count,
      trail: [...new Set([opening, ...lastPerColumn(trail, timeOf, range, columns), closing])].map(
        (step) => ({ state: step.state, at: step.at }),
      ),
      ticks: lastPerColumn(rows, (row) => model.rows.at(row), range, columns).map((row) => ({
        row,
        at: model.rows.at(row),
      })),
      actions: lastPerColumn<Mark>(marks, timeOf, range, columns).map(
        ({ kind, label, at, row, outcome }) => ({
          kind,
          label,
          at,
          row,
          outcome,
        }),
      ),
    };
  }

  return {
    async lanes({ offset: start, limit, range: asked, columns }) {
      const isRead = await catchUp.ask();
      const isCurrent = refresh();
      const all = branches;
      const first = windowOffset(start, limit, all.length);
      const range = asked ?? fit(all.slice(first, first + limit));
      const offset = Math.max(first - MARGIN_LANES, 0);
      const given = all.slice(offset, first + limit + MARGIN_LANES);
      return {
        total: all.length,
        offset,
        range,
        lanes: given.map((branch) => lane(branch, range, columns)),
        isMoving: !isRead || !isCurrent || anyRunning(given),
        hasNesting: all.some(({ depth }) => depth > 0),
      };
    },

    async laneOf(id) {
      refresh();
      const index = branches.findIndex(({ operation }) => operation.id === id);
      return index < 0 ? undefined : index;
    },

    async familyOf(id) {
      refresh();
      const start = branches.findIndex(({ operation }) => operation.id === id);
      if (start < 0) return [id];
      const end = branches.findIndex(({ depth }, index) => index > start && depth <= branches[start]!.depth);
      return branches.slice(start, end < 0 ? undefined : end).map(({ operation }) => operation.id);
    },

    async laneStep(index, places) {
      refresh();
      // An operation that is still queued has no row to select.
      const rows = branches.map(({ operation }) => operation.firstRow);
      const target = Math.max(Math.min(index + places, rows.length - 1), 0);
      const before = rows.slice(0, target + 1).findLast((row) => row !== undefined);
      const after = rows.slice(target).find((row) => row !== undefined);
      return places < 0 ? (before ?? after) : (after ?? before);
    },
  };
}

interface Events {
  count: number;
  /** Only the first row of those that arrived together, so a flood takes one entry a chunk. */
  rows: number[];
  interventions: Mark[];
}

/** Any message from the server, and also an HTTP error or a broken frame. */
const isEvent = (rowClass: RowClass): boolean =>
  isMessage(rowClass) || (rowClass.from === 'server' && rowClass.isError === true);

/** The rows in which each operation got something from its server, or in which a tap stepped in. */
class EventIndex {
  readonly #rows: RowIndex;
  readonly #events = new Map<Operation, Events>();
  #scanned = 0;

  constructor(rows: RowIndex) {
    this.#rows = rows;
  }

  of(operation: Operation): Events {
    return this.#events.get(operation) ?? { count: 0, rows: [], interventions: [] };
  }

  #open(operation: Operation): Events {
    if (!this.#events.has(operation)) this.#events.set(operation, this.of(operation));
    return this.of(operation);
  }

  advance(mustPause: () => boolean): boolean {
    const rows = this.#rows;
    while (this.#scanned < rows.length) {
      const row = this.#scanned++;
      const rowClass = rows.classOf(row);
      const { operation, intervention } = rowClass;
      if (operation && intervention && rowClass.kind === 'intervention') {
        const { kind, at } = intervention;
        this.#open(operation).interventions.push({ kind, label: kind, at, row });
      } else if (operation && isEvent(rowClass)) {
        const events = this.#open(operation);
        events.count++;
        const last = events.rows.at(-1);
        if (last === undefined || rows.at(last) !== rows.at(row)) events.rows.push(row);
      }
      if (row % 4096 === 4095 && mustPause()) return false;
    }
    return true;
  }
}
