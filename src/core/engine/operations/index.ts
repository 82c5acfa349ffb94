import { isWindingUp } from '../../model/exchanges/exchange';
import { steppedIn, type SteppedIn } from '../../model/interventions/wording';
import type { Action } from '../../model/operations/action';
import { excerpt, partsText, partText, type Excerpt, type Part } from '../../model/operations/content';
import type { Operation } from '../../model/operations/operation';
import type { Question } from '../../model/operations/question';
import { isActive, isUnfinished, type State } from '../../model/operations/states';
import { clip } from '../../model/phrases';
import { jsonSummary } from '../../model/summaries';
import type { Controls, Offer } from '../../net/client/driver';
import { controllerOf, type EngineContext } from '../context';
import { callView, type CallView } from './call';
import { delegatedQuestions, needsUser } from './delegation';
import { resultOf } from './result';

interface OperationSummary extends Pick<Operation, 'id' | 'method' | 'state'> {
  states: State[];
  output: string;
  actions: Pick<Action, 'kind' | 'outcome'>[];
}

type Identifiers = Pick<Operation, 'id' | 'title' | 'firstRow' | 'contextId' | 'taskId'>;
type Status = Pick<Operation, 'state' | 'trail' | 'actions' | 'progress' | 'activity' | 'expiredQuestion'>;

export interface CardView extends Identifiers, Status, CallView {
  connectionOrdinal: number;
  /** When it ended or, if it has not, the current time. */
  until: number;
  /** Whether its connection is open. If not, its state is the last that was recorded. */
  isLive: boolean;
  /** An agent writes prose, often in Markdown. A tool's text is shown as it is. */
  isAgent: boolean;
  question: Question | undefined;
  /** The task whose agent is to answer the question, since it has caused this call. */
  askedOf: Pick<Operation, 'id' | 'title'> | undefined;
  isQueued: boolean;
  /** It has ended, but its stream has not. */
  isWindingUp: boolean;
  /** Milliseconds since the server last sent anything about it. */
  idleFor: number;
  /** Why it still waits, though what may be its answer has come. */
  doubt: string | undefined;
  steppedIn: SteppedIn | undefined;
  offers: Omit<Offer, 'take'>[];
  output: Excerpt;
  /** Such as `orders: 500 items`, once it has completed with JSON. */
  summary: string;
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
  card(operation: string): CardView | undefined;
  /** Its position, counted from the oldest, or -1. */
  operationIndex(operation: string): number;
  /** The operation's result as JSON text, or undefined if it has had none. */
  result(operation: string): Promise<string | undefined>;
  /** All of what a card shows an excerpt of. */
  output(operation: string): Pick<Operation, 'artifactParts' | 'closingParts'>;
  placeOf(row: number): RowPlace | null;
  /** The state of the newest operation. */
  latestState(): State | null;
}

const OUTPUT_CHARACTERS = 6000;
const LATEST_STEPS = 100;

const clipped = (whole: Question): Question => ({
  ...whole,
  parts: excerpt(whole.parts, OUTPUT_CHARACTERS, 'end').parts,
});

/** When it ended. If it has not, this is the current time or, in a stored capture, that of its last activity. */
export function untilOf({ active, recorder }: EngineContext, operation: Operation): number {
  const { at, state } = operation.trail.at(-1)!;
  if (!isUnfinished(state)) return at;
  return active.has(operation.connection) ? recorder.now() : Math.max(at, operation.lastHeardAt ?? 0);
}

/** From its first request to its end. */
export const durationOf = (context: EngineContext, operation: Operation): number =>
  untilOf(context, operation) - operation.trail[0]!.at;

/** Cards are asked for ten times a second, and a result can be megabytes long. */
const summaries = new WeakMap<Part, string>();

function summaryOf({ state, artifactParts, closingParts }: Operation): string {
  const part = artifactParts[0] ?? closingParts[0];
  if (state !== 'completed' || !part) return '';
  if (!summaries.has(part)) summaries.set(part, jsonSummary(partText(part)));
  return summaries.get(part)!;
}

