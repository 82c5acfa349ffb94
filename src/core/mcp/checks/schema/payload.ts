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
