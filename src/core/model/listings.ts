import type { CatalogKind } from './catalog';

/** `about` is what a server says of itself, which for an agent is its card. */
export type Section = CatalogKind | 'about';

/** A message that told part of a catalog. */
export interface CatalogPage {
  section: Section;
  row: number;
  /** The member of its result that holds the items, if it has any. */
  member?: string;
  isContinuation?: boolean;
  /** The sections that the server says it does not have. */
  lacking?: Section[];
}

/** A catalog as it once stood. It keeps rows, from which its exact text is read again. */
export interface Listing {
  row: number;
  sections: Partial<Record<Section, CatalogPage[]>>;
}

/** Every state of a connection's catalog. A section that comes again starts the next. */
export class Listings {
  readonly all: Listing[] = [];
  readonly #fresh = new Set<Section>();

  add(page: CatalogPage): void {
    const { section, row, isContinuation, lacking = [] } = page;
    if (this.all.length === 0 || (this.#fresh.has(section) && !isContinuation)) {
      // A list that changes leaves the others as they were. A server that greets again may have changed them all.
      const sections = section === 'about' ? {} : { ...this.all.at(-1)?.sections };
      this.all.push({ row, sections });
      this.#fresh.clear();
      for (const known of Object.keys(sections)) this.#fresh.add(known as Section);
    }
    const { sections } = this.all.at(-1)!;
    this.#fresh.add(section);
    sections[section] = [...(isContinuation ? (sections[section] ?? []) : []), page];
    for (const absent of lacking) delete sections[absent];
  }
}
