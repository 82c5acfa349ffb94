import type { CatalogItem } from '../../model/catalog';
import { BOOLEAN, methodItem, objectSchema, STRING } from '../../net/client/method-item';
import { LOG_LEVELS } from '../revisions';

const TASK = { 'taskId*': STRING };

const COMPLETE = methodItem('completion/complete', 'Suggestions for an argument', {
  'ref*': {
    oneOf: [
      { title: 'Prompt', ...objectSchema({ 'type*': { const: 'ref/prompt' }, 'name*': STRING }) },
      { title: 'Template', ...objectSchema({ 'type*': { const: 'ref/resource' }, 'uri*': STRING }) },
    ],
  },
  'argument*': objectSchema({ 'name*': STRING, 'value*': STRING }),
});

const EVERY_REVISION = [
  methodItem('resources/read', 'Any resource, by its URI', { 'uri*': STRING }),
  COMPLETE,
  methodItem('tools/list', 'One page of the tools', { cursor: STRING }),
];

const MODERN = [
  methodItem('server/discover', 'Versions and capabilities'),
  methodItem('subscriptions/listen', 'Stream change notifications until you cancel', {
    'notifications*': objectSchema({
      toolsListChanged: BOOLEAN,
      resourcesListChanged: BOOLEAN,
      promptsListChanged: BOOLEAN,
      resourceSubscriptions: { type: 'array', items: STRING },
      taskIds: { type: 'array', items: STRING },
    }),
  }),
  methodItem('tasks/get', 'A task’s status and result', TASK),
  methodItem('tasks/cancel', 'Ask a task to stop', TASK),
];

const LEGACY = [
  methodItem('ping', 'Is the server there?'),
  methodItem('logging/setLevel', 'Set the minimum log level', {
    'level*': { type: 'string', enum: LOG_LEVELS },
  }),
  methodItem('resources/subscribe', 'Subscribe to a resource’s updates', { 'uri*': STRING }),
  methodItem('resources/unsubscribe', 'Unsubscribe from a resource’s updates', { 'uri*': STRING }),
];

const CORE_TASKS = [
  methodItem('tasks/list', 'The tasks of this session', { cursor: STRING }),
  methodItem('tasks/get', 'A task’s status', TASK),
  methodItem('tasks/result', 'Waits for a task’s result', TASK),
  methodItem('tasks/cancel', 'Cancel a task', TASK),
];

export const methodsOf = (isModern: boolean, hasTasks: boolean): CatalogItem[] =>
  isModern ? [...MODERN, ...EVERY_REVISION] : [...LEGACY, ...EVERY_REVISION, ...(hasTasks ? CORE_TASKS : [])];
