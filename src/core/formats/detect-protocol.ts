/** Tells MCP from A2A, and both from other JSON-RPC, in files that do not say which they hold. */
import type { ProtocolId } from '../capture/records';
import { type Envelope, readEnvelope } from '../framing/json-rpc';
import type { Json } from '../json/json';

const A2A_METHOD =
  /^(Send(Streaming)?Message|(Get|Cancel|SubscribeTo)Task|ListTasks|\w+TaskPushNotificationConfigs?|GetExtendedAgentCard|message\/(send|stream)|tasks\/(resubscribe|pushNotificationConfig\/\w+)|agent\/getAuthenticatedExtendedCard)$/;
const MCP_METHOD =
  /^(server\/discover$|(tools|resources|prompts|notifications|completion|logging|sampling|elicitation|roots|subscriptions|tasks)\/)/;
const MCP_RESULT_KEYS =
  'content contents messages tools resources resourceTemplates prompts serverInfo resultType';

/** Returns the JSON-RPC message that a value is, or those of a batch. */
export const envelopesIn = (json: Json | undefined): Envelope[] =>
  json ? [json, ...json.items].flatMap((item) => readEnvelope(item) ?? []) : [];

export function protocolOfMessage(envelope: Envelope): ProtocolId | undefined {
  if (envelope.type === 'error') return undefined;
  if (envelope.type === 'result') {
    const { result } = envelope;
    if (isAgentEvent(result) || isAgentCard(result)) return 'a2a';
    return MCP_RESULT_KEYS.split(' ').some((key) => result.get(key).exists) ? 'mcp' : undefined;
  }
  const { method, params } = envelope;
  if (A2A_METHOD.test(method) || (method.startsWith('tasks/') && params.get('id').exists)) return 'a2a';
  // The Language Server Protocol has an `initialize` too.
  const isHandshake = method === 'initialize' && params.get('protocolVersion').string !== undefined;
  return isHandshake || MCP_METHOD.test(method) ? 'mcp' : undefined;
}

/** Whether a value is a task, a message or an update, in any of A2A's versions and bindings. */
export function isAgentEvent(json: Json): boolean {
  const wrappers = ['task', 'message', 'statusUpdate', 'artifactUpdate', 'status_update', 'artifact_update'];
  return [json, ...wrappers.map((name) => json.get(name))].some(
    (body) =>
      body.get('status').get('state').exists ||
      body.get('artifact').get('parts').exists ||
      (body.get('messageId').exists && body.get('role').exists),
  );
}

export const isAgentCard = (json: Json): boolean =>
  json.get('supportedInterfaces').exists || (json.get('skills').exists && json.get('capabilities').exists);
