export const A2A_VERSIONS = ['1.0', '0.3'] as const;
export type Version = (typeof A2A_VERSIONS)[number];

/** Each method's name in each version. The key is its verb: our name for it, which holds in every version. */
export const VERBS = {
  send: { '1.0': 'SendMessage', '0.3': 'message/send' },
  stream: { '1.0': 'SendStreamingMessage', '0.3': 'message/stream' },
  cancel: { '1.0': 'CancelTask', '0.3': 'tasks/cancel' },
  subscribe: { '1.0': 'SubscribeToTask', '0.3': 'tasks/resubscribe' },
  get: { '1.0': 'GetTask', '0.3': 'tasks/get' },
  list: { '1.0': 'ListTasks', '0.3': 'tasks/list' },
  setPush: { '1.0': 'CreateTaskPushNotificationConfig', '0.3': 'tasks/pushNotificationConfig/set' },
  getPush: { '1.0': 'GetTaskPushNotificationConfig', '0.3': 'tasks/pushNotificationConfig/get' },
  listPush: { '1.0': 'ListTaskPushNotificationConfigs', '0.3': 'tasks/pushNotificationConfig/list' },
  deletePush: { '1.0': 'DeleteTaskPushNotificationConfig', '0.3': 'tasks/pushNotificationConfig/delete' },
  card: { '1.0': 'GetExtendedAgentCard', '0.3': 'agent/getAuthenticatedExtendedCard' },
} satisfies Record<string, Record<Version, string>>;

export type Verb = keyof typeof VERBS;

/** The methods that the WebSocket binding adds. */
export const AUTHENTICATE = 'ws/Authenticate';
export const CANCEL_STREAM = 'ws/CancelStream';
export const STREAM_END = 'ws/StreamEnd';

/** The member of a send's configuration that holds its push config: in 1.0, in 0.3 and in 0.3's proto. */
export const PUSH_CONFIG_KEYS = ['taskPushNotificationConfig', 'pushNotificationConfig', 'pushNotification'];

const METHODS = new Map(
  (Object.keys(VERBS) as Verb[]).flatMap((verb) =>
    A2A_VERSIONS.map((version) => [VERBS[verb][version], { verb, version }]),
  ),
);

export const verbOf = (method: string): Verb | undefined => METHODS.get(method)?.verb;

export const versionOf = (method: string): Version | undefined => METHODS.get(method)?.version;

export const isSendVerb = (verb: Verb | undefined): boolean => verb === 'send' || verb === 'stream';

export const isStreamVerb = (verb: Verb | undefined): boolean => verb === 'stream' || verb === 'subscribe';

export const isStreaming = (method: string): boolean => isStreamVerb(verbOf(method));

/** Whether an operation that begins with this method lasts as long as its task. */
export const followsTask = (method: string): boolean => isStreaming(method) || verbOf(method) === 'send';
