import { schemaFrom } from '../json-schema/digits';
import type { Json } from '../json/json';
import { withMembers } from '../json/text';
import type { CatalogItem, CatalogKind, ItemCall } from '../model/catalog';

/** What the server said of itself, which decides how its items can be used. */
export interface ServerFeatures {
  isModern: boolean;
  capabilities: Json | undefined;
}

/** One of the catalog's lists, and how its items are called. */
export interface List {
  kind: CatalogKind;
  method: string;
  capability: string;
  /** The member of the result that holds the items. */
  member: string;
  uses(item: Json, features: ServerFeatures): Pick<CatalogItem, 'call' | 'alternatives'>;
}

const naming = (item: Json, key: string): string => JSON.stringify({ [key]: item.get(key).string ?? '' });

const completionRef = ({ capabilities }: ServerFeatures, ref: object): string | undefined =>
  capabilities?.get('completions').exists ? JSON.stringify(ref) : undefined;

const stringsSchema = (fields: { name: string; description?: string; isRequired: boolean }[]): object => ({
  type: 'object',
  properties: Object.fromEntries(
    fields.map(({ name, description }) => [name, { type: 'string', description }]),
  ),
  required: fields.filter(({ isRequired }) => isRequired).map(({ name }) => name),
});

/** Without this a client must not ask for a task, whatever a tool says of itself. */
export const runsToolsAsTasks = (capabilities: Json | undefined): boolean =>
  capabilities?.get('tasks').get('requests').get('tools').get('call').exists === true;

const toolUses: List['uses'] = (tool, { isModern, capabilities }) => {
  const call = {
    method: 'tools/call',
    params: naming(tool, 'name'),
    schema: schemaFrom(tool.get('inputSchema')) ?? {},
  };
  const mayBeTask =
    !isModern &&
    runsToolsAsTasks(capabilities) &&
    tool.get('execution').get('taskSupport').string === 'optional';
  const asTask = {
    label: 'Run as a task',
    call: { ...call, params: withMembers(call.params, { task: '{}' }) },
  };
  return { call, alternatives: mayBeTask ? [asTask] : [] };
};

const resourceUses: List['uses'] = (resource, { isModern, capabilities }) => {
  const params = naming(resource, 'uri');
  const call = { method: 'resources/read', params };
  if (capabilities?.get('resources').get('subscribe').value !== true) return { call };
  const listen = JSON.stringify({ notifications: { resourceSubscriptions: [resource.get('uri').string] } });
  const alternatives = isModern
    ? [{ label: 'Subscribe', call: { method: 'subscriptions/listen', params: listen } }]
    : ['Subscribe', 'Unsubscribe'].map((label) => ({
        label,
        call: { method: `resources/${label.toLowerCase()}`, params },
      }));
  return { call, alternatives };
};

const templateUses: List['uses'] = (item, features) => {
  const template = item.get('uriTemplate').string ?? '';
  const fields = [...template.matchAll(/\{([+#./;?&]?)([^{}]*)\}/g)].flatMap(([, operator, names]) =>
    names!
      .split(',')
      .map((name) => ({ name: name.replace(/\*$|:\d+$/, ''), isRequired: !/[?&]/.test(operator!) })),
  );
  const call: ItemCall = {
    method: 'resources/read',
    params: '{}',
    schema: stringsSchema(fields),
    values: { template },
  };
  return {
    call: { ...call, completionRef: completionRef(features, { type: 'ref/resource', uri: template }) },
  };
};

const promptUses: List['uses'] = (prompt, features) => {
  const fields = prompt.get('arguments').items.map((field) => ({
    name: field.get('name').string ?? '',
    description: field.get('description').string,
    isRequired: field.get('required').value === true,
  }));
  const call = { method: 'prompts/get', params: naming(prompt, 'name'), schema: stringsSchema(fields) };
  return {
    call: {
      ...call,
      completionRef: completionRef(features, { type: 'ref/prompt', name: prompt.get('name').string }),
    },
  };
};

export const LISTS: List[] = [
  { kind: 'tools', method: 'tools/list', capability: 'tools', member: 'tools', uses: toolUses },
  {
    kind: 'resources',
    method: 'resources/list',
    capability: 'resources',
    member: 'resources',
    uses: resourceUses,
  },
  {
    kind: 'templates',
    method: 'resources/templates/list',
    capability: 'resources',
    member: 'resourceTemplates',
    uses: templateUses,
  },
  { kind: 'prompts', method: 'prompts/list', capability: 'prompts', member: 'prompts', uses: promptUses },
];

export const listOf = (method: string | undefined): List | undefined =>
  LISTS.find((list) => list.method === method);

/** Every item is listed, however malformed: a broken one is what the user came to see. */
export function listedItems(list: List, result: Json, features: ServerFeatures): CatalogItem[] {
  return result.get(list.member).items.map((item) => {
    const uri = item.get('uri').string ?? item.get('uriTemplate').string;
    return {
      name: item.get('name').string ?? uri ?? '(no name)',
      description: item.get('description').string ?? item.get('title').string ?? uri ?? '',
      ...list.uses(item, features),
      definition: item.plain,
    };
  });
}
