import { MARCH_2025, NOVEMBER_2025 } from '../../../revisions';
import type { Era } from './era';
import { payloads, type Method, type Methods } from './method';
import { logLevel } from './peers';
import { anything, id, number, string, type Members } from './pieces';
import { subscriptionFilter } from './requests';

export function notifications(era: Era): Methods {
  const { notification } = payloads(era);
  const from = (sender: Method['sender'], name: string, required?: Members, optional?: Members): Method => ({
    name,
    sender,
    params: notification(required, optional),
  });
  const requestId = { requestId: id };

  return {
    'notifications/cancelled':
      era.revision === NOVEMBER_2025
        ? from('either', 'Cancelled', {}, { ...requestId, reason: string })
        : from('either', 'Cancelled', requestId, { reason: string }),
    'notifications/progress': from(
      era.isModern ? 'server' : 'either',
      'Progress',
      { progressToken: id, progress: number },
      { total: number, ...era.since(MARCH_2025, { message: string }) },
    ),
    'notifications/message': from(
      'server',
      'LoggingMessage',
      { level: logLevel, data: anything },
      { logger: string },
    ),
    'notifications/resources/updated': from('server', 'ResourceUpdated', { uri: string }),
    'notifications/resources/list_changed': from('server', 'ResourceListChanged'),
    'notifications/prompts/list_changed': from('server', 'PromptListChanged'),
    'notifications/tools/list_changed': from('server', 'ToolListChanged'),
    ...era.legacy({
      'notifications/initialized': from('client', 'Initialized'),
      'notifications/roots/list_changed': from('client', 'RootsListChanged'),
    }),
    ...era.only(NOVEMBER_2025, {
      'notifications/elicitation/complete': from('server', 'ElicitationComplete', { elicitationId: string }),
    }),
    ...era.modern({
      'notifications/subscriptions/acknowledged': from('server', 'SubscriptionsAcknowledged', {
        notifications: subscriptionFilter,
      }),
    }),
  };
}
