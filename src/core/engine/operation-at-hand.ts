import type { ActionKind } from '../capture/records';
import { isUnfinished, isWaiting } from '../model/states';
import { pilotOf, type EngineContext } from './context';

export interface OperationAtHand {
  id: string;
  title: string;
  /** Among the cards, counted from the newest. */
  index: number;
  effects: Partial<Record<ActionKind, string>>;
}

export interface AtHandApi {
  /** What a key acts on. Of the unfinished operations: the one named, the row's, one that waits, or the newest. */
  operationAtHand(id: string | undefined, row: number | undefined): OperationAtHand | null;
}

export function atHandApi(context: EngineContext): AtHandApi {
  const { model, live } = context;
  return {
    operationAtHand(id, row) {
      const all = [...model.operations.values()].reverse();
      const open = all.filter(({ state, connection }) => isUnfinished(state) && live.has(connection));
      const selected = row === undefined ? undefined : model.rows.classOf(row).operation;
      const operation =
        open.find((candidate) => candidate.id === id) ??
        open.find((candidate) => candidate === selected) ??
        open.find(({ state }) => isWaiting(state)) ??
        open[0];
      if (!operation) return null;
      const effects = pilotOf(context, operation)?.controls().effects ?? {};
      return { id: operation.id, title: operation.title, index: all.indexOf(operation), effects };
    },
  };
}
