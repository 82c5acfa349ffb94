import type { Json } from '../json/json';

const EVENT_NAMES = ['statusUpdate', 'artifactUpdate', 'task', 'message'] as const;

export interface AgentEvent {
  name: (typeof EVENT_NAMES)[number];
  body: Json;
}

/** Sends and streams wrap their payload in a member that names it; GetTask and CancelTask give a bare task. */
export function readEvent(result: Json): AgentEvent | undefined {
  const name = EVENT_NAMES.find((candidate) => result.get(candidate).exists);
  if (name) return { name, body: result.get(name) };
  return result.get('id').exists && result.get('status').exists ? { name: 'task', body: result } : undefined;
}

export const taskIdOf = ({ name, body }: AgentEvent): string | undefined =>
  body.get(name === 'task' ? 'id' : 'taskId').string || undefined;

export const isStreaming = (method: string): boolean =>
  method === 'SendStreamingMessage' || method === 'SubscribeToTask';

/** Whether an operation that begins with this method lasts as long as its task. */
export const followsTask = (method: string): boolean => method === 'SendMessage' || isStreaming(method);
