import type { Transport } from '../capture/records';

export const A2A_VERSIONS = ['1.0', '0.3'] as const;
export type Version = (typeof A2A_VERSIONS)[number];

export interface Dialect {
  version: Version;
  transport: Extract<Transport, 'json-rpc' | 'http+json' | 'websocket'>;
}

interface Naming extends Record<Version, string> {
  /** The route in HTTP+JSON. In 0.3 it lies under /v1. */
  route: string;
}

const PUSH = '/tasks/{task}/pushNotificationConfigs';

/** Every operation, by each of its names. */
export const VERBS = {
  send: { '1.0': 'SendMessage', '0.3': 'message/send', route: 'POST /message:send' },
  stream: { '1.0': 'SendStreamingMessage', '0.3': 'message/stream', route: 'POST /message:stream' },
  cancel: { '1.0': 'CancelTask', '0.3': 'tasks/cancel', route: 'POST /tasks/{task}:cancel' },
  subscribe: { '1.0': 'SubscribeToTask', '0.3': 'tasks/resubscribe', route: 'POST /tasks/{task}:subscribe' },
  get: { '1.0': 'GetTask', '0.3': 'tasks/get', route: 'GET /tasks/{task}' },
  list: { '1.0': 'ListTasks', '0.3': 'tasks/list', route: 'GET /tasks' },
  setPush: {
    '1.0': 'CreateTaskPushNotificationConfig',
    '0.3': 'tasks/pushNotificationConfig/set',
    route: `POST ${PUSH}`,
  },
  getPush: {
    '1.0': 'GetTaskPushNotificationConfig',
    '0.3': 'tasks/pushNotificationConfig/get',
    route: `GET ${PUSH}/{config}`,
  },
  listPush: {
    '1.0': 'ListTaskPushNotificationConfigs',
    '0.3': 'tasks/pushNotificationConfig/list',
    route: `GET ${PUSH}`,
  },
  deletePush: {
    '1.0': 'DeleteTaskPushNotificationConfig',
    '0.3': 'tasks/pushNotificationConfig/delete',
    route: `DELETE ${PUSH}/{config}`,
  },
  card: {
    '1.0': 'GetExtendedAgentCard',
    '0.3': 'agent/getAuthenticatedExtendedCard',
    route: 'GET /extendedAgentCard',
  },
} satisfies Record<string, Naming>;

export type Verb = keyof typeof VERBS;

const VERBS_BY_NAME = new Map(
  Object.entries(VERBS).flatMap(([verb, naming]) =>
    A2A_VERSIONS.map((version) => [naming[version], verb as Verb]),
  ),
);

export const verbOf = (method: string): Verb | undefined => VERBS_BY_NAME.get(method);

export function versionOf(method: string): Version | undefined {
  const verb = verbOf(method);
  return verb && A2A_VERSIONS.find((version) => VERBS[verb][version] === method);
}

export const isStreaming = (method: string): boolean =>
  verbOf(method) === 'stream' || verbOf(method) === 'subscribe';

/** Whether an operation that begins with this method lasts as long as its task. */
export const followsTask = (method: string): boolean => verbOf(method) === 'send' || isStreaming(method);

export const otherVersion = (version: Version): Version => (version === '1.0' ? '0.3' : '1.0');

export const WEBSOCKET_BINDING = 'https://a2a-protocol.org/bindings/experimental-websocket/v1';
export const SUBPROTOCOL = 'a2a.v1';
export const AUTHENTICATE = 'ws/Authenticate';
export const CANCEL_STREAM = 'ws/CancelStream';
export const STREAM_END = 'ws/StreamEnd';
