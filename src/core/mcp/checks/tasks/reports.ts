import type { Json } from '../../../json/json';
import { TIMES } from '../../../model/checks/evidence';
import type { Message } from '../../../model/exchanges/exchange';
import { areOnOneStream } from '../facts';

export const TASK_NOTIFICATIONS = ['notifications/tasks/status', 'notifications/tasks'];
const NONE: Json[] = [];

export const isFinalStatus = (status: string | undefined): boolean =>
  status === 'completed' || status === 'failed' || status === 'cancelled';

/** The shape rules report any other status. */
export const isStatus = (status: string | undefined): status is string =>
  status === 'working' || status === 'input_required' || isFinalStatus(status);

/** Whether one report of a task was certainly made after another. A poll's answer may be as old as the poll. */
export function isNewerThan(earlier: Message, later: Message): boolean {
  if (!later.call) return !earlier.call && areOnOneStream(earlier, later);
  // A file without the times of events puts a notification as early as it could have been.
  if (!earlier.call && !TIMES.isMet(earlier.exchange)) return false;
  return later.call.exchange.firstRow > earlier.row;
}

/** The tasks whose status a message gives, in either design. A new task's handle is not one. */
export function taskReportsIn({ envelope, call }: Message): Json[] {
  if (envelope.type === 'notification') {
    const { method, params } = envelope;
    return TASK_NOTIFICATIONS.includes(method) ? [params] : NONE;
  }
  if (envelope.type !== 'result') return NONE;
  if (call?.method === 'tasks/list') return envelope.result.get('tasks').items;
  return call?.method === 'tasks/get' || call?.method === 'tasks/cancel' ? [envelope.result] : NONE;
}
