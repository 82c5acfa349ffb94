import type { Control } from '../../model/operations/action';
import { partsText } from '../../model/operations/content';
import { oneLine } from '../../model/phrases';
import { controllerOf, isRunning, type EngineContext } from '../context';
import { delegatedQuestions, needsUser } from './delegation';

export interface FocusedOperation {
  id: string;
  title: string;
  /** Its position among the cards, counted from the newest. */
  index: number;
  effects: Partial<Record<Control, string>>;
}

interface Waiting {
  count: number;
  /** In the order in which they asked. A task that asks again gets a new key. */
  latest: { key: string; title: string; question: string }[];
}

const LATEST_WAITING = 20;

export interface FocusApi {
  /** The operations on open connections that are waiting for the user's answer. */
  waiting(): Waiting;
  /**
   * The operation that a keyboard shortcut acts on. Among the unfinished ones, it is the one with this id, else the
   * row's, else one that is waiting, else the newest.
   */
  focusedOperation(id: string | undefined, row: number | undefined): FocusedOperation | null;
}

export function focusApi(context: EngineContext): FocusApi {
  const { model, active } = context;
  return {
    waiting() {
      const all = [...model.operations.values()]
        .filter(needsUser(delegatedQuestions(context)))
        .filter(({ connection }) => active.has(connection))
        .sort((a, b) => a.trail.at(-1)!.at - b.trail.at(-1)!.at);
      const latest = all.slice(-LATEST_WAITING).map(({ id, title, trail, openQuestion }) => ({
        key: `${id} ${trail.length} ${openQuestion?.id}`,
        title: oneLine(title, 60),
        question: oneLine(partsText(openQuestion?.parts ?? []), 200),
      }));
      return { count: all.length, latest };
    },

    focusedOperation(id, row) {
      const all = [...model.operations.values()].reverse();
      const open = all.filter((operation) => isRunning(context, operation));
      const selected = row === undefined ? undefined : model.rows.classOf(row).operation;
      const operation =
        open.find((candidate) => candidate.id === id) ??
        open.find((candidate) => candidate === selected) ??
        open.find(needsUser(delegatedQuestions(context))) ??
        open[0];
      if (!operation) return null;
      const effects = controllerOf(context, operation)?.controls().effects ?? {};
      return { id: operation.id, title: operation.title, index: all.indexOf(operation), effects };
    },
  };
}
