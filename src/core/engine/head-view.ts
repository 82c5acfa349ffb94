import { rowsWithFindings } from '../model/filter';
import { counted, duration, joined, oneLine, shortId } from '../model/phrases';
import { ownerOf, type Layout, type Line } from '../model/row-outline';
import type { State } from '../model/states';
import type { EngineContext } from './context';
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

export async function headView(
  { model, payloads }: EngineContext,
  { row, run, section }: Line,
  { closedGroups, openFolds }: Layout,
): Promise<HeadView> {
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
  const span = duration(rows.at(last) - rows.at(row));

  if (run) {
    const label = Object.entries(run.counts)
      .sort(([, a], [, b]) => b - a)
      .map(([noun, count]) => counted(count, noun))
      .join(', ');
    const latest = await payloads.caption(last);
    const summary = joined(`over ${span}`, `latest: ${latest.summary || latest.label}`);
    return { ...shared, type: 'fold', label, summary, state: undefined };
  }
  const { operation, connection } = rowClass;
  const label = oneLine(operation?.title ?? connection.name);
  const task = operation?.taskId !== undefined && `task ${shortId(operation.taskId)}`;
  const summary = operation ? joined(oneLine(operation.method), task, span) : 'outside any operation';
  return { ...shared, type: 'group', label, summary, state: operation?.state };
}
