import { rowsWithFindings } from '../model/filter/filter';
import type { Operation } from '../model/operation';
import { counted, duration, joined, oneLine, shortId } from '../model/phrases';
import { ownerOf, type Layout, type OutlineLine } from '../model/row-outline';
import { isUnfinished, type State } from '../model/states';
import type { EngineContext } from './context';
import { untilOf } from './operations';
import { findingsOn, type RowView } from './row-view';

/** The line that stands for an operation's rows, or for a run of routine ones. */
export interface HeadView {
  type: 'group' | 'fold';
  /** As the layout knows it. */
  id: string | number;
  isOpen: boolean;
  label: string;
  summary: string;
  state: State | undefined;
  rowCount: number;
  /** Those of the rows that it hides. */
  findings: RowView['findings'];
}

/** As its card and its lane have it. They tick while it runs, and a line that is drawn only on news would lag. */
function spanOf(context: EngineContext, operation: Operation): string | undefined {
  if (isUnfinished(operation.state) && context.live.has(operation.connection)) return undefined;
  return duration(untilOf(context, operation) - operation.trail[0]!.at);
}

export async function headView(
  context: EngineContext,
  { row, run, section }: OutlineLine,
  { closedGroups, openFolds }: Layout,
): Promise<HeadView> {
  const { model, payloads } = context;
  const { rows } = model;
  const rowClass = rows.classOf(row);
  const rowCount = run?.length ?? section.rows.length;
  const last = section.rows.at((run?.start ?? 0) + rowCount - 1);
  const id = run ? row : ownerOf(rowClass).id;
  const isOpen = typeof id === 'number' ? openFolds.includes(id) : !closedGroups.includes(id);
  const hidden = isOpen
    ? []
    : rowsWithFindings(model).filter((other) => row <= other && other <= last && section.rows.has(other));
  const shared = { id, isOpen, rowCount, findings: findingsOn(model, [...new Set(hidden)]) };

  if (run) {
    const label = Object.entries(run.counts)
      .sort(([, a], [, b]) => b - a)
      .map(([noun, count]) => counted(count, noun))
      .join(', ');
    const span = duration(rows.at(last) - rows.at(row));
    const latest = await payloads.caption(last);
    const summary = joined(`over ${span}`, `latest: ${latest.summary || latest.label}`);
    return { ...shared, type: 'fold', label, summary, state: undefined };
  }
  const { operation, connection } = rowClass;
  const label = oneLine(operation?.title ?? connection.name);
  const task = operation?.taskId !== undefined && `task ${shortId(operation.taskId)}`;
  const summary = operation
    ? joined(oneLine(operation.method), task, spanOf(context, operation))
    : 'outside any operation';
  return { ...shared, type: 'group', label, summary, state: operation?.state };
}
