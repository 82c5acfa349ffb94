import { Callers, type Caller } from '../../../model/hops/callers';
import type { Caption } from '../../../model/protocol';
import { explained, isFault } from '../../../model/rows/faults';
import type { EngineContext } from '../../context';
import { windowOffset } from '../../rows/listing';
import { Arrows, type Run } from './arrows';
import { Lifelines, type Lifeline } from './lifelines';
import { maskedCaptions, MERMAID_ARROWS, mermaidText, type Arrow } from './mermaid';

export interface ArrowView extends Run, Arrow {
  at: number;
  /** Its connection's. */
  ordinal: number;
  isError: boolean;
  operation: string | undefined;
}

export interface SequenceWindow {
  /** From left to right. */
  lifelines: Lifeline[];
  filter: string;
  total: number;
  offset: number;
  arrows: ArrowView[];
  rows: number;
  /** Rows for which the diagram has no room. */
  omitted: number;
  /** How many arrows a copy as Mermaid holds at most. */
  copyLimit: number;
  isReading: boolean;
}

export interface SequenceApi {
  sequence(filter: string, offset: number | 'tail', limit: number): Promise<SequenceWindow>;
  /** The index of the arrow that stands for a row. */
  arrowOf(filter: string, row: number): Promise<number | undefined>;
  /** The row of the arrow that is `places` arrows further down, within the diagram's bounds. */
  arrowStep(filter: string, row: number, places: number): Promise<number | undefined>;
  /** The diagram as Mermaid text. It is masked, since it is meant for sharing. */
  mermaid(filter: string): Promise<string>;
}

export function sequenceApi(context: EngineContext): SequenceApi {
  const { model, payloads } = context;
  const callers = new Callers(model);
  let kept: Arrows | undefined;
  const arrowsOf = (filter: string): Arrows =>
    kept?.filter === filter ? kept : (kept = new Arrows(context, filter, callerOf));

  function callerOf(row: number): Caller {
    const { kind, connection, operation, exchange } = model.rows.classOf(row);
    callers.update();
    return kind === 'action' ? callers.wirelensAt(connection) : callers.of(connection, operation, exchange);
  }

  function view({ row, lastRow, count }: Run, caption: Caption, lifelines: Lifelines): ArrowView {
    const rowClass = model.rows.classOf(row);
    const { kind, from, state, connection, operation, exchange } = rowClass;
    const closer = exchange?.close?.by === 'client' ? 'client' : 'server';
    return {
      row,
      lastRow,
      count,
      kind,
      state,
      isError: isFault(rowClass),
      ...explained(caption, rowClass),
      at: model.rows.at(row),
      from: kind === 'close' ? closer : from,
      ordinal: connection.ordinal,
      ...lifelines.endsOf(callerOf(row)),
      operation: operation?.id,
    };
  }

  async function arrowsUpTo(filter: string, row: number): Promise<Arrows> {
    const arrows = arrowsOf(filter);
    await arrows.catchUp.until(() => arrows !== kept || arrows.indexOf(row) < arrows.runs.length);
    return arrows;
  }

  return {
    async sequence(filter, start, limit) {
      const arrows = arrowsOf(filter);
      const isReading = !(await arrows.catchUp.ask());
      const total = arrows.runs.length;
      const offset = windowOffset(start, limit, total);
      const runs = arrows.runs.slice(offset, offset + limit);
      const captions = await Promise.all(runs.map(({ lastRow }) => payloads.caption(lastRow)));
      const lifelines = new Lifelines(model, [...arrows.callers, ...runs.map(({ row }) => callerOf(row))]);
      return {
        lifelines: lifelines.all,
        filter,
        total,
        offset,
        isReading,
        rows: arrows.matches,
        omitted: arrows.omitted,
        copyLimit: MERMAID_ARROWS,
        arrows: runs.map((run, index) => view(run, captions[index]!, lifelines)),
      };
    },

    async arrowOf(filter, row) {
      const arrows = await arrowsUpTo(filter, row);
      const index = arrows.indexOf(row);
      return (arrows.runs[index]?.row ?? Infinity) <= row ? index : undefined;
    },

    async arrowStep(filter, row, places) {
      const arrows = await arrowsUpTo(filter, row);
      const index = arrows.indexOf(row);
      // From a row between two arrows, the next is one step on.
      const isBetween = places > 0 && (arrows.runs[index]?.row ?? 0) > row;
      const target = index + places - Number(isBetween);
      return arrows.runs[Math.max(Math.min(target, arrows.runs.length - 1), 0)]?.row;
    },

    async mermaid(filter) {
      const arrows = arrowsOf(filter);
      await arrows.catchUp.until(() => false);
      const runs = arrows.runs.slice(0, MERMAID_ARROWS).map((run) => ({ ...run }));
      const { matches } = arrows;
      const { captions, mask } = await maskedCaptions(
        context,
        runs.map(({ lastRow }) => lastRow),
      );
      const lifelines = new Lifelines(
        model,
        runs.map(({ row }) => callerOf(row)),
      );
      const views = runs.map((run, index) => view(run, captions[index]!, lifelines));
      return mermaidText(lifelines.all, views, matches, mask);
    },
  };
}
