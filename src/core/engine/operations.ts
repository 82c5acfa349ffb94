import type { Action } from '../model/action';
import { excerpt, type Excerpt } from '../model/content';
import type { Operation, Progress, Question, Step } from '../model/operation';
import { clip } from '../model/phrases';
import { isActive, isUnfinished, isWaiting, type State } from '../model/states';
import type { Controls } from '../net/driver';
import type { EngineContext } from './context';

export interface OperationSummary {
  id: string;
  method: string;
  state: State;
  states: State[];
  output: string;
  actions: Pick<Action, 'kind' | 'outcome'>[];
}

/** What a card and a lane both show. */
interface OperationOutline {
  id: string;
  title: string;
  connectionOrdinal: number;
  state: State;
  trail: Step[];
  /** When it ended; while it has not, the present. */
  until: number;
  actions: Action[];
  firstRow: number | undefined;
}

export interface CardView extends OperationOutline {
  taskId: string | undefined;
  progress: Progress | undefined;
  activity: string;
  question: Question | undefined;
  output: Excerpt;
  controls: Controls;
}

export interface LaneView extends OperationOutline {
  ticks: number[];
}

export interface OperationCounts {
  total: number;
  waiting: number;
  active: number;
  /** Counted from the newest. */
  firstWaiting: number;
}

export interface CardWindow {
  counts: OperationCounts;
  offset: number;
  cards: CardView[];
}

export interface Lanes {
  total: number;
  lanes: LaneView[];
}

export interface OperationApi {
  /** Oldest first, with all of their output. */
  operations(): OperationSummary[];
  /** Newest first. */
  cards(offset: number, limit: number): CardWindow;
  /** The unfinished operations and then the latest, oldest first. */
  lanes(limit: number): Lanes;
}

const OUTPUT_CHARACTERS = 6000;

export function operationApi({ model, recorder, live }: EngineContext): OperationApi {
  const newestFirst = (): Operation[] => [...model.operations.values()].reverse();

  function outline(operation: Operation): OperationOutline {
    const { id, title, state, trail, actions, firstRow } = operation;
    const connectionOrdinal = model.connections.get(operation.connection)!.ordinal;
    const until = isUnfinished(state) ? recorder.now() : trail.at(-1)!.at;
    return { id, title, connectionOrdinal, state, trail, until, actions, firstRow };
  }

  function card(operation: Operation): CardView {
    const { taskId, progress, artifactParts, closingParts, openQuestion: question } = operation;
    // A question is shown by itself, and is often the last message too.
    const closing = question?.parts === closingParts ? [] : closingParts;
    return {
      ...outline(operation),
      taskId,
      progress,
      question,
      activity: clip(operation.activity, 300),
      output: excerpt(
        [...artifactParts, ...closing],
        OUTPUT_CHARACTERS,
        artifactParts.length > 0 ? 'start' : 'end',
      ),
      controls: live.get(operation.connection)?.driver?.pilot(operation)?.controls() ?? { effects: {} },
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
        waiting: all.filter(({ state }) => isWaiting(state)).length,
        active: all.filter(({ state }) => isActive(state)).length,
        firstWaiting: all.findIndex(({ state }) => isWaiting(state)),
      };
      return { counts, offset, cards: all.slice(offset, offset + limit).map(card) };
    },

    lanes(limit) {
      const all = newestFirst();
      const shown = new Set(
        [...new Set([...all.filter(({ state }) => isUnfinished(state)), ...all.slice(0, limit)])].slice(
          0,
          limit,
        ),
      );
      const lanes = all.filter((operation) => shown.has(operation)).reverse();
      return {
        total: all.length,
        lanes: lanes.map((lane) => ({ ...outline(lane), ticks: lane.ticks.times })),
      };
    },
  };
}
