/** Compares a recorded result with a new one, less what does not count. */
import { ChangeCollector, describe, groupKeyOf, type ChangeList } from '../../diff/changes';
import { diff, type Difference } from '../../diff/diff';
import { Operand } from '../../diff/operand';
import { parsePath, type Path } from '../../json/path';
import type { JsonTree } from '../../json/tree';
import type { Pause } from '../../net/ports/time-slices';
import { UsageError } from '../../net/usage-error';
import { without } from '../compare/fresh';
import { mirrorIn, parseContent } from '../results/sections';
import type { FreshValues } from './fresh-values';
import { namesId, wordsOf } from './names';
import type { Ignored, IgnoredAs } from './types';

const MAX_LISTED = 200;

/** A path as a failure shows it, or its end. `*` is any one key or index. */
export function parseIgnored(text: string): Path {
  const path = parsePath(
    text.replace(/\["(?:[^"\\]|\\.)*"]|\[\d+]|\[\*]|[^.[\]\s›]+/g, (step) =>
      step.startsWith('[') ? step.replace('[*]', '["*"]') : `[${JSON.stringify(step)}]`,
    ),
  );
  if (path.some((step) => step !== '*')) return path;
  throw new UsageError(`“${text}” names no member. A path looks like orders[*].eta.`);
}

function endsWith(tree: JsonTree, node: number, path: Path): boolean {
  let at = node;
  return path.toReversed().every((step) => {
    const fits = at !== 0 && (step === '*' || String(step) === String(tree.key(at)));
    at = tree.parent(at);
    return fits;
  });
}

/** The name that says what a value is. An item goes by its list's, and a bare `id` by its owner's too. */
function nameAt(tree: JsonTree, node: number): string {
  const keys = tree.lineage(node).flatMap((at) => (typeof tree.key(at) === 'string' ? tree.key(at) : []));
  return keys.slice(keys.at(-1) === 'id' ? -2 : -1).join(' ');
}

export interface CompareOptions {
  fresh: FreshValues;
  /** Patterns of the protocol's own members that do not count. */
  incidental: string[];
  ignore: Path[];
  /** It was cancelled, so only what both runs got to is compared. */
  isCutShort: boolean;
  pause: Pause;
}

export interface Comparison {
  changes: ChangeList;
  ignoredCount: number;
  ignored: Ignored[];
}

interface Side {
  tree: JsonTree;
  incidental: ReadonlySet<number>;
  ignored: Set<number>;
}

async function sideOf(text: string, { incidental, pause }: CompareOptions): Promise<Side> {
  const { tree, sections } = await parseContent(text, [], pause);
  const history = tree.child(0, 'history');
  // Some agents answer only there.
  const answersInHistory = history && sections.some(({ node }) => tree.contains(history, node));
  const patterns = incidental.filter((pattern) => !answersInHistory || pattern !== 'history');
  const { ignored } = without(tree, patterns);
  return { tree, incidental: ignored, ignored: new Set(ignored) };
}

type Pair = [before: number | undefined, after: number | undefined];

function childPairs(old: JsonTree, a: number, now: JsonTree, b: number): Pair[] {
  const news = new Map(Array.from(now.children(b), (child) => [String(now.step(child)), child]));
  const pairs = Array.from(old.children(a), (child): Pair => {
    const step = String(old.step(child));
    const partner = news.get(step);
    news.delete(step);
    return [child, partner];
  });
  return pairs.concat(Array.from(news.values(), (child): Pair => [undefined, child]));
}

class Comparer {
  /** The keys that are ids, each with what it is now. */
  readonly newKeys = new Map<string, string>();
  readonly #ignored: Ignored[] = [];
  #ignoredCount = 0;

  constructor(
    readonly old: Side,
    readonly now: Side,
    readonly options: CompareOptions,
  ) {}

