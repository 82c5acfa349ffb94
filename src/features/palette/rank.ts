interface Findable {
  title: string;
  group: string;
}

/** Lower is better. */
function scoreOf({ title, group }: Findable, query: string, words: string[]): number | undefined {
  // The quoted task name is ignored, or searching for a tool would find “Approve” for its last call.
  const name = title.replace(/ “.*”/, '').toLowerCase();
  if (name === query) return 0;
  if (name.startsWith(query)) return 1;
  const spaced = ` ${name.replace(/[_/.-]/g, ' ')}`;
  if (words.every((word) => spaced.includes(` ${word}`))) return 2;
  if (words.every((word) => name.includes(word))) return 3;
  return words.every((word) => name.includes(word) || group.toLowerCase().startsWith(word)) ? 4 : undefined;
}

/** The entries that contain every word, best first. There is no fuzzy matching, since Enter may send a request. */
export function ranked<T extends Findable>(entries: T[], typed: string): T[] {
  const query = typed.trim().toLowerCase();
  const words = query.split(/\s+/);
  const tiers: T[][] = [[], [], [], [], []];
  for (const entry of entries) tiers[scoreOf(entry, query, words) ?? -1]?.push(entry);
  return tiers.flat();
}
