/** Says why a call has no answer: which recorded call is nearest, and how the two differ. */
import { distance } from 'fastest-levenshtein';
import { Secrets } from '../capture/masking/secrets';
import { describe, type Change } from '../diff/changes';
import { diff } from '../diff/diff';
import { Operand } from '../diff/operand';
import { INVALID_PARAMS, METHOD_NOT_FOUND } from '../framing/json-rpc';
import { Json } from '../json/json';
import { treeOf } from '../json/parse-tree';
import { pathText } from '../json/path';
import { arrayText, objectText } from '../json/text';
import { isObject } from '../json/values';
import { clip, counted, oneLine } from '../model/phrases';
import type { Pause } from '../net/ports/time-slices';
import { canonical, holesAt, misfits, type CallIndex, type Entry, type Holes, type Key } from './call-index';
import { errorReply, type Reply } from './protocol';

/** Only so many of the likeliest calls are compared in full. */
const MAX_COMPARED = 12;
const MAX_NAMED = 3;
const MAX_TITLE = 200;

export const MISS = 'Not in the recording';

const methodOf = ({ title }: Key): string => title.split(' ', 1)[0]!;

export const callText = ({ title, args }: Key): string =>
  oneLine(title) + (args === '{}' ? '' : ` ${oneLine(new Secrets().text(args), 200)}`);

/** How many characters two texts share at their starts and ends. */
function likeness(a: string, b: string): number {
  const limit = Math.min(a.length, b.length);
  let [start, end] = [0, 0];
  while (start < limit && a[start] === b[start]) start++;
  while (start + end < limit && a[a.length - 1 - end] === b[b.length - 1 - end]) end++;
  return start + end;
}

function best<T>(items: T[], count: number, costOf: (item: T) => number): T[] {
  const ranked = items.map((item) => ({ item, cost: costOf(item) })).sort((a, b) => a.cost - b.cost);
  return ranked.slice(0, count).map(({ item }) => item);
}

/** The value of a member that is new is left out, since it may be a secret. */
function changeText({ kind, place, within, before, after }: Change): string {
  const where = within ? `${within}, ${place}` : place;
  if (kind === 'added') return `${where} was not in the recorded call`;
  if (kind === 'removed') return `${where} is missing`;
  if (kind !== 'changed') return `${where} is in another order`;
  return `${where} is ${clip(after ?? '', 80)}, but was ${clip(before ?? '', 80)}`;
}

/** A secret differs from its stand-in in any case, so those places are judged apart, and never quoted. */
async function differencesFrom(entry: Entry<unknown>, args: Json, pause: Pause): Promise<string[]> {
  const masked = holesAt(entry.secrets.map(({ path }) => path));
  // Someone else's HAR has its secrets in the clear, and a miss ends up in logs.
  const secrets = new Secrets();
  const operandOf = async (json: Json): Promise<Operand> =>
    new Operand(await treeOf(secrets.text(blanked(json, masked)), pause));
  const [old, now] = [await operandOf(Json.parse(entry.key.args)), await operandOf(args)];
  const differences = misfits(entry, args).map(
    (path) => `${pathText(path)} differs outside its masked secret`,
  );
  await diff(old, now, { pause, report: (found) => differences.push(changeText(describe(found, old, now))) });
  return differences;
}

/** JSON text with a zero in each hole. */
function blanked(json: Json, holes: Holes | undefined, isRoot = true): string {
  if (!holes || (isRoot && holes.size === 0)) return json.text;
  if (holes.size === 0) return '0';
  const inside = (step: string | number): string => blanked(json.at(step), holes.get(step), false);
  if (Array.isArray(json.value)) return arrayText(json.items.map((_, index) => inside(index)));
  return isObject(json.value) ? objectText(json.keys.map((key) => [key, inside(key)])) : json.text;
}

/** `subject` is what the index holds, such as "call". */
export async function explainMiss(
  key: Key,
  index: CallIndex<unknown> | undefined,
  subject: string,
  pause: Pause,
): Promise<Reply> {
  const opening = `${MISS}: ${oneLine(key.title)}.`;
  const keyOf = (group: Map<string, Entry<unknown>>): Key => group.values().next().value!.key;
  const [group] = best(index?.groups ?? [], 1, (candidate) => {
    const other = keyOf(candidate);
    const edits = distance(clip(other.title, MAX_TITLE), clip(key.title, MAX_TITLE));
    return (
      Number(methodOf(other) !== methodOf(key)) * 2 * MAX_TITLE +
      edits +
      Number(other.dialect !== key.dialect) / 2
    );
  });
  if (!group) return errorReply(INVALID_PARAMS, `${opening} It has no ${subject} at this point.`);

  const args = Json.parse(key.args);
  const text = canonical(args);
  const compared: { recorded: Key; differences: string[] }[] = [];
  for (const entry of best([...group.values()], MAX_COMPARED, (other) => -likeness(other.text, text)))
    compared.push({ recorded: entry.key, differences: await differencesFrom(entry, args, pause) });
  const { recorded, differences } = best(compared, 1, (one) => one.differences.length)[0]!;

  if (methodOf(recorded) !== methodOf(key)) differences.splice(0, Infinity, 'its method is not the same');
  else if (recorded.title !== key.title) differences.unshift('its name is not the same');
  if (recorded.dialect !== key.dialect)
    differences.unshift(`it is in ${key.dialect}, but was in ${recorded.dialect}`);
  // A client does without a list that a server lacks. A call that names something has only named the wrong thing.
  const lacksMethod =
    subject === 'call' &&
    key.title === methodOf(key) &&
    key.args === '{}' &&
    methodOf(recorded) !== key.title;
  const more = differences.length - MAX_NAMED;
  const named =
    differences.slice(0, MAX_NAMED).join('; ') + (more > 0 ? `; and ${counted(more, 'other')}` : '');
  return errorReply(
    lacksMethod ? METHOD_NOT_FOUND : INVALID_PARAMS,
    `${opening} The nearest recorded ${subject} is ${callText(recorded)}. This one differs: ${named || 'in how the JSON inside a string is written'}.`,
  );
}

/** For a call whose recording stops short. `input` is what the recorded client did there. */
export function explainEnd(input: Key | undefined): Reply {
  const reason = input
    ? `the recorded client went on with ${callText(input)}`
    : 'the recorded call was canceled or cut off';
  return errorReply(INVALID_PARAMS, `${MISS}: the rest of this answer. At this point ${reason}.`);
}

/** Tells the host of a miss, and returns it. */
export function reported(miss: Reply, onMiss: ((message: string) => void) | undefined): Reply {
  onMiss?.(Json.parse(miss.body).get('message').string!);
  return miss;
}
