/** Both ends of a page's calls to its companion's hub. A call is a method's name, followed by its arguments. */
import type { Clock } from '../net/ports';
import { UsageError } from '../net/usage-error';
import type { HubApi, HubState } from './hub';

/** Longer than the companion waits for a tap, so that the page names the one that is silent. */
const ANSWER_MS = 8000;
const SILENT =
  'The process that serves this page does not answer. If it is only paused, it will get this when it goes on.';

const METHODS = [
  'addRule',
  'changeRule',
  'removeRule',
  'holdDestructiveTools',
  'release',
  'cancel',
  'claim',
] as const satisfies (keyof HubApi)[];

/** Takes the call as JSON text, and answers with the JSON text of `{ result }`. */
export async function answerForHub(hub: HubApi, call: string): Promise<string> {
  const [name, ...args] = JSON.parse(call) as unknown[];
  if (name === 'state') {
    const [seen, known] = args as [number | null, string[]];
    const state = await hub.state(seen ?? undefined);
    // A held message may be megabytes long, so its text is sent only once.
    const isKnown = new Set(known);
    const held = state.held.map((message) => (isKnown.has(message.id) ? { ...message, text: '' } : message));
    return JSON.stringify({ result: { ...state, held } });
  }
  const method = METHODS.find((known) => known === name);
  if (!method)
    throw new UsageError('The page and the companion are of different versions. Update the older one.');
  return JSON.stringify({ result: await Reflect.apply(hub[method], hub, args) });
}

export function remoteHub(ask: (call: unknown[]) => Promise<unknown>, clock: Clock): HubApi {
  const askInTime: typeof ask = (call) =>
    new Promise((resolve, reject) => {
      const cancelTimer = clock.after(ANSWER_MS, () => reject(new UsageError(SILENT)));
      ask(call).then(resolve, reject).finally(cancelTimer);
    });
  let texts = new Map<string, string>();
  async function state(seen?: number): Promise<HubState> {
    const known = texts;
    const call = ['state', seen, [...known.keys()]];
    // Only a question that waits for a change may take its time.
    const answer = (await (seen === undefined ? askInTime(call) : ask(call))) as HubState;
    for (const message of answer.held) message.text = known.get(message.id) ?? message.text;
    texts = new Map(answer.held.map(({ id, text }) => [id, text]));
    return answer;
  }
  const calls = METHODS.map((name) => [name, (...args: unknown[]) => askInTime([name, ...args])]);
  return { ...Object.fromEntries(calls), state } as HubApi;
}
