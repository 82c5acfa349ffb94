import { parseFilter } from '../model/filter';
import type { RowKind } from '../model/row-index';
import { RowSelection } from '../model/row-selection';
import type { EngineContext } from './context';
import { rowView, type RowView } from './row-view';

export interface RowWindow {
  /** How many rows match so far. */
  total: number;
  offset: number;
  rows: RowView[];
  isSearching: boolean;
}

export interface WireRow {
  kind: RowKind;
  method?: string;
  text: string;
}

export interface Totals {
  rows: number;
  bytes: number;
  openRequests: number;
  /** The clock time of the first record. */
  startedAt: number | undefined;
}

export interface RowApi {
  /** Answers within a frame or so; a longer search goes on, and is announced as a change. */
  rowWindow(filter: string, offset: number | 'tail', limit: number): Promise<RowWindow>;
  rows(query?: {
    filter?: string;
    offset?: number;
    limit?: number;
  }): Promise<{ total: number; rows: WireRow[] }>;
  /** Where a row stands among a filter's matches. */
  positionOf(filter: string, row: number): Promise<number>;
  /** The match so many places on from a row, as far as the list goes. */
  step(filter: string, row: number, places: number): Promise<number | undefined>;
  totals(): Totals;
  /** How many rows the capture's first so many records make. */
  rowsIn(records: number): number;
}

const SCAN_SLICE_MS = 12;
/** The screen's filter, and a few that a script polls. */
const KEPT_SELECTIONS = 4;

export function rowApi(context: EngineContext): RowApi {
  const { capture, model, payloads, recorder, changes, live } = context;
  const { clock } = recorder;
  const selections = new Map<string, RowSelection>();

  function select(filter: string): RowSelection {
    const selection = selections.get(filter) ?? new RowSelection(model.rows, payloads, parseFilter(filter));
    selections.delete(filter);
    selections.set(filter, selection);
    if (selections.size > KEPT_SELECTIONS) selections.delete(selections.keys().next().value!);
    return selection;
  }

  function scanSlice(selection: RowSelection): Promise<void> {
    const deadline = clock.now() + SCAN_SLICE_MS;
    return selection.scan(() => clock.now() > deadline);
  }

  async function selectAll(filter: string): Promise<RowSelection> {
    const selection = select(filter);
    for (const target = model.rows.length; selection.scanned < target; await clock.nextTask()) {
      await scanSlice(selection);
    }
    return selection;
  }

  return {
    async rowWindow(filter, start, limit) {
      const selection = select(filter);
      await scanSlice(selection);
      const isSearching = selection.scanned < model.rows.length;
      if (isSearching) void clock.nextTask().then(() => changes.announce());
      const total = selection.length;
      const offset = Math.max(Math.min(start === 'tail' ? total : start, total - limit), 0);
      const before = offset > 0 ? selection.slice(offset - 1, 1)[0] : undefined;
      const views = selection
        .slice(offset, limit)
        .map((row, i, rows) => rowView(context, row, rows[i - 1] ?? before));
      return { total, offset, rows: await Promise.all(views), isSearching };
    },

    async rows({ filter = '', offset = 0, limit = Infinity } = {}) {
      const selection = await selectAll(filter);
      const total = selection.length;
      const rows: WireRow[] = [];
      let sliceEnd = clock.now() + SCAN_SLICE_MS;
      for (const row of selection.slice(Math.max(offset, 0), limit)) {
        const { kind, method } = model.rows.classOf(row);
        rows.push({ kind, ...(method !== undefined && { method }), text: await payloads.text(row) });
        if (clock.now() < sliceEnd) continue;
        await clock.nextTask();
        sliceEnd = clock.now() + SCAN_SLICE_MS;
      }
      return { total, rows };
    },

    positionOf: async (filter, row) => (await selectAll(filter)).positionOf(row),

    async step(filter, row, places) {
      const selection = await selectAll(filter);
      const position = Math.min(selection.positionOf(row) + places, selection.length - 1);
      return selection.slice(Math.max(position, 0), 1)[0];
    },

    rowsIn: (records) => model.rowsBefore[records] ?? model.rows.length,

    totals: () => ({
      rows: model.rows.length,
      bytes: capture.byteCount,
      openRequests: model.exchanges.open.filter(({ request }) => live.has(request.connection)).length,
      startedAt: recorder.startedAt,
    }),
  };
}
