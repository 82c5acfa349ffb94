import type { Json } from '../json/json';
import { withMembers } from '../json/text';
import { expandTemplate } from './uri-template';

export const CATALOG_KINDS = ['tools', 'resources', 'templates', 'prompts', 'skills'] as const;

export type CatalogKind = (typeof CATALOG_KINDS)[number];

/** The request that uses an item. `params` is JSON text. */
export interface ItemCall {
  method: string;
  params: string;
  /** Describes the values that the user gives. */
  schema?: unknown;
  /** Where those go: into `arguments` by default, among the params themselves, or into a URI template. */
  values?: 'params' | { template: string };
  /** The `ref` of a completion/complete request for one of its values. */
  completionRef?: string;
}

export interface CatalogItem {
  name: string;
  description: string;
  /** A name for people to read. */
  title?: string | undefined;
  /** A resource's URI, or a template's. */
  uri?: string | undefined;
  /** What the server's hints say that a tool does. Absent if they say neither. */
  effect?: 'read-only' | 'destructive' | undefined;
  outputSchema?: unknown;
  call?: ItemCall;
  /** Other ways to use it, with the same values. */
  alternatives?: { label: string; call: ItemCall }[];
  /** Messages that an agent suggests. */
  examples?: string[];
  /** The item as the server listed it. */
  definition?: unknown;
}

export interface Catalog extends Record<CatalogKind, CatalogItem[]> {
  /** What the server says of itself, and the row in which it said so. */
  about?: { description: string; facts: string[]; row: number };
}

export const emptyCatalog = (): Catalog => ({
  tools: [],
  resources: [],
  templates: [],
  prompts: [],
  skills: [],
});

const SLICE_ITEMS = 500;

const withItems = (catalog: Catalog, itemsOf: (kind: CatalogKind) => CatalogItem[]): Catalog => ({
  ...catalog,
  ...Object.fromEntries(CATALOG_KINDS.map((kind) => [kind, itemsOf(kind)])),
});

/** There is at least one. */
export function slicesOf(catalog: Catalog): Catalog[] {
  const longest = Math.max(1, ...CATALOG_KINDS.map((kind) => catalog[kind].length));
  return Array.from({ length: Math.ceil(longest / SLICE_ITEMS) }, (_, index) =>
    withItems(catalog, (kind) => catalog[kind].slice(index * SLICE_ITEMS, (index + 1) * SLICE_ITEMS)),
  );
}

export const catalogFrom = (slices: Catalog[]): Catalog =>
  withItems(slices[0]!, (kind) => slices.flatMap((slice) => slice[kind]));

/** `values` is the JSON text of an object. */
export function paramsOf({ params, schema, values: place }: ItemCall, values: string): string {
  if (schema === undefined) return params;
  if (place === 'params') return values;
  if (!place) return withMembers(params, { arguments: values });
  return withMembers(params, { uri: JSON.stringify(expandTemplate(place.template, values)) });
}

/** `about` is what a server says of itself, which for an agent is its card. */
export type Section = CatalogKind | 'about';

/** A message that gave part of a catalog, such as one page of tools/list. */
export interface CatalogPage {
  section: Section;
  row: number;
  /** The member of its result that holds the items, if it has any. */
  member?: string;
  isContinuation?: boolean;
  /** The sections that the server says it does not have. */
  lacking?: Section[];
}

export function isLastPage(result: Json, member: string): boolean {
  const next = result.get('nextCursor');
  return Array.isArray(result.get(member).value) && (!next.exists || next.value === false);
}

/** A snapshot of a catalog. It keeps only row numbers, from which the exact text can be read again. */
export interface Listing {
  row: number;
  sections: Partial<Record<Section, CatalogPage[]>>;
}

/** Every snapshot of a connection's catalog. A section that is listed again starts a new one. */
export class Listings {
  readonly all: Listing[] = [];
  readonly #listed = new Set<Section>();

  /** The messages that gave these sections, as they are now. */
  pagesOf(...sections: Section[]): CatalogPage[] {
    return sections.flatMap((section) => this.all.at(-1)?.sections[section] ?? []);
  }

  /** The latest of each list before a row, since a restart may have cut the last listing short. */
  latest(before = Infinity): Listing | undefined {
    const earlier = this.all.filter(({ row }) => row < before);
    const sections: Listing['sections'] = {};
    for (const listing of earlier) {
      for (const absent of listing.sections.about?.[0]?.lacking ?? []) delete sections[absent];
      Object.assign(sections, listing.sections);
    }
    return earlier.length > 0 ? { row: earlier.at(-1)!.row, sections } : undefined;
  }

  add(page: CatalogPage): void {
    const { section, row, isContinuation, lacking = [] } = page;
    if (this.all.length === 0 || (this.#listed.has(section) && !isContinuation)) {
      // A list that changes leaves the others as they were. After a new handshake, any of them may have changed.
      const sections = section === 'about' ? {} : { ...this.all.at(-1)?.sections };
      this.all.push({ row, sections });
      this.#listed.clear();
      for (const known of Object.keys(sections)) this.#listed.add(known as Section);
    }
    const { sections } = this.all.at(-1)!;
    this.#listed.add(section);
    sections[section] = [...(isContinuation ? (sections[section] ?? []) : []), page];
    for (const absent of lacking) delete sections[absent];
  }
}
