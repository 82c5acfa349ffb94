import type { Json } from '../../../json/json';
import type { Report, Rule } from '../../../model/checks/rule';
import type { Call, Message } from '../../../model/exchanges/exchange';
import { metaKey, MODERN_REVISION, NOVEMBER_2025 } from '../../revisions';
import { legacyLink, tasksExtensionLink } from '../../spec-links';
import type { McpRuleSet } from '../rule-set';

const RELATED_TASK = metaKey('related-task');

const RELATED: Rule = {
  id: 'mcp-task-result-meta',
  number: 48,
  level: 'error',
  side: 'sender',
  scope: NOVEMBER_2025,
  summary: 'The result of tasks/result names its task in _meta.',
  fix: `Add "${RELATED_TASK}": {"taskId": …} to the result’s _meta.`,
  spec: legacyLink('basic/utilities/tasks#related-task-metadata'),
};

const PAYLOAD: Rule = {
  id: 'mcp-task-payload',
  number: 50,
  level: 'error',
  side: 'server',
  scope: 'The tasks extension',
  summary: 'A task has inputRequests if it needs input, result if it completed, and error if it failed.',
  fix: 'Put that member beside the status. The extension has no tasks/result to fetch it with.',
  spec: tasksExtensionLink('task-polling'),
};

const MEMBER_FOR = new Map<string | undefined, string>([
  ['input_required', 'inputRequests'],
  ['completed', 'result'],
  ['failed', 'error'],
]);

function checkPayload(task: Json, message: Message, report: Report): void {
  const status = task.get('status').string;
  const member = MEMBER_FOR.get(status);
  if (member && !task.get(member).exists)
    report(PAYLOAD, `The task’s status is ${status}, but it has no ${member}.`, message, {
      at: task.get(member),
    });
}

function checkRelation(result: Json, { params }: Call, message: Message, report: Report): void {
  const asked = params.get('taskId').string;
  const named = result.get('_meta').get(RELATED_TASK).get('taskId');
  if (asked === undefined || named.value === asked) return;
  report(RELATED, `The result of tasks/result names ${named.exists ? 'another' : 'no'} task.`, message, {
    at: named,
  });
}

export const TASK_PAYLOADS: McpRuleSet = {
  rules: [RELATED, PAYLOAD],
  create: ({ traffic, report }) => ({
    notifications: ['notifications/tasks'],
    message(message) {
      const { envelope, from, exchange, call } = message;
      if (envelope.type === 'notification' && envelope.method === 'notifications/tasks' && from === 'server')
        return checkPayload(envelope.params, message, report);
      if (envelope.type !== 'result' || !call?.method.startsWith('tasks/')) return;
      const revision = traffic.revisionOf(exchange, call);
      if (call.method === 'tasks/get' && revision === MODERN_REVISION)
        checkPayload(envelope.result, message, report);
      if (call.method === 'tasks/result' && revision === NOVEMBER_2025)
        checkRelation(envelope.result, call, message, report);
    },
  }),
};
