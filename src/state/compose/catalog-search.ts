import { asArray, asObject, asString, isObject } from '../../core/json/values';
import type { CatalogItem } from '../../core/model/catalog';

/** One of an item's texts that a search reads. */
export interface Passage {
  /** What the text is, such as `argument`, or the argument that it describes. */
  label: string;
  text: string;
  /** Lower is better. */
  rank: number;
}

export interface Match {
  item: CatalogItem;
  /** Why it matched, if not by its name alone. */
  reason?: Passage | undefined;
}

const RANKS = { title: 4, argument: 5, description: 6, argumentDescription: 7 };
const MAX_WORDS = 12;

const NAMED_SCHEMAS = ['$defs', 'definitions'];
/** The keywords whose schemas describe the same argument, or its items. */
const INNER_SCHEMAS = [
  'items',
  'prefixItems',
  'additionalProperties',
  'allOf',
  'anyOf',
  'oneOf',
  'then',
  'else',
];

/** Every argument's path and description. References are not followed: what they point to is read where it is defined. */
function addArguments(passages: Passage[], schema: unknown, path: string): void {
  if (!isObject(schema)) return;
  for (const keyword in schema) {
    const value = schema[keyword];
    if (keyword === 'title' || keyword === 'description') {
      if (path && typeof value === 'string')
        passages.push({ label: path, text: value, rank: RANKS.argumentDescription });
    } else if (INNER_SCHEMAS.includes(keyword)) {
      for (const inner of Array.isArray(value) ? value : [value]) addArguments(passages, inner, path);
    } else if (NAMED_SCHEMAS.includes(keyword)) {
      for (const [name, inner] of Object.entries(asObject(value))) addArguments(passages, inner, name);
    } else if (keyword === 'properties') {
      for (const [key, inner] of Object.entries(asObject(value))) {
        const name = path ? `${path}.${key}` : key;
        passages.push({ label: 'argument', text: name, rank: RANKS.argument });
        addArguments(passages, inner, name);
      }
    }
  }
}

const passagesByItem = new WeakMap<CatalogItem, Passage[]>();

/** Best first. */
function passagesOf(item: CatalogItem): Passage[] {
  let passages = passagesByItem.get(item);
  if (passages) return passages;
  const tags = asArray(asObject(item.definition).tags).flatMap((tag) => asString(tag) ?? []);
  passages = [
    { label: 'title', text: item.title ?? '', rank: RANKS.title },
    { label: 'URI', text: item.uri ?? '', rank: RANKS.title },
    { label: '', text: item.description, rank: RANKS.description },
    ...tags.map((text) => ({ label: 'tag', text, rank: RANKS.description })),
  ];
  addArguments(passages, item.call?.schema, '');
  passages.sort((a, b) => a.rank - b.rank);
  passagesByItem.set(item, passages);
  return passages;
}

const sourcesOf = (query: string): string[] =>
  query
    .trim()
    .split(/\s+/, MAX_WORDS)
    .map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'));

/** Finds any of the query's words. It captures the word, so that `split` keeps it. */
export const anyWordOf = (query: string): RegExp => new RegExp(`(${sourcesOf(query).join('|')})`, 'i');

/** The catalog, the composer and the palette all ask for the same search. */
const lastSearches = new WeakMap<CatalogItem[], { query: string; matches: Match[] }>();

/** The items that have every word somewhere. Matches by name come first, and equals keep the server's order. */
export function searchCatalog(items: CatalogItem[], query: string): Match[] {
  let last = lastSearches.get(items);
  if (last?.query !== query) lastSearches.set(items, (last = { query, matches: search(items, query) }));
  return last.matches;
}

function search(items: CatalogItem[], query: string): Match[] {
  if (query.trim() === '') return items.map((item) => ({ item }));
  const sources = sourcesOf(query);
  const words = sources.map((source) => new RegExp(source, 'i'));
  // So that “list orders” finds list_orders and listOrders.
  const phrase = sources.join('[\\s_./-]?');
  const nameTests = [`^${phrase}$`, `^${phrase}`, phrase, ''].map((source) => new RegExp(source, 'i'));

  const tiers: Match[][] = [];
  for (const item of items) {
    const missing = words.filter((word) => !word.test(item.name));
    const reason = missing.length > 0 ? reasonFor(item, missing) : undefined;
    if (missing.length > 0 && !reason) continue;
    const rank = reason?.rank ?? nameTests.findIndex((test) => test.test(item.name));
    (tiers[rank] ??= []).push({ item, reason });
  }
  return tiers.flat();
}

/** The best passage with all the words. If they are scattered, the item is only as good as its worst word. */
function reasonFor(item: CatalogItem, words: RegExp[]): Passage | undefined {
  const passages = passagesOf(item);
  let worst = 0;
  for (const word of words) {
    const place = passages.findIndex(({ text }) => word.test(text));
    if (place < 0) return undefined;
    worst = Math.max(worst, place);
  }
  const hasAll = ({ text }: Passage): boolean => words.every((word) => word.test(text));
  return passages.slice(worst).find(hasAll) ?? passages[worst];
}
