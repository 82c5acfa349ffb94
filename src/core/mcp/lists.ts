import type { Json } from '../json/json';
import { objectText } from '../json/text';
import type { CatalogItem } from '../model/catalog';

export interface List {
  /** Also the name of its capability, and of the member that holds its items. */
  kind: 'tools' | 'resources' | 'prompts';
  method: string;
  call(item: Json): CatalogItem['call'];
}

const naming = (item: Json, key: string): string =>
  objectText([[key, JSON.stringify(item.get(key).string ?? '')]]);

export const LISTS: List[] = [
  {
    kind: 'tools',
    method: 'tools/list',
    call: (tool) => ({
      method: 'tools/call',
      params: naming(tool, 'name'),
      schema: tool.get('inputSchema').value ?? {},
    }),
  },
  {
    kind: 'resources',
    method: 'resources/list',
    call: (resource) => ({ method: 'resources/read', params: naming(resource, 'uri') }),
  },
  {
    kind: 'prompts',
    method: 'prompts/list',
    call: (prompt) => ({
      method: 'prompts/get',
      params: naming(prompt, 'name'),
      schema: promptSchema(prompt),
    }),
  },
];

function promptSchema(prompt: Json): object {
  const fields = prompt.get('arguments').items;
  const nameOf = (field: Json): string => field.get('name').string ?? '';
  return {
    type: 'object',
    properties: Object.fromEntries(
      fields.map((field) => [
        nameOf(field),
        { type: 'string', description: field.get('description').string },
      ]),
    ),
    required: fields.filter((field) => field.get('required').value === true).map(nameOf),
  };
}

/** Every item is listed, however malformed: a broken one is what the user came to see. */
export function listedItems(list: List, result: Json): CatalogItem[] {
  return result.get(list.kind).items.map((item) => ({
    name: item.get('name').string ?? item.get('uri').string ?? '(no name)',
    description: item.get('description').string ?? item.get('title').string ?? item.get('uri').string ?? '',
    call: list.call(item),
    definition: item.value,
  }));
}
