import type { Action } from '../../model/operations/action';
import { excerpt, partsText, type Excerpt } from '../../model/operations/content';
import type { Operation, Progress, Step, Turn } from '../../model/operations/operation';
import type { Question } from '../../model/operations/question';
import { isActive, isUnfinished, isWaiting, type State } from '../../model/operations/states';
import { clip } from '../../model/phrases';
import type { Controls, Offer } from '../../net/client/driver';
import { controllerOf, type EngineContext } from '../context';
import { resultOf } from './result';

interface OperationSummary {
  id: string;
  method: string;
  state: State;
  states: State[];
  output: string;
  actions: Pick<Action, 'kind' | 'outcome'>[];
}

export interface CardView {
  id: string;
  title: string;
  connectionOrdinal: number;
  state: State;
  trail: Step[];
  /** When it ended or, if it has not, the current time. */
  until: number;
  /** Whether its connection is open. If not, its state is the last that was recorded. */
  isLive: boolean;
  actions: Action[];
  firstRow: number | undefined;
  /** An agent writes prose, often in Markdown. A tool's text is to be shown as it stands. */
  isAgent: boolean;
  contextId: string | undefined;
  taskId: string | undefined;
  progress: Progress | undefined;
  activity: string;
  question: Question | undefined;
  expiredQuestion: Question | undefined;
  isQueued: boolean;
  /** Milliseconds since the server last sent anything about it. */
  idleFor: number;
  turnCount: number;
  offers: Omit<Offer, 'take'>[];
  output: Excerpt;
  controls: Controls;
}

export interface OperationCounts {
  total: number;
  /** How many were sent from Wirelens, rather than by a tapped client. */
  own: number;
  waiting: number;
  active: number;
  /** The position of the first waiting card, counted from the newest. */
  firstWaiting: number;
}

export interface CardWindow {
  counts: OperationCounts;
  offset: number;
  cards: CardView[];
}

/** Where a row lies in time, and among the operations. */
export interface RowPlace {
  row: number;
  at: number;
  /** Its index is counted from the oldest. */
  operation: { id: string; index: number; title: string; from: number; until: number } | undefined;
}

export interface OperationApi {
  /** Oldest first, with all of their output. */
  operations(): OperationSummary[];
  /** Newest first. */
  cards(offset: number, limit: number): CardWindow;
  placeOf(row: number): RowPlace | null;
  /** The state of the newest operation. */
  latestState(): State | null;
  card(operation: string): CardView | undefined;
  history(operation: string): Turn[];
  /** The operation's result as JSON text, or undefined if it has had none. */
  result(operation: string): Promise<string | undefined>;
}

const OUTPUT_CHARACTERS = 6000;

const LATEST_STEPS = 100;

/** When it ended. If it has not, this is the current time or, in a stored capture, that of its last activity. */
export function untilOf({ active, recorder }: EngineContext, operation: Operation): number {
  const { at, state } = operation.trail.at(-1)!;
  if (!isUnfinished(state)) return at;
  return active.has(operation.connection) ? recorder.now() : Math.max(at, operation.lastHeardAt ?? 0);
}

/** From its first request to its end. */
export const durationOf = (context: EngineContext, operation: Operation): number =>
  untilOf(context, operation) - operation.trail[0]!.at;

export function operationApi(context: EngineContext): OperationApi {
  const { model, recorder, active } = context;
  const newestFirst = (): Operation[] => [...model.operations.values()].reverse();

  function card(operation: Operation): CardView {
    const { id, title, state, trail, actions, firstRow } = operation;
    const connection = model.connections.get(operation.connection)!;
    const isLive = active.has(connection.id);
    const { taskId, progress, artifactParts, closingParts, openQuestion: question } = operation;
    // A question is shown by itself, and is often the last message too.
    const closing = question && partsText(question.parts) === partsText(closingParts) ? [] : closingParts;
    const controller = controllerOf(context, operation);
    const clipped = (asked: Question | undefined): Question | undefined =>
      asked && { ...asked, parts: excerpt(asked.parts, OUTPUT_CHARACTERS, 'end').parts };
    return {
      id,
      title,
      state,
      actions,
      firstRow,
      isLive,
      connectionOrdinal: connection.ordinal,
      trail: trail.length > LATEST_STEPS ? [trail[0]!, ...trail.slice(1 - LATEST_STEPS)] : trail,
      until: untilOf(context, operation),
      isAgent: connection.identity?.protocol === 'a2a',
      contextId: operation.contextId,
      taskId,
      progress,
      question: clipped(question),
      expiredQuestion: clipped(operation.expiredQuestion),
      isQueued: !operation.wasSent,
      idleFor:
        state === 'working' && isLive
          ? recorder.now() - Math.max(operation.lastHeardAt ?? 0, trail.at(-1)!.at)
          : 0,
      turnCount: operation.history.size,
      offers: controller?.offers?.().map(({ label, effect }) => ({ label, effect })) ?? [],
      activity: clip(operation.activity, 300),
      output: excerpt(
        [...artifactParts, ...closing],
        OUTPUT_CHARACTERS,
        artifactParts.length > 0 ? 'start' : 'end',
      ),
      controls: controller?.controls() ?? { effects: {} },
    };
  }

  return {
    operations: () =>
      Array.from(model.operations.values(), ({ id, method, state, trail, outputText, actions }) => ({
        id,
        method,
        state,
        states: trail.map((step) => step.state),
        output: outputText,
        actions: actions.map(({ kind, outcome }) => ({ kind, outcome })),
      })),

    cards(offset, limit) {
      const all = newestFirst();
      const counts = {
        total: all.length,
        own: all.filter(({ connection }) => !model.connections.get(connection)!.record.isObserved).length,
        waiting: all.filter(({ state }) => isWaiting(state)).length,
        active: all.filter(({ state }) => isActive(state)).length,
        firstWaiting: all.findIndex(({ state }) => isWaiting(state)),
      };
      return { counts, offset, cards: all.slice(offset, offset + limit).map(card) };
    },

    card: (id) => (model.operations.has(id) ? card(model.operations.get(id)!) : undefined),

    history: (id) =>
      Array.from(model.operations.get(id)?.history.values() ?? [], ({ from, parts }) => ({
        from,
        parts: excerpt(parts, OUTPUT_CHARACTERS, 'end').parts,
      })),

    result: async (id) =>
      model.operations.has(id) ? resultOf(context, model.operations.get(id)!) : undefined,

    placeOf(row) {
      if (row >= model.rows.length) return null;
      const { operation } = model.rows.classOf(row);
      return {
        row,
        at: model.rows.at(row),
        operation: operation && {
          id: operation.id,
          index: [...model.operations.values()].indexOf(operation),
          title: operation.title,
          from: operation.trail[0]!.at,
          until: untilOf(context, operation),
        },
      };
    },

    latestState: () => [...model.operations.values()].at(-1)?.state ?? null,
  };
}
