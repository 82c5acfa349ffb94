import type { Json } from '../../../json/json';
import type { Call, Message } from '../../../model/exchanges/exchange';

interface PayloadBase {
  message: Message;
  revision: string;
  method: string;
  json: Json;
}

/** A task's outcome is the `result` of the call that started the task, wherever it comes. */
export interface Answer extends PayloadBase {
  kind: 'result' | 'task-handle' | 'input-required' | 'error';
  call: Call;
}

/** The params of a request or notification, or the answer to a request, whose method and revision are certain. */
export type Payload = Answer | (PayloadBase & { kind: 'params' });

export const isToolList = ({ kind, method }: Payload): boolean =>
  kind === 'result' && method === 'tools/list';

/** A request for a form or for sampling. */
export interface Question {
  method: string | undefined;
  params: Json;
}

const NO_QUESTIONS: Question[] = [];

/** What a server asks of the client in a payload: as a request of its own, in an input round, or for a task. */
export function questionsIn({ kind, method, json, message }: Payload): Question[] {
  if (message.from !== 'server') return NO_QUESTIONS;
  if (kind === 'params' && message.call) return [{ method, params: json }];
  if (kind !== 'input-required' && method !== 'tasks/get' && method !== 'notifications/tasks')
    return NO_QUESTIONS;
  const requests = json.get('inputRequests');
  return requests.keys
    .map((key) => requests.get(key))
    .map((request) => ({ method: request.get('method').string, params: request.get('params') }));
}
