/** Both ends of a page's calls to its companion's hub. A call is a method's name, followed by its arguments. */
import { UsageError } from '../net/usage-error';
import type { HubApi, HubState } from './hub';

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

export function remoteHub(ask: (call: unknown[]) => Promise<unknown>): HubApi {
  let texts = new Map<string, string>();
  async function state(seen?: number): Promise<HubState> {
    const known = texts;
    const answer = (await ask(['state', seen, [...known.keys()]])) as HubState;
    for (const message of answer.held) message.text = known.get(message.id) ?? message.text;
    texts = new Map(answer.held.map(({ id, text }) => [id, text]));
    return answer;
  }
  const calls = METHODS.map((name) => [name, (...args: unknown[]) => ask([name, ...args])]);
  return { ...Object.fromEntries(calls), state } as HubApi;
}
