import type { DescMessage, Registry } from '@bufbuild/protobuf';
import { A2A_0_3, A2A_1_0 } from './a2a-schemas';
import { compile } from './schema';

/** One method of a gRPC service. */
export interface Rpc {
  /** Such as `/lf.a2a.v1.A2AService/GetTask`. */
  path: string;
  /** What A2A calls it in JSON-RPC, and so what Wirelens calls it. */
  method: string;
  version: '1.0' | '0.3';
  request: DescMessage;
  response: DescMessage;
  isStreaming: boolean;
}

/** A method's name, its response, and its request and its name in JSON-RPC where those do not follow from the name. */
type Row = [name: string, response: string, more?: { request?: string; method?: string }];

const PUSH = 'TaskPushNotificationConfig';

function rpcsOf(version: Rpc['version'], owner: string, registry: Registry, rows: Row[]): Rpc[] {
  const type = (name: string): DescMessage =>
    registry.getMessage(`${name === 'Empty' ? 'google.protobuf' : owner}.${name}`)!;
  return rows.map(([name, response, { request = `${name}Request`, method = name } = {}]) => ({
    path: `/${owner}.A2AService/${name}`,
    method,
    version,
    request: type(request),
    response: type(response),
    isStreaming: response === 'StreamResponse',
  }));
}

export const RPCS: Rpc[] = [
  ...rpcsOf('1.0', 'lf.a2a.v1', compile('lf.a2a.v1', A2A_1_0), [
    ['SendMessage', 'SendMessageResponse'],
    ['SendStreamingMessage', 'StreamResponse', { request: 'SendMessageRequest' }],
    ['GetTask', 'Task'],
    ['ListTasks', 'ListTasksResponse'],
    ['CancelTask', 'Task'],
    ['SubscribeToTask', 'StreamResponse'],
    [`Create${PUSH}`, PUSH, { request: PUSH }],
    [`Get${PUSH}`, PUSH],
    [`List${PUSH}s`, `List${PUSH}sResponse`],
    [`Delete${PUSH}`, 'Empty'],
    ['GetExtendedAgentCard', 'AgentCard'],
  ]),
  ...rpcsOf('0.3', 'a2a.v1', compile('a2a.v1', A2A_0_3), [
    ['SendMessage', 'SendMessageResponse', { method: 'message/send' }],
    ['SendStreamingMessage', 'StreamResponse', { request: 'SendMessageRequest', method: 'message/stream' }],
    ['GetTask', 'Task', { method: 'tasks/get' }],
    ['CancelTask', 'Task', { method: 'tasks/cancel' }],
    ['TaskSubscription', 'StreamResponse', { method: 'tasks/resubscribe' }],
    [`Create${PUSH}`, PUSH, { method: 'tasks/pushNotificationConfig/set' }],
    [`Get${PUSH}`, PUSH, { method: 'tasks/pushNotificationConfig/get' }],
    [`List${PUSH}`, `List${PUSH}Response`, { method: 'tasks/pushNotificationConfig/list' }],
    [`Delete${PUSH}`, 'Empty', { method: 'tasks/pushNotificationConfig/delete' }],
    ['GetAgentCard', 'AgentCard', { method: 'agent/getAuthenticatedExtendedCard' }],
  ]),
];

const BY_PATH = new Map(RPCS.map((rpc) => [rpc.path, rpc]));

/** The method at a URL or a path. A gateway may serve it under a prefix. */
export const rpcAt = (address: string): Rpc | undefined =>
  BY_PATH.get(address) ??
  BY_PATH.get(/\/[^/]*\/[^/]*$/.exec(address.split('?', 1)[0]!.slice(-200))?.[0] ?? '');

export const rpcNamed = (method: string): Rpc | undefined => RPCS.find((rpc) => rpc.method === method);

/** The type of the messages that one side sends to an address, if that is one of A2A's methods. */
export const messageTypeAt = (address: string, from: 'client' | 'server'): DescMessage | undefined =>
  rpcAt(address)?.[from === 'client' ? 'request' : 'response'];
