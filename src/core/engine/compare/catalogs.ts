import type { Decoded } from '../../framing/decode';
import type { Json } from '../../json/json';
import { byCodeUnit } from '../../json/sort-keys';
import { objectText, prettyPrint, withMembers, type Member } from '../../json/text';
import type { Listing } from '../../model/listings';
import { counted, joined } from '../../model/phrases';
import { startSlice } from '../../net/pacing';
import type { EngineContext } from '../context';
import { both, bounded, MAX_CHARACTERS, type Pair } from './bounds';
import { arranged, MAX_ARRANGED, type Comparison } from './messages';

type Pause = () => Promise<void>;

function resultIn(decoded: Decoded): Json | undefined {
  if (decoded.type === 'document') return decoded.json;
  return decoded.type === 'message' && decoded.envelope.type === 'result'
    ? decoded.envelope.result
    : undefined;
}

/** The text of each entry, by a name such as `tool add`. */
async function entriesOf(
  { payloads }: EngineContext,
  { sections }: Listing,
  pause: Pause,
): Promise<Map<string, string>> {
  const entries = new Map<string, string>();
  const namesakes = new Map<string, number>();
  async function add(noun: string, items: Json[]): Promise<void> {
    for (const item of items) {
      const id = ['uri', 'uriTemplate', 'name', 'id'].map((key) => item.get(key).string).find(Boolean);
      const name = `${noun} ${id ?? '(no name)'}`;
      let [key, count] = [name, namesakes.get(name) ?? 1];
      while (entries.has(key)) key = `${name} (${++count})`;
      namesakes.set(name, count);
      entries.set(key, item.text);
      await pause();
    }
  }

  for (const { section, row, member } of Object.values(sections).flat()) {
    const { decoded } = (await payloads.read(row))!;
    const json = resultIn(decoded);
    if (!json) continue;
    await pause();
    if (section === 'about') {
      entries.set('server', member ? withMembers(json.text, { [member]: undefined }) : json.text);
    }
    if (member) await add((section === 'about' ? member : section).slice(0, -1), json.get(member).items);
  }
  return entries;
}

/** Entries are matched by name, and those that are the same left out, so that one change in thousands shows. */
export async function compareCatalogs(
  context: EngineContext,
  listings: Pair<Listing>,
  ignoresOrder: boolean,
): Promise<Comparison> {
  const { clock } = context.recorder;
  let mustPause = startSlice(clock);
  async function pause(): Promise<void> {
    if (!mustPause()) return;
    await clock.nextTask();
    mustPause = startSlice(clock);
  }
  const arrange = (text: string | undefined): string | undefined =>
    text && text.length <= MAX_ARRANGED ? arranged(text, ignoresOrder) : text;

  const before = await entriesOf(context, listings[0], pause);
  const after = await entriesOf(context, listings[1], pause);
  const counts = { added: 0, removed: 0, changed: 0, 'the same': 0 };
  const shown: Pair<Member[]> = [[], []];
  let room = MAX_CHARACTERS;
  let omitted = 0;
  for (const name of [...new Set([...before.keys(), ...after.keys()])].sort(byCodeUnit)) {
    const sent: Pair<string | undefined> = [before.get(name), after.get(name)];
    const [old, now] = sent[0] === sent[1] ? sent : both(sent, arrange);
    counts[old === now ? 'the same' : !old ? 'added' : !now ? 'removed' : 'changed']++;
    await pause();
    if (old === now) continue;
    if (room <= 0) omitted++;
    else for (const [side, text] of [old, now].entries()) if (text) shown[side]!.push([name, text]);
    room -= Math.max(old?.length ?? 0, now?.length ?? 0);
  }

  const orderIn = (side: Map<string, string>): string =>
    [...side.keys()]
      .filter((name) => before.has(name) && after.has(name))
      .sort(byKind)
      .join('\n');
  const { texts, isCut } = bounded(
    both(shown, (members) => (members.length > 0 ? prettyPrint(objectText(members)) : '')),
  );
  const differing = counts.added + counts.removed + counts.changed;
  return {
    texts,
    verdict: joined(
      ...Object.entries(counts).map(
        ([word, count]) => count > 0 && `${count.toLocaleString('en-US')} ${word}`,
      ),
      orderIn(before) !== orderIn(after) && 'listed in another order',
    ),
    caveat:
      isCut || omitted > 0
        ? `Too large to show whole: this is the start of ${counted(differing, 'difference')}, by name.`
        : undefined,
  };
}

/** Which list was answered first is chance, unlike the order within one. */
const byKind = (a: string, b: string): number => byCodeUnit(a.split(' ', 1)[0]!, b.split(' ', 1)[0]!);
