import type { CatalogItem } from '../../model/catalog';
import { BOOLEAN, INTEGER, methodItem, objectSchema, STRING } from '../../net/client/method-item';
import { encodingOf, type Dialect } from '../bindings/binding';
import { VERBS, type Verb } from '../methods';

const TASK = { 'id*': STRING };

/** The methods that the catalog offers beside the agent's skills. */
export function methodsOf(
  dialect: Dialect,
  webhook: { url: string | undefined; token: string },
  isV02: boolean,
): CatalogItem[] {
  const item = (verb: Verb, description: string, fields?: Record<string, object>): CatalogItem =>
    methodItem(VERBS[verb][dialect.version], description, fields);
  const target = {
    'url*': { ...STRING, default: webhook.url },
    token: { ...STRING, default: webhook.url && webhook.token },
    id: STRING,
  };
  const isCurrent = dialect.version === '1.0';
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
    item('get', 'A task’s current state', { ...TASK, historyLength: INTEGER }),
    ...(isCurrent ? [item('list', 'One page of the agent’s tasks', listing)] : []),
    ...(encodingOf(dialect) === '0.3 proto' && dialect.binding.routes
      ? [item('list', 'The agent’s tasks. Optional in 0.3, and missing from its JS SDK')]
      : []),
    item('subscribe', 'Follow a task by its id', TASK),
    item('cancel', 'Cancel a task by its id', TASK),
    ...(isV02 ? [] : [item('card', 'The card for a signed-in client')]),
    item('setPush', 'Send a task’s events to a webhook', {
      'taskId*': STRING,
      ...(isCurrent ? target : { 'pushNotificationConfig*': objectSchema(target) }),
    }),
    item('listPush', 'A task’s push configs', isCurrent ? { 'taskId*': STRING } : TASK),
    item('getPush', 'One push config', isCurrent ? config : { ...TASK, pushNotificationConfigId: STRING }),
    item('deletePush', 'Remove a push config', config),
  ];
}
