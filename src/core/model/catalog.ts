export const CATALOG_KINDS = ['tools', 'resources', 'prompts', 'skills'] as const;

export type CatalogKind = (typeof CATALOG_KINDS)[number];

export interface CatalogItem {
  name: string;
  description: string;
  /** The request that uses it. With a schema, the user's values go into `params` as `arguments`. */
  call?: { method: string; params: string; schema?: unknown };
  /** Messages that an agent suggests. */
  examples?: string[];
  /** The item as the server listed it. */
  definition: unknown;
}

export interface Catalog extends Record<CatalogKind, CatalogItem[]> {
  /** What the server says of itself, and the row in which it said so. */
  about?: { description: string; facts: string[]; row: number };
}

export const emptyCatalog = (): Catalog => ({ tools: [], resources: [], prompts: [], skills: [] });
