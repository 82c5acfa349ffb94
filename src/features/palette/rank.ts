interface Findable {
  title: string;
  /** A command's title in its definition, which finds it even while a view gives it another. */
  usualTitle?: string;
  group: string;
  /** Other words that find it, in lower case. */
  words?: string | undefined;
}

const FILLERS = new Set(['a', 'all', 'an', 'as', 'my', 'the', 'this', 'to']);

const NO_MATCH = 5;

/** Lower is better. */
function scoreOf(title: string, { group, words: others }: Findable, query: string, words: string[]): number {
  // The quoted task name is ignored, or searching for a tool would find “Approve” for its last call.
  const name = title.replace(/ “.*”|…$/g, '').toLowerCase();
  if (name === query) return 0;
  if (name.startsWith(query)) return 1;
  const spaced = ` ${name.replace(/[_/.-]/g, ' ')}`;
  if (words.every((word) => spaced.includes(` ${word}`))) return 2;
  if (words.every((word) => name.includes(word))) return 3;
  const known = ` ${group.toLowerCase()} ${others ?? ''}`;
  const meant = words.filter((word) => !FILLERS.has(word));
  const isKnown = (word: string): boolean => known.includes(` ${word}`);
  return meant.length > 0 && meant.every((word) => name.includes(word) || isKnown(word)) ? 4 : NO_MATCH;
}

/** The entries that contain every word, best first. There is no fuzzy matching, since Enter may send a request. */
export function ranked<T extends Findable>(entries: T[], typed: string): T[] {
  const query = typed.trim().toLowerCase();
  if (query === '') return entries;
  const words = query.split(/\s+/);
  const tiers: T[][] = [[], [], [], [], []];
  for (const entry of entries) {
    const titles = entry.usualTitle ? [entry.title, entry.usualTitle] : [entry.title];
    tiers[Math.min(...titles.map((title) => scoreOf(title, entry, query, words)))]?.push(entry);
  }
  return tiers.flat();
}
