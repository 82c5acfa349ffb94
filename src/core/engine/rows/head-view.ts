import type { Model } from '../../model/model';
import type { State } from '../../model/operations/states';
import { counted, duration, joined, oneLine, shortId } from '../../model/phrases';
import type { RowList } from '../../model/rows/row-numbers';
import { ownerOf, type Layout, type OutlineLine } from '../../model/rows/row-outline';
import { isRunning, type EngineContext } from '../context';
import { durationOf } from '../operations';
import { findingsOn, MAX_FINDINGS, type RowView } from './row-view';

/** The header line of a group (an operation's rows) or of a fold (a run of routine rows). */
export interface HeadView {
  type: 'group' | 'fold';
  /** Its key in the layout's `closedGroups` or `openFolds`. */
  id: string | number;
  isOpen: boolean;
  label: string;
  summary: string;
  state: State | undefined;
  rowCount: number;
  /** The findings on the rows that it hides. */
  findings: RowView['findings'];
}

function findingsAmong(model: Model, rows: RowList, first: number, last: number): RowView['findings'] {
  const marked: number[] = [];
  for (const row of model.findings.rowsOf().between(first, last))
    if (rows.has(row) && marked.push(row) === MAX_FINDINGS) break;
  return findingsOn(model, marked);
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
  const findings = isOpen ? [] : findingsAmong(model, section.rows, row, last);
  const shared = { id, isOpen, rowCount, findings };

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
  // A running operation shows no duration, since the line is redrawn only on changes and would lag behind its card.
  const took = operation && !isRunning(context, operation) && duration(durationOf(context, operation));
  const summary = operation ? joined(oneLine(operation.method), task, took) : 'outside any operation';
  return { ...shared, type: 'group', label, summary, state: operation?.state };
}
