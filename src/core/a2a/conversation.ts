import type { Json } from '../json/json';
import type { Part } from '../model/operations/content';
import type { Turn } from '../model/operations/operation';
import { partsOf } from './content';
import { member } from './member';

const MAX_TURNS = 500;

const idOf = (message: Json): string => member(message, 'messageId').string || message.text;

/** 1 is the user in the proto's enum. */
const isUsers = (message: Json): boolean =>
  message.get('role').number === 1 || /user$/i.test(message.get('role').string ?? '');

export function addTurn(history: Map<string, Turn>, message: Json): void {
  const parts = partsOf(message);
  if (parts.length === 0 || history.size >= MAX_TURNS) return;
  history.set(idOf(message), { from: isUsers(message) ? 'client' : 'server', parts });
}

/** What the agent said last in a task's history, unless the user has spoken since. Repeats do not count. */
export function lastWordIn(task: Json): Part[] {
  const turns = new Map(task.get('history').items.map((message) => [idOf(message), message]));
  const last = [...turns.values()].at(-1);
  return last && !isUsers(last) ? partsOf(last) : [];
}