function cardView(context: EngineContext, operation: Operation, askedOf: Operation | undefined): CardView {
  const { id, title, state, trail, actions, firstRow, contextId, taskId, progress, interference } = operation;
  const { artifactParts, closingParts, doubt, lastHeardAt = 0, openQuestion: question } = operation;
  const connection = context.model.connections.get(operation.connection)!;
  const isLive = context.active.has(connection.id);
  // A question is shown by itself, and is often the last message too.
  const closing = question && partsText(question.parts) === partsText(closingParts) ? [] : closingParts;
  const cut = artifactParts.length > 0 && state !== 'completed' ? 'start' : 'end';
  const controller = controllerOf(context, operation);
  return {
    id,
    title,
    state,
    actions,
    firstRow,
    contextId,
    taskId,
    progress,
    isLive,
    ...callView(context, operation),
    connectionOrdinal: connection.ordinal,
    trail: trail.length > LATEST_STEPS ? [trail[0]!, ...trail.slice(1 - LATEST_STEPS)] : trail,
    until: untilOf(context, operation),
    isAgent: connection.identity?.protocol === 'a2a',
    question: question && clipped(question),
    askedOf: askedOf && { id: askedOf.id, title: askedOf.title },
    expiredQuestion: operation.expiredQuestion && clipped(operation.expiredQuestion),
    isQueued: !operation.wasSent,
    isWindingUp: isWindingUp(operation),
    idleFor:
      state === 'working' && isLive && !interference?.open.size && !interference?.alteration
        ? context.recorder.now() - Math.max(lastHeardAt, trail.at(-1)!.at, interference?.latest.at ?? 0)
        : 0,
    doubt: doubt && isActive(state) && doubt.at >= lastHeardAt ? doubt.text : undefined,
    steppedIn: interference && steppedIn(interference, isLive),
    offers: controller?.offers?.().map(({ label, effect }) => ({ label, effect })) ?? [],
    activity: clip(operation.activity, 300),
    output: excerpt([...artifactParts, ...closing], OUTPUT_CHARACTERS, cut),
    summary: summaryOf(operation),
    controls: controller?.controls() ?? { effects: {} },
  };
}

export function operationApi(context: EngineContext): OperationApi {
  const { model } = context;
  const { operations } = model;

  return {
    operations: () =>
      Array.from(operations.values(), ({ id, method, state, trail, outputText, actions }) => ({
        id,
        method,
        state,
        states: trail.map((step) => step.state),
        output: outputText,
        actions: actions.map(({ kind, outcome }) => ({ kind, outcome })),
      })),

    cards(offset, limit) {
      const all = [...operations.values()].reverse();
      const delegated = delegatedQuestions(context);
      const counts = {
        total: all.length,
        own: all.filter(({ connection }) => !model.connections.get(connection)!.record.isObserved).length,
        waiting: all.filter(needsUser(delegated)).length,
        active: all.filter(({ state }) => isActive(state)).length + delegated.size,
        firstWaiting: all.findIndex(needsUser(delegated)),
      };
      return {
        counts,
        offset,
        cards: all
          .slice(offset, offset + limit)
          .map((operation) => cardView(context, operation, delegated.get(operation))),
      };
    },

    operationIndex: (id) => [...operations.keys()].indexOf(id),

    card(id) {
      const operation = operations.get(id);
      return operation && cardView(context, operation, delegatedQuestions(context).get(operation));
    },

    result: async (id) => (operations.has(id) ? resultOf(context, operations.get(id)!) : undefined),

    output(id) {
      const { artifactParts = [], closingParts = [] } = operations.get(id) ?? {};
      return { artifactParts, closingParts };
    },

    placeOf(row) {
      if (row >= model.rows.length) return null;
      const { operation } = model.rows.classOf(row);
      return {
        row,
        at: model.rows.at(row),
        operation: operation && {
          id: operation.id,
          index: [...operations.values()].indexOf(operation),
          title: operation.title,
          from: operation.trail[0]!.at,
          until: untilOf(context, operation),
        },
      };
    },

    latestState: () => [...operations.values()].at(-1)?.state ?? null,
  };
}
