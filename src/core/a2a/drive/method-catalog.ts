import type { CatalogItem } from '../../model/catalog';
import { BOOLEAN, INTEGER, methodItem, objectSchema, STRING } from '../../net/client/method-item';
import { VERBS, type Dialect, type Verb } from '../methods';

const TASK = { 'id*': STRING };

export function methodsOf(
  { version, transport }: Dialect,
  webhook: { url: string | undefined; token: string },
): CatalogItem[] {
  const item = (verb: Verb, description: string, fields?: Record<string, object>): CatalogItem =>
    methodItem(VERBS[verb][version], description, fields);
  const target = {
    'url*': { ...STRING, default: webhook.url },
    token: { ...STRING, default: webhook.url && webhook.token },
    id: STRING,
  };
  const isCurrent = version === '1.0';
  const config: Record<string, object> = isCurrent
    ? { 'taskId*': STRING, 'id*': STRING }
    : { ...TASK, 'pushNotificationConfigId*': STRING };
  const listing = {
    contextId: STRING,
    status: STRING,
    pageSize: INTEGER,
    pageToken: STRING,
    historyLength: INTEGER,
    includeArtifacts: BOOLEAN,
  };
  return [
    item('get', 'A task as it stands', { ...TASK, historyLength: INTEGER }),
    ...(isCurrent ? [item('list', 'One page of the agent’s tasks', listing)] : []),
    ...(!isCurrent && transport === 'http+json'
      ? [item('list', 'The agent’s tasks. Optional in 0.3, and missing from its JS SDK')]
      : []),
    item('subscribe', 'Follow a task by its id', TASK),
    item('cancel', 'Cancel a task by its id', TASK),
    item('card', 'The card for a signed-in client'),
    item('setPush', 'Have a task’s events posted', {
      'taskId*': STRING,
      ...(isCurrent ? target : { 'pushNotificationConfig*': objectSchema(target) }),
    }),
    item('listPush', 'A task’s push configs', isCurrent ? { 'taskId*': STRING } : TASK),
    item('getPush', 'One push config', config),
    item('deletePush', 'Remove a push config', config),
  ];
}
