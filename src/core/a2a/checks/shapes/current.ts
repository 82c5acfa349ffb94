/** A2A 1.0, after its proto. */
import type { JsonObject } from '../../../json/values';
import type { Verb } from '../../methods';
import {
  ANYTHING,
  artifactList,
  BASE64,
  filledListOf,
  FLAG,
  listOf,
  object,
  PROTO_INTEGER,
  SET_TEXT,
  STRUCT,
  TEXT,
  TEXTS,
  TIMESTAMP,
  word,
} from './builders';
import * as rules from './rules';
import type { Shape, Walk } from './walk';

export const PROTO_STATES = [
  'SUBMITTED',
  'WORKING',
  'INPUT_REQUIRED',
  'AUTH_REQUIRED',
  'COMPLETED',
  'FAILED',
  'REJECTED',
  'UNSPECIFIED',
].map((name) => `TASK_STATE_${name}`);

const STATE = word([...PROTO_STATES, 'TASK_STATE_CANCELED'], rules.ENUM_VALUE);

const PARTS = filledListOf(
  object(
    { metadata: STRUCT, filename: TEXT, mediaType: TEXT },
    { rule: rules.PART_SHAPE, oneOf: { text: TEXT, raw: BASE64, url: TEXT, data: ANYTHING } },
  ),
);

const MESSAGE_MEMBERS = {
  'messageId*': SET_TEXT,
  'role*': word(['ROLE_USER', 'ROLE_AGENT'], rules.ENUM_VALUE),
  'parts*': PARTS,
  contextId: TEXT,
  taskId: TEXT,
  metadata: STRUCT,
  extensions: TEXTS,
  referenceTaskIds: TEXTS,
};

const needsContext =
  (level?: 'warning') =>
  (message: JsonObject, walk: Walk): void => {
    if (message.role === 'ROLE_AGENT' && !message.contextId && !message.context_id)
      walk.faultOnce('is missing from an agent’s message', {
        rule: rules.MESSAGE_CONTEXT,
        under: ['contextId'],
        level,
      });
  };

const SENT_MESSAGE = object(MESSAGE_MEMBERS, { rule: rules.MESSAGE_SHAPE });
const REPLY = object(MESSAGE_MEMBERS, { rule: rules.MESSAGE_SHAPE, also: needsContext() });
/** The specification's own examples leave the context out of these. */
const TASK_MESSAGE = object(MESSAGE_MEMBERS, { rule: rules.MESSAGE_SHAPE, also: needsContext('warning') });

const STATUS = object({ 'state*': STATE, message: TASK_MESSAGE, timestamp: TIMESTAMP });

const ARTIFACT = object(
  {
    'artifactId*': SET_TEXT,
    'parts*': PARTS,
    name: TEXT,
    description: TEXT,
    metadata: STRUCT,
    extensions: TEXTS,
  },
  { rule: rules.ARTIFACT_SHAPE },
);

const TASK = object(
  {
    'id*': SET_TEXT,
    'status*': STATUS,
    contextId: TEXT,
    artifacts: artifactList(ARTIFACT),
    history: listOf(TASK_MESSAGE),
    metadata: STRUCT,
  },
  { rule: rules.TASK_SHAPE },
);

const update = (members: Record<string, Shape>): Shape =>
  object(
    { 'taskId*': SET_TEXT, 'contextId*': SET_TEXT, metadata: STRUCT, ...members },
    { rule: rules.UPDATE_SHAPE },
  );

export const EVENT = object(
  {},
  {
    oneOf: {
      task: TASK,
      message: REPLY,
      statusUpdate: update({ 'status*': STATUS }),
      artifactUpdate: update({ 'artifact*': ARTIFACT, append: FLAG, lastChunk: FLAG }),
    },
  },
);

const PUSH_CONFIG = object({
  'url*': SET_TEXT,
  id: TEXT,
  taskId: TEXT,
  token: TEXT,
  authentication: object({ 'scheme*': SET_TEXT, credentials: TEXT }),
});

const SEND = object({
  'message*': SENT_MESSAGE,
  configuration: object({
    acceptedOutputModes: TEXTS,
    taskPushNotificationConfig: PUSH_CONFIG,
    historyLength: PROTO_INTEGER,
    returnImmediately: FLAG,
  }),
  metadata: STRUCT,
});

const PAGING = { pageSize: PROTO_INTEGER, pageToken: TEXT };
const ONE_CONFIG = object({ 'taskId*': SET_TEXT, 'id*': SET_TEXT });

export const PARAMS: Partial<Record<Verb, Shape>> = {
  send: SEND,
  stream: SEND,
  get: object({ 'id*': SET_TEXT, historyLength: PROTO_INTEGER }),
  cancel: object({ 'id*': SET_TEXT, metadata: STRUCT }),
  subscribe: object({ 'id*': SET_TEXT }),
  list: object({
    ...PAGING,
    contextId: TEXT,
    status: STATE,
    historyLength: PROTO_INTEGER,
    statusTimestampAfter: TIMESTAMP,
    includeArtifacts: FLAG,
  }),
  setPush: PUSH_CONFIG,
  getPush: ONE_CONFIG,
  deletePush: ONE_CONFIG,
  listPush: object({ ...PAGING, 'taskId*': SET_TEXT }),
};

export const RESULTS: Partial<Record<Verb, Shape>> = {
  send: object({}, { oneOf: { task: TASK, message: REPLY } }),
  stream: EVENT,
  subscribe: EVENT,
  get: TASK,
  cancel: TASK,
  // Proto JSON leaves out an empty list and a size of 0.
  list: object({
    tasks: listOf(TASK),
    nextPageToken: TEXT,
    pageSize: PROTO_INTEGER,
    totalSize: PROTO_INTEGER,
  }),
  setPush: PUSH_CONFIG,
  getPush: PUSH_CONFIG,
  listPush: object({ configs: listOf(PUSH_CONFIG), nextPageToken: TEXT }),
};
