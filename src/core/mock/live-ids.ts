import { textAt, withMembers } from '../json/text';
import type { Take } from './script';

/** A shorter id, such as `1`, could be anything where it is not the value of its own member. */
const DISTINCT_LENGTH = 12;
const ID_MEMBER = /("(task|context|message)(?:Id|_id)"\s*:\s*)("(?:[^"\\]|\\.)*")/g;

/** The ids of a run: its task's, its context's, and that of the client's message in each turn. */
export interface RunIds {
  task: string;
  context: string;
  messages: (string | undefined)[];
}

/** Returns a function that puts a run's ids in place of a take's, in JSON text. */
export function idSwapper({ ids, inputs }: Take, live: RunIds): (text: string) => string {
  const messages = [ids.message, ...inputs.map(({ call }) => call?.asked.ids.message)];
  const distinct: [old: string, now: string][] = [];
  const short = new Map<string, string>();
  for (const [kind, old, now] of [
    ['task', ids.task, live.task],
    ['context', ids.context, live.context],
    ...messages.map((id, turn) => ['message', id, live.messages[turn]]),
  ]) {
    if (!old || !now) continue;
    const [from, to] = [JSON.stringify(old), JSON.stringify(now)];
    if (old.length < DISTINCT_LENGTH) short.set(kind + from, to);
    else distinct.push([from.slice(1, -1), to.slice(1, -1)]);
  }

  /** An A2A task, bare or wrapped, calls its own id just `id`. */
  function inTask(text: string, mayWrap = true): string {
    const [id, wrapped] = [short.get(`task${textAt(text, 'id')}`), mayWrap && textAt(text, 'task')];
    if (id) return withMembers(text, { id });
    return wrapped ? withMembers(text, { task: inTask(wrapped, false) }) : text;
  }

  return (text) => {
    for (const [old, now] of distinct) text = text.replaceAll(old, () => now);
    if (short.size === 0) return text;
    return inTask(text).replace(
      ID_MEMBER,
      (_, key: string, kind: string, id: string) => key + (short.get(kind + id) ?? id),
    );
  };
}
