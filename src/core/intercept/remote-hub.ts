/** Both ends of a page's calls to its companion's hub. A call is a method's name, followed by its arguments. */
import { BoundedMap } from '../model/bounded-map';
import type { Clock } from '../net/ports';
import { UsageError } from '../net/usage-error';
import type { HeldChange } from './api';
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

interface StateAnswer extends Omit<HubState, 'held'>, HeldChange {
  /** The page's last state is not known, so `added` is all that is held. */
  isWhole: boolean;
}

const KEPT_VERSIONS = 16;

/** The ids that were held in the versions that pages were last told of. */
const toldVersions = new WeakMap<HubApi, BoundedMap<Set<string>, number>>();

async function stateSince(hub: HubApi, last: number, seen: number | undefined): Promise<StateAnswer> {
  const told = toldVersions.get(hub) ?? new BoundedMap(KEPT_VERSIONS);
  toldVersions.set(hub, told);
  const before = told.get(last);
  const { held, ...rest } = await hub.state(seen);
  const now = told.get(rest.version) ?? new Set(held.map(({ id }) => id));
  told.set(rest.version, now);
  return {
    ...rest,
    added: held.filter(({ id }) => !before?.has(id)),
    ended: [...(before ?? [])].filter((id) => !now.has(id)),
    isWhole: !before,
  };
}

/** Takes the call as JSON text, and answers with the JSON text of `{ result }`. */
export async function answerForHub(hub: HubApi, call: string): Promise<string> {
  const [name, ...args] = JSON.parse(call) as unknown[];
  if (name === 'state') {
    const [seen, last] = args as [number | null, number];
    return JSON.stringify({ result: await stateSince(hub, last, seen ?? undefined) });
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
  let last: Pick<HubState, 'version' | 'held'> = { version: -1, held: [] };
  async function state(seen?: number): Promise<HubState> {
    const before = last;
    const call = ['state', seen, before.version];
    // Only a question that waits for a change may take its time.
    const answer = await (seen === undefined ? askInTime(call) : ask(call));
    const { added, ended, isWhole, ...rest } = answer as StateAnswer;
    const hasEnded = new Set(ended);
    const kept = isWhole ? [] : before.held.filter(({ id }) => !hasEnded.has(id));
    return (last = { ...rest, held: [...kept, ...added] });
  }
  const calls = METHODS.map((name) => [name, (...args: unknown[]) => askInTime([name, ...args])]);
  return { ...Object.fromEntries(calls), state } as HubApi;
}
