/** A2A 0.3 over JSON-RPC, after its JSON Schema. */
import type { Verb } from '../../methods';
import {
  artifactList,
  BASE64,
  FLAG,
  INTEGER,
  listOf,
  object,
  STRUCT,
  tagged,
  TEXT,
  TEXTS,
  word,
} from './builders';
import * as rules from './rules';
import type { Shape } from './walk';

const part = (members: Record<string, Shape>): Shape =>
  object({ ...members, metadata: STRUCT }, { rule: rules.PART_SHAPE });

const FILE = object({ name: TEXT, mimeType: TEXT }, { oneOf: { bytes: BASE64, uri: TEXT } });

export const PART = tagged(
  'kind',
  { text: part({ 'text*': TEXT }), file: part({ 'file*': FILE }), data: part({ 'data*': STRUCT }) },
  rules.PART_SHAPE,
);

export const MESSAGE = object(
  {
    'kind*': word(['message']),
    'messageId*': TEXT,
    'role*': word(['user', 'agent']),
    'parts*': listOf(PART),
    contextId: TEXT,
    taskId: TEXT,
    metadata: STRUCT,
    extensions: TEXTS,
    referenceTaskIds: TEXTS,
  },
  { rule: rules.MESSAGE_SHAPE },
);

const STATES = [
  'submitted',
  'working',
  'input-required',
  'auth-required',
  'completed',
  'canceled',
  'failed',
  'rejected',
  'unknown',
];

const STATUS = object({ 'state*': word(STATES), message: MESSAGE, timestamp: TEXT });

const ARTIFACT = object(
  {
    'artifactId*': TEXT,
    'parts*': listOf(PART),
    name: TEXT,
    description: TEXT,
    metadata: STRUCT,
    extensions: TEXTS,
  },
  { rule: rules.ARTIFACT_SHAPE },
);

export const TASK = object(
  {
    'kind*': word(['task']),
    'id*': TEXT,
    'contextId*': TEXT,
    'status*': STATUS,
    artifacts: artifactList(ARTIFACT),
    history: listOf(MESSAGE),
    metadata: STRUCT,
  },
  { rule: rules.TASK_SHAPE },
);

const update = (members: Record<string, Shape>): Shape =>
  object({ 'taskId*': TEXT, 'contextId*': TEXT, metadata: STRUCT, ...members }, { rule: rules.UPDATE_SHAPE });

export const STATUS_UPDATE = update({ 'status*': STATUS, 'final*': FLAG });
export const ARTIFACT_UPDATE = update({ 'artifact*': ARTIFACT, append: FLAG, lastChunk: FLAG });

const EVENT = tagged('kind', {
  task: TASK,
  message: MESSAGE,
  'status-update': STATUS_UPDATE,
  'artifact-update': ARTIFACT_UPDATE,
});

const PUSH_CONFIG = object({
  'url*': TEXT,
  id: TEXT,
  token: TEXT,
  authentication: object({ 'schemes*': TEXTS, credentials: TEXT }),
});

const TASK_PUSH_CONFIG = object({ 'taskId*': TEXT, 'pushNotificationConfig*': PUSH_CONFIG });

const SEND = object({
  'message*': MESSAGE,
  configuration: object({
    acceptedOutputModes: TEXTS,
    pushNotificationConfig: PUSH_CONFIG,
    historyLength: INTEGER,
    blocking: FLAG,
  }),
  metadata: STRUCT,
});

const aboutTask = (members: Record<string, Shape> = {}): Shape =>
  object({ 'id*': TEXT, metadata: STRUCT, ...members });

export const PARAMS: Partial<Record<Verb, Shape>> = {
  send: SEND,
  stream: SEND,
  get: aboutTask({ historyLength: INTEGER }),
  cancel: aboutTask(),
  subscribe: aboutTask(),
  setPush: TASK_PUSH_CONFIG,
  getPush: aboutTask(),
  listPush: aboutTask(),
  deletePush: aboutTask({ 'pushNotificationConfigId*': TEXT }),
};

export const RESULTS: Partial<Record<Verb, Shape>> = {
  send: tagged('kind', { task: TASK, message: MESSAGE }),
  stream: EVENT,
  subscribe: EVENT,
  get: TASK,
  cancel: TASK,
  setPush: TASK_PUSH_CONFIG,
  getPush: TASK_PUSH_CONFIG,
  listPush: listOf(TASK_PUSH_CONFIG),
};
