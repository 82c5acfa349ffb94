import type { Json } from '../../json/json';
import { taskIdIn } from '../content';
import { isSendVerb, verbOf, versionOf } from '../methods';

export function blankA2aResult(method: string, params: Json): string {
  const verb = verbOf(method);
  const sent = params.get('message');
  // Over HTTP+JSON and gRPC, 0.3 follows its proto, which shows in the request.
  const isOldProto = versionOf(method) === '0.3' && !sent.get('parts').exists && !params.get('id').exists;
  const isLegacy = versionOf(method) === '0.3' && !isOldProto;
  const contextId = sent.get('contextId').string ?? 'context-1';
  if (isSendVerb(verb)) {
    const ids = { messageId: `reply-to-${sent.get('messageId').string ?? 'message'}`, contextId };
    return JSON.stringify(
      isLegacy
        ? { kind: 'message', ...ids, role: 'agent', parts: [{ kind: 'text', text: '' }] }
        : { message: { ...ids, role: 'ROLE_AGENT', [isOldProto ? 'content' : 'parts']: [{ text: '' }] } },
    );
  }
  if (verb !== 'get' && verb !== 'cancel' && verb !== 'subscribe') return '{}';
  const state = verb !== 'cancel' ? 'completed' : isOldProto ? 'cancelled' : 'canceled';
  const ids = { id: taskIdIn(params), contextId };
  if (isLegacy) return JSON.stringify({ kind: 'task', ...ids, status: { state } });
  const task = { ...ids, status: { state: `TASK_STATE_${state.toUpperCase()}` } };
  return JSON.stringify(verb === 'subscribe' ? { task } : task);
}
