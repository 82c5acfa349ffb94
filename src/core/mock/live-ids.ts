import type { Take } from './script';

/** A shorter id, such as `1`, could be anything where it is not the value of an id's member. */
const DISTINCT_LENGTH = 12;
const ID_MEMBER = /("(?:id|(?:task|context|message)(?:Id|_id))"\s*:\s*)("(?:[^"\\]|\\.)*")/g;

/** The ids of a run: its task's, its context's, and that of the client's message in each turn. */
export interface RunIds {
  task: string;
  context: string;
  messages: (string | undefined)[];
}

/** Returns a function that puts a run's ids in place of a take's, in JSON text. */
export function idSwapper({ ids, inputs }: Take, live: RunIds): (text: string) => string {
  const messages = [ids.message, ...inputs.map(({ call }) => call?.asked.ids.message)];
  const pairs = [
    [ids.task, live.task],
    [ids.context, live.context],
    ...messages.map((id, turn) => [id, live.messages[turn]]),
  ].flatMap(([old, now]) =>
    old && now && old !== now ? [[JSON.stringify(old), JSON.stringify(now)] as const] : [],
  );
  const short = new Map(pairs.filter(([old]) => old.length < DISTINCT_LENGTH + 2));
  const distinct = pairs.filter(([old]) => !short.has(old));
  return (text) => {
    for (const [old, now] of distinct) text = text.replaceAll(old.slice(1, -1), () => now.slice(1, -1));
    return short.size === 0
      ? text
      : text.replace(ID_MEMBER, (_, key: string, id: string) => key + (short.get(id) ?? id));
  };
}
