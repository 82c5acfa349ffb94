import type { Json } from '../../json/json';
import { objectText, prettyPrint, withMembers, type Member } from '../../json/text';
import { CATALOG_KINDS, type Listing, type Section } from '../../model/catalog';
import type { Model } from '../../model/model';
import { counted, joined } from '../../model/phrases';
import { sliceBreaks } from '../../net/ports/time-slices';
import type { EngineContext } from '../context';
import { both, bounded, MAX_CHARACTERS, type Pair } from './bounds';
import { byCodeUnit, canonical } from './canonical';
import type { Comparison } from './messages';

type Pause = () => Promise<void>;

interface Entries {
  /** By a name such as `tool add`. */
  byName: Map<string, { text: string; section: Section }>;
  /** The sections that were listed to their last page, or are known to be empty. */
  whole: Set<Section>;
}

/** An agent has nothing but its card. An MCP server says which lists it lacks, and need not have templates. */
function emptySections({ rows }: Model, { row, sections }: Listing): Section[] {
  const [about] = sections.about ?? [];
  if (about?.member) return [...CATALOG_KINDS];
  const { connection } = rows.classOf(row);
  const empty: Section[] = ['skills', ...(about?.lacking ?? [])];
  for (const [, other] of rows.firsts())
    if (
      other.isUnknownMethod &&
      other.method === 'resources/templates/list' &&
      other.connection === connection
    )
      return [...empty, 'templates'];
  return empty;
}

async function entriesOf(
  { model, payloads }: EngineContext,
  listing: Listing,
  pause: Pause,
): Promise<Entries> {
  const byName: Entries['byName'] = new Map();
  const whole = new Set(emptySections(model, listing));
  const nameCounts = new Map<string, number>();
  async function add(section: Section, noun: string, items: Json[]): Promise<void> {
    for (const item of items) {
      const id = ['uri', 'uriTemplate', 'name', 'id'].map((key) => item.get(key).string).find(Boolean);
      const name = `${noun} ${id ?? '(no name)'}`;
      let [key, count] = [name, nameCounts.get(name) ?? 1];
      while (byName.has(key)) key = `${name} (${++count})`;
      nameCounts.set(name, count);
      byName.set(key, { text: item.text, section });
      await pause();
    }
  }

  for (const { section, row, member } of Object.values(listing.sections).flat()) {
    const json = await payloads.result(row);
    if (!json) continue;
    await pause();
    if (section === 'about') {
      const text = member ? withMembers(json.text, { [member]: undefined }) : json.text;
      byName.set('server', { text, section });
    }
    if (member)
      await add(section, (section === 'about' ? member : section).slice(0, -1), json.get(member).items);
    // A tap may have joined between two pages.
    const hasStart = !listing.sections[section]![0]!.isContinuation;
    if (section === 'about' || (hasStart && isLastPage(json, member!))) whole.add(section);
    else whole.delete(section);
  }
  return { byName, whole };
}

function isLastPage(result: Json, member: string): boolean {
  const next = result.get('nextCursor');
  return Array.isArray(result.get(member).value) && (!next.exists || next.value === false);
}

function gapsIn(side: string, { whole }: Entries): string | false {
  const gaps = (['about', ...CATALOG_KINDS] as const).filter((section) => !whole.has(section));
  const names = gaps.map((section) => (section === 'about' ? 'server info' : section));
  return gaps.length > 0 && `${side} lacks some or all of its ${names.join(', ')}.`;
}

/** Entries are matched by name, and those that are the same left out, so that one change in thousands shows. */
export async function compareCatalogs(
  context: EngineContext,
  listings: Pair<Listing>,
  sortsKeys: boolean,
): Promise<Comparison> {
  const pause = sliceBreaks(context.recorder.clock);
  const arrange = async (text: string | undefined): Promise<string | undefined> =>
    text && (await canonical(text, { sortsKeys, pause })).text;

  const before = await entriesOf(context, listings[0], pause);
  const after = await entriesOf(context, listings[1], pause);
  const counts = { added: 0, removed: 0, changed: 0, 'not compared': 0, 'the same': 0 };
  const shown: Pair<Member[]> = [[], []];
  let room = MAX_CHARACTERS;
  let omitted = 0;
  for (const name of [...new Set([...before.byName.keys(), ...after.byName.keys()])].sort(byCodeUnit)) {
    const [a, b] = [before.byName.get(name), after.byName.get(name)];
    await pause();
    // An entry that a list lacks may be in the part that never came.
    if ((!a && !before.whole.has(b!.section)) || (!b && !after.whole.has(a!.section))) {
      counts['not compared']++;
      continue;
    }
    const [old, now] = a?.text === b?.text ? [] : [await arrange(a?.text), await arrange(b?.text)];
    counts[old === now ? 'the same' : !old ? 'added' : !now ? 'removed' : 'changed']++;
    if (old === now) continue;
    if (room <= 0) omitted++;
    else for (const [side, text] of [old, now].entries()) if (text) shown[side]!.push([name, text]);
    room -= Math.max(old?.length ?? 0, now?.length ?? 0);
  }

  const orderIn = ({ byName }: Entries): string =>
    [...byName.keys()]
      .filter((name) => before.byName.has(name) && after.byName.has(name))
      .sort(byKind)
      .join('\n');
  const { texts, isCut } = bounded(
    both(shown, (members) => (members.length > 0 ? prettyPrint(objectText(members)) : '')),
  );
  const differing = counts.added + counts.removed + counts.changed;
  const gaps = [gapsIn('A', before), gapsIn('B', after)].filter(Boolean);
  const caveats = [
    ...gaps,
    gaps.length > 0 && 'The listing failed, is still loading, or was not asked for.',
    (isCut || omitted > 0) &&
      `Too large to show whole: this is the start of ${counted(differing, 'difference')}, by name.`,
  ];
  return {
    texts,
    verdict: joined(
      gaps.length > 0 && 'Incomplete',
      ...Object.entries(counts).map(
        ([word, count]) => count > 0 && `${count.toLocaleString('en-US')} ${word}`,
      ),
      orderIn(before) !== orderIn(after) && 'listed in another order',
    ),
    caveat: caveats.filter(Boolean).join(' ') || undefined,
  };
}

/** Which list was answered first is chance, unlike the order within one. */
const byKind = (a: string, b: string): number => byCodeUnit(a.split(' ', 1)[0]!, b.split(' ', 1)[0]!);