  async compare(): Promise<Comparison> {
    const { old, now, options } = this;
    const collector = new ChangeCollector();
    const [before, after] = [new Operand(old.tree, old.ignored), new Operand(now.tree, now.ignored)];
    await diff(before, after, {
      pause: options.pause,
      report: (difference) => {
        const excuse = this.#excuseLate(difference);
        if (excuse) this.#note(excuse, [difference.before, difference.after]);
        else collector.add(groupKeyOf(difference), () => describe(difference, before, after));
      },
    });
    return { changes: collector.list, ignored: this.#ignored, ignoredCount: this.#ignoredCount };
  }

  /** This comes before the diff, which would take two items with different ids for different items. */
  async setAside(): Promise<void> {
    const [old, now] = [this.old.tree, this.now.tree];
    const pending: Pair[] = [[0, 0]];
    for (let pair, count = 0; (pair = pending.pop()); count++) {
      if (count % 256 === 0) await this.options.pause();
      const [a, b] = pair;
      const isPaired = a !== undefined && b !== undefined;
      if (isPaired && old.length(a) === now.length(b) && old.value(a) === now.value(b)) continue;
      const excuse = a === 0 ? undefined : this.#excuse(pair);
      if (excuse) {
        if (a) this.old.ignored.add(a);
        if (b) this.now.ignored.add(b);
        this.#note(excuse, pair);
      } else if (isPaired && old.isContainer(a) && old.kind(a) === now.kind(b) && !this.old.ignored.has(a))
        for (const child of this.#pairedByNewKeys(childPairs(old, a, now, b)).reverse()) pending.push(child);
    }
  }

  /** An object may list its members under their ids. Those that have no partner are paired in order. */
  #pairedByNewKeys(pairs: Pair[]): Pair[] {
    const [old, now] = [this.old.tree, this.now.tree];
    const added = pairs.filter(([a]) => a === undefined);
    for (const [index, gone] of pairs.filter(([, b]) => b === undefined).entries()) {
      const [a, b] = [gone[0]!, added[index]?.[1]];
      const [before, after] = [old.key(a), b && now.key(b)];
      if (typeof before !== 'string' || typeof after !== 'string') continue;
      if (!this.options.fresh.excuse(before, after, `${nameAt(old, old.parent(a))} key`)) continue;
      this.newKeys.set(before, after);
      [gone[1], added[index]![1]] = [b, undefined];
    }
    return pairs.filter(([a, b]) => (a ?? b) !== undefined);
  }

  #excuse([a, b]: Pair): IgnoredAs | undefined {
    const { fresh, ignore } = this.options;
    const [old, now] = [this.old.tree, this.now.tree];
    const [{ tree, incidental }, node] = a ? [this.old, a] : [this.now, b!];
    const name = nameAt(tree, node);
    if (incidental.has(node))
      return namesId(wordsOf(name)) ? 'id' : name === 'timestamp' ? 'time' : 'incidental';
    const isLeaves = a && b && !old.isContainer(a) && !now.isContainer(b);
    const excuse = isLeaves && old.kind(a) === now.kind(b) && fresh.excuse(old.value(a), now.value(b), name);
    if (excuse) return excuse;
    if (!ignore.some((path) => endsWith(tree, node, path))) return undefined;
    if (isLeaves) fresh.learnIgnored(old.value(a), now.value(b), name);
    return 'by request';
  }

  /** For what only the diff can pair: the lines of a text, and the ends of an output. */
  #excuseLate({ kind, before, after, lines }: Difference): IgnoredAs | undefined {
    const { fresh, isCutShort } = this.options;
    if (kind !== 'changed') return isCutShort && kind !== 'moved' ? 'cut short' : undefined;
    const [old, now] = [this.old.tree, this.now.tree];
    const [a, b] = lines?.map((line) => line!.text) ?? [old.value(before!), now.value(after!)];
    const isText = old.isString(before!) && now.isString(after!) && old.key(before!) === 'text';
    if (isCutShort && isText && (a!.startsWith(b!) || b!.startsWith(a!))) return 'cut short';
    return lines && fresh.excuse(a!, b!, nameAt(old, before!));
  }

  #note(as: IgnoredAs, [a, b]: Pair): void {
    if (this.#ignoredCount++ >= MAX_LISTED) return;
    const [old, now] = [this.old.tree, this.now.tree];
    const [before, after] = as === 'secret' ? [] : [a && old.text(a), b && now.text(b)];
    const path = a ? old.pathText(a) : now.pathText(b!);
    this.#ignored.push({ as, path, before: before || undefined, after: after || undefined });
  }
}

async function comparerOf(before: string, after: string, options: CompareOptions): Promise<Comparer> {
  const sides = [await sideOf(before, options), await sideOf(after, options)] as const;
  // A text that only repeats `structuredContent` would show each change twice.
  const mirrors = await Promise.all(sides.map(({ tree }) => mirrorIn(tree, options.pause)));
  if (mirrors.every(Boolean))
    for (const { tree, ignored } of sides) ignored.add(tree.find(['content', 0, 'text'])!);
  const comparer = new Comparer(...sides, options);
  await comparer.setAside();
  return comparer;
}

/** A key in JSON text, or in the JSON that a string holds. */
const KEY = /(?<=")[^"\\]{1,256}(?=\\{0,15}"\s?:)/g;

export async function compareResults(
  before: string,
  after: string,
  options: CompareOptions,
): Promise<Comparison> {
  const first = await comparerOf(before, after, options);
  const { newKeys } = first;
  if (newKeys.size === 0) return first.compare();
  // The diff pairs members by their keys.
  const renamed = before.replace(KEY, (key) => newKeys.get(key) ?? key);
  const { changes, ignored, ignoredCount } = await (await comparerOf(renamed, after, options)).compare();
  const keys = Array.from(newKeys, ([old, now]): Ignored => ({
    as: 'id',
    path: 'a key',
    before: old,
    after: now,
  }));
  return {
    changes,
    ignored: [...keys, ...ignored].slice(0, MAX_LISTED),
    ignoredCount: ignoredCount + keys.length,
  };
}
