import type { CatalogItem } from '../../model/catalog';

export const STRING = { type: 'string' };
export const INTEGER = { type: 'integer', minimum: 0 };
export const BOOLEAN = { type: 'boolean' };

/** A protocol's method as a catalog item, with a form for its params. A `*` after a name makes it required. */
export function methodItem(
  method: string,
  description: string,
  fields: Record<string, object> = {},
): CatalogItem {
  return {
    name: method,
    description,
    call: { method, params: '{}', schema: objectSchema(fields), values: 'params' },
  };
}

export function objectSchema(fields: Record<string, object>): object {
  const plain = (name: string): string => name.replace('*', '');
  return {
    type: 'object',
    properties: Object.fromEntries(Object.entries(fields).map(([name, schema]) => [plain(name), schema])),
    required: Object.keys(fields)
      .filter((name) => name.endsWith('*'))
      .map(plain),
  };
}
