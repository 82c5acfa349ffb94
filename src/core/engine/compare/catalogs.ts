import type { CatalogBreak } from '../../diff/breaks';
import { cardBreaks } from '../../a2a/card/breaking-changes';
import { ChangeCollector, previewOf } from '../../diff/changes';
import type { Operand } from '../../diff/operand';
import { Json } from '../../json/json';
import { treeOf } from '../../json/parse-tree';
import { catalogBreaks } from '../../mcp/breaking-changes';
import { CATALOG_KINDS, type Listing } from '../../model/catalog';
import { clip, joined, withCommas } from '../../model/phrases';
import { sliceBreaks, type Pause } from '../../net/ports/time-slices';
import type { EngineContext } from '../context';
import { freshInResult, without } from './fresh';
import type { Comparison } from './messages';
import { type Entry, type Snapshot, snapshotOf } from './snapshot';
import { collectChanges } from './values';

function gapsIn(side: string, { whole }: Snapshot): string | false {
  const gaps = (['about', ...CATALOG_KINDS] as const).filter((section) => !whole.has(section));
  const names = gaps.map((section) => (section === 'about' ? 'server info' : section));
  return gaps.length > 0 && `${side} lacks some or all of its ${names.join(', ')}.`;
}

export type Fate = 'added' | 'removed' | 'changed' | 'not compared' | 'the same';

export interface CatalogComparison extends Comparison {
  breaks: CatalogBreak[];
  /** What became of each entry, by a name such as `tool add`. */
  fates: Map<string, Fate>;
}

const byCodeUnit = (a: string, b: string): number => Number(a > b) - Number(a < b);

/** Which list was answered first is chance, unlike the order within one. */
const byKind = (a: string, b: string): number => byCodeUnit(a.split(' ', 1)[0]!, b.split(' ', 1)[0]!);

interface CompareOptions {
  pause: Pause;
  ignoresOrder: boolean;
  /** What the caveat calls the two catalogs. */
  sides?: [string, string];
}

/** Entries are matched by name. Each that differs is one group of changes. */
export async function compareCatalogs(
  before: Snapshot,
  after: Snapshot,
  { pause, ignoresOrder, sides = ['A', 'B'] }: CompareOptions,
): Promise<CatalogComparison> {
  const breaks: CatalogBreak[] = [];
  const serverOf = ({ byName }: Snapshot): Json => Json.parse(byName.get('server')?.text ?? '{}');
  const servers: [Json, Json] = [serverOf(before), serverOf(after)];
  const breaksOf = before.protocol === 'a2a' ? cardBreaks : catalogBreaks;
  const collector = new ChangeCollector();
  const changes = collector.list;
  const operandOf = async ({ text, section }: Entry): Promise<Operand> =>
    without(await treeOf(text, pause), section === 'about' ? freshInResult('mcp') : []);

  async function fateOf(name: string): Promise<Fate> {
    const [old, now] = [before.byName.get(name), after.byName.get(name)];
    if (old?.text === now?.text) return 'the same';
    const title = clip(name, 200);
    if (old && now) {
      const { count } = changes;
      const options = { pause, title, heedsMemberOrder: !ignoresOrder };
      await collectChanges(collector, await operandOf(old), await operandOf(now), options);
      if (changes.count === count) return 'the same';
      for (const found of breaksOf(old.kind, Json.parse(old.text), Json.parse(now.text), servers))
        breaks.push({ ...found, entry: title, text: clip(found.text, 400) });
      return 'changed';
    }
    // An entry that a list lacks may be in the part that never came.
    if (!(old ? after : before).whole.has((old ?? now)!.section)) return 'not compared';
    const kind = old ? 'removed' : 'added';
    if (old) breaks.push({ entry: title, text: 'was removed' });
    const entry = await operandOf((old ?? now)!);
    collector.add(title, () => ({ kind, place: title, [old ? 'before' : 'after']: previewOf(entry, 0) }));
    return kind;
  }

  const fates = new Map<string, Fate>();
  const counts: Record<Fate, number> = { added: 0, removed: 0, changed: 0, 'not compared': 0, 'the same': 0 };
  for (const name of [...new Set([...before.byName.keys(), ...after.byName.keys()])].sort(byCodeUnit)) {
    const fate = await fateOf(name);
    fates.set(name, fate);
    counts[fate]++;
    await pause();
  }

  // A live catalog has the true value where a recorded one has a stand-in.
  for (const found of breaks) if (`${found.entry} ${found.text}`.includes('MASKED')) found.isUncertain = true;

  // An added or removed entry has no title, and must not seem to belong to the changed entry above it.
  changes.groups.sort((x, y) => Number(!!x.title) - Number(!!y.title));

  const orderIn = ({ byName }: Snapshot): string =>
    [...byName.keys()]
      .filter((name) => before.byName.has(name) && after.byName.has(name))
      .sort(byKind)
      .join('\n');
  const gaps = [gapsIn(sides[0], before), gapsIn(sides[1], after)].filter(Boolean);
  return {
    changes,
    fates,
    breaks,
    verdict: joined(
      gaps.length > 0 && 'Incomplete',
      ...Object.entries(counts).map(([word, count]) => count > 0 && `${withCommas(count)} ${word}`),
      orderIn(before) !== orderIn(after) && 'listed in another order',
    ),
    caveat:
      gaps.length > 0
        ? `${gaps.join(' ')} The listing failed, is still loading, or was not asked for.`
        : undefined,
  };
}

export async function compareListings(
  context: EngineContext,
  a: Listing,
  b: Listing,
  ignoresOrder: boolean,
): Promise<CatalogComparison> {
  const pause = sliceBreaks(context.recorder.clock);
  return compareCatalogs(await snapshotOf(context, a), await snapshotOf(context, b), { pause, ignoresOrder });
}
