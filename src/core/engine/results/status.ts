import { steppedIn, type SteppedIn } from '../../model/interventions/wording';
import { appUriOf } from '../../mcp/apps/tool-meta';
import type { CatalogItem } from '../../model/catalog';
import { excerpt, partsText, textParts, type Part } from '../../model/operations/content';
import type { Operation } from '../../model/operations/operation';
import { isFailure, isFinal } from '../../model/operations/states';
import { clip } from '../../model/phrases';
import type { EngineContext } from '../context';
import { durationOf } from '../operations';

/** What is known of an operation without reading its result. */
export interface ResultStatus extends Pick<Operation, 'id' | 'title' | 'state' | 'progress' | 'activity'> {
  /** The same for every run of one tool, resource, prompt or message, whatever its arguments. */
  call: string;
  duration: number;
  /** Whether its connection is open. If not, its state is the last that was recorded. */
  isLive: boolean;
  isAgent: boolean;
  isNewest: boolean;
  /** The tool has an MCP app. */
  hasApp: boolean;
  /** The last row that changed its result, if it has one. */
  row: number | undefined;
  question: string | undefined;
  /** The error, or why it ended without a result. */
  reason: Part[];
  steppedIn: SteppedIn | undefined;
  /** What became of its cancel. */
  cancelDetail: string | undefined;
}

const REASON_CHARACTERS = 2000;

function reasonOf({ closingParts, origin }: Operation): Part[] {
  const { parts } = excerpt(closingParts, REASON_CHARACTERS, 'end');
  // The reason quotes the start of a response's body, which the result has whole.
  return origin && 'exchange' in origin
    ? textParts(partsText(parts).replace(/^(HTTP [^:\n]*): .*/, '$1'))
    : parts;
}

export const toolOf = (
  { model }: EngineContext,
  { method, title, connection }: Operation,
): CatalogItem | undefined =>
  method === 'tools/call'
    ? model.connections.get(connection)!.catalog.tools.find(({ name }) => name === title)
    : undefined;

export function statusOf(context: EngineContext, operation: Operation, isNewest: boolean): ResultStatus {
  const { id, title, method, state, progress, origin, openQuestion } = operation;
  const connection = context.model.connections.get(operation.connection)!;
  const isAgent = connection.identity?.protocol === 'a2a';
  const hasReason =
    state === 'unknown' || (isFinal(state) && (!origin || (origin.isError && isFailure(state))));
  return {
    id,
    title,
    state,
    progress,
    isAgent,
    isNewest,
    hasApp: appUriOf(toolOf(context, operation)) !== undefined,
    activity: clip(operation.activity, 300),
    call: JSON.stringify([connection.id, method, title]),
    duration: durationOf(context, operation),
    isLive: context.active.has(connection.id),
    row: origin?.row,
    question: openQuestion && partsText(excerpt(openQuestion.parts, 300, 'end').parts),
    reason: hasReason ? reasonOf(operation) : [],
    steppedIn: operation.interference && steppedIn(operation.interference, context.active.has(connection.id)),
    cancelDetail: operation.lastCancel?.detail,
  };
}
