import { parseTemplate } from 'url-template';
import { numbersAsStrings, withMembers } from '../json/text';
import { parseBare } from '../json/values';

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
  /** What to name when asking the server to complete a value. */
  completionRef?: string;
}

export interface CatalogItem {
  name: string;
  description: string;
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

/** `values` is the JSON text of an object. */
export function paramsOf({ params, schema, values: place }: ItemCall, values: string): string {
  if (schema === undefined) return params;
  if (place === 'params') return values;
  if (!place) return withMembers(params, { arguments: values });
  const uri = parseTemplate(place.template).expand(
    parseBare(numbersAsStrings(values)) as Record<string, string>,
  );
  return withMembers(params, { uri: JSON.stringify(uri) });
}
