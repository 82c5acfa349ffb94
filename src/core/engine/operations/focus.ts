import type { ActionKind } from '../../capture/records';
import { partsText } from '../../model/operations/content';
import { isUnfinished, isWaiting } from '../../model/operations/states';
import { oneLine } from '../../model/phrases';
import { controllerOf, type EngineContext } from '../context';

export interface OperationAtHand {
  id: string;
  title: string;
  /** Among the cards, counted from the newest. */
  index: number;
  effects: Partial<Record<ActionKind, string>>;
}

export interface Waiting {
  count: number;
  /** In the order in which they asked. A task that asks again gets a new key. */
  latest: { key: string; title: string; question: string }[];
}

const LATEST_WAITING = 20;

export interface AtHandApi {
  /** The operations that need an answer, and can be given one. */
  waiting(): Waiting;
  /** What a key acts on. Of the unfinished operations: the one named, the row's, one that waits, or the newest. */
  operationAtHand(id: string | undefined, row: number | undefined): OperationAtHand | null;
}

export function atHandApi(context: EngineContext): AtHandApi {
  const { model, active } = context;
  return {
    waiting() {
      const all = [...model.operations.values()]
        .filter(({ state, connection }) => isWaiting(state) && active.has(connection))
        .sort((a, b) => a.trail.at(-1)!.at - b.trail.at(-1)!.at);
      const latest = all.slice(-LATEST_WAITING).map(({ id, title, trail, openQuestion }) => ({
        key: `${id} ${trail.length} ${openQuestion?.id}`,
        title: oneLine(title, 60),
        question: oneLine(partsText(openQuestion?.parts ?? []), 200),
      }));
      return { count: all.length, latest };
    },

    operationAtHand(id, row) {
      const all = [...model.operations.values()].reverse();
      const open = all.filter(({ state, connection }) => isUnfinished(state) && active.has(connection));
      const selected = row === undefined ? undefined : model.rows.classOf(row).operation;
      const operation =
        open.find((candidate) => candidate.id === id) ??
        open.find((candidate) => candidate === selected) ??
        open.find(({ state }) => isWaiting(state)) ??
        open[0];
      if (!operation) return null;
      const effects = controllerOf(context, operation)?.controls().effects ?? {};
      return { id: operation.id, title: operation.title, index: all.indexOf(operation), effects };
    },
  };
}
