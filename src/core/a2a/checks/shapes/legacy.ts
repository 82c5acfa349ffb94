/** A2A 0.3 over JSON-RPC, after its JSON Schema. */
import { STATES } from '../../../model/operations/states';
import type { Verb } from '../../methods';
import { BASE64, FLAG, INTEGER, listOf, object, STRUCT, tagged, TEXT, TEXTS, word } from './builders';
import { artifact, artifactUpdate, message, sendParams, task, update } from './objects';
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

export const MESSAGE = message({
  'kind*': word(['message']),
  'messageId*': TEXT,
  'role*': word(['user', 'agent']),
  'parts*': listOf(PART),
  referenceTaskIds: TEXTS,
});

const STATUS = object({ 'state*': word([...STATES]), message: MESSAGE, timestamp: TEXT });
const ARTIFACT = artifact({ 'artifactId*': TEXT, 'parts*': listOf(PART) });

export const TASK_IDS = { 'id*': TEXT, 'contextId*': TEXT };
export const TASK = task({ 'kind*': word(['task']), ...TASK_IDS, 'status*': STATUS }, ARTIFACT, MESSAGE);
export const STATUS_UPDATE = update(TEXT, { 'status*': STATUS, 'final*': FLAG });
export const ARTIFACT_UPDATE = artifactUpdate(TEXT, ARTIFACT);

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

const SEND = sendParams(MESSAGE, {
  pushNotificationConfig: PUSH_CONFIG,
  historyLength: INTEGER,
  blocking: FLAG,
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
