import type { Model } from '../../model/model';
import type { State } from '../../model/operations/states';
import { counted, duration, joined, oneLine, shortId } from '../../model/phrases';
import type { Caption } from '../../model/protocol';
import type { RowList } from '../../model/rows/row-numbers';
import { ownerOf, type Layout, type OutlineLine } from '../../model/rows/row-outline';
import { idOf, type Fold } from '../../model/rows/row-section';
import { errorLineIn } from '../../model/terminal-text';
import { isRunning, type EngineContext } from '../context';
import { durationOf } from '../operations';
import { handshakeCaption } from './handshake-view';
import { findingsOn, MAX_FINDINGS, timeBetween, type RowView } from './row-view';

/** The header line of a group (an operation's rows) or of a fold (a handshake, or a run of routine rows). */
export interface HeadView extends Caption {
  type: 'group' | 'fold';
  /** Its key in the layout's `closedGroups` or `openFolds`. */
  id: string | number;
  isOpen: boolean;
  state: State | undefined;
  isError?: boolean;
  rowCount: number;
  /** The milliseconds from a fold's first row to its last. */
  took: number | undefined;
  /** The findings on the rows that it hides. */
  findings: RowView['findings'];
}

/** The rows that are tucked under another. */
export interface TuckedView extends Pick<HeadView, 'isOpen' | 'rowCount' | 'findings'> {
  id: number;
  /** What the first of them is, such as "priming event". */
  label: string;
}

function findingsAmong(model: Model, rows: RowList): RowView['findings'] {
  if (rows.length <= MAX_FINDINGS) return findingsOn(model, [...rows.values]);
  const marked: number[] = [];
  for (const row of model.findingsSoFar.rowsOf().between(rows.at(0), rows.at(rows.length - 1)))
    if (rows.has(row) && marked.push(row) === MAX_FINDINGS) break;
  return findingsOn(model, marked);
}

function foldState({ model }: EngineContext, fold: Fold, layout: Layout): Omit<TuckedView, 'label'> {
  const id = idOf(fold);
  const isOpen = layout.openFolds.includes(id);
  return { id, isOpen, rowCount: fold.rows.length, findings: isOpen ? [] : findingsAmong(model, fold.rows) };
}

export async function tuckedView(context: EngineContext, fold: Fold, layout: Layout): Promise<TuckedView> {
  const { label } = await context.payloads.caption(idOf(fold));
  return { ...foldState(context, fold, layout), label };
}

/** So many of stderr's last lines are searched for the one that names an error. */
const TRACE_LINES = 50;

async function runCaption(
  { model, payloads }: EngineContext,
  { counts, rows, omitsLast }: Fold & { type: 'run' },
): Promise<Caption> {
  const label = Object.entries(counts)
    .sort(([, a], [, b]) => b - a)
    .map(([noun, count]) => counted(count, noun))
    .join(', ');
  if (omitsLast) return { label, summary: (await payloads.caption(rows.at(0))).summary.replace(/…?$/, '…') };
  const isStderr = model.rows.classOf(rows.at(0)).framing === 'stderr';
  const lastRows = [...rows.values.subarray(isStderr ? -TRACE_LINES : -1)];
  const captions = await Promise.all(lastRows.map((row) => payloads.caption(row)));
  const lines = captions.map((caption) => caption.summary || caption.label);
  const error = isStderr ? lines[errorLineIn(lines)] : undefined;
  return { label, summary: error ?? `latest: ${lines.at(-1)}` };
}

export async function headView(
  context: EngineContext,
  { row, fold, section }: OutlineLine,
  layout: Layout,
): Promise<HeadView> {
  const { model } = context;
  if (fold && fold.type !== 'tucked') {
    const last = fold.rows.at(fold.rows.length - 1);
    const caption = await (fold.type === 'run'
      ? runCaption(context, fold)
      : handshakeCaption(context, fold.handshake, fold.rows));
    const took = timeBetween(model, row, last);
    return { ...foldState(context, fold, layout), ...caption, type: 'fold', state: undefined, took };
  }
  const rowClass = model.rows.classOf(row);
  const { operation, connection } = rowClass;
  const { id } = ownerOf(rowClass);
  const isOpen = !layout.closedGroups.includes(id);
  const task = operation?.taskId !== undefined && `task ${shortId(operation.taskId)}`;
  // A running operation shows no duration, since the line is redrawn only on changes and would lag behind its card.
  const took = operation && !isRunning(context, operation) && duration(durationOf(context, operation));
  return {
    type: 'group',
    id,
    isOpen,
    label: oneLine(operation?.title ?? connection.name),
    summary: operation ? joined(oneLine(operation.method), task, took) : 'outside any operation',
    state: operation?.state,
    rowCount: section.rows.length,
    took: undefined,
    findings: isOpen ? [] : findingsAmong(model, section.rows),
  };
}
