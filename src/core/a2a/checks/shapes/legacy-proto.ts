/** A2A 0.3 after its proto, which HTTP+JSON uses. An empty list, false and the unknown state may all be left out. */
import { asObject } from '../../../json/values';
import type { Verb } from '../../methods';
import {
  artifactList,
  BASE64,
  FLAG,
  listOf,
  object,
  PROTO_INTEGER,
  STRUCT,
  TEXT,
  TEXTS,
  word,
} from './builders';
import { PROTO_STATES } from './current';
import * as legacy from './legacy';
import * as rules from './rules';
import type { Shape } from './walk';

/** The specification asks only for objects equivalent to JSON-RPC's, so one with a `kind` is checked as one of those. */
const orByKind =
  (withKind: Shape, byProto: Shape): Shape =>
  (value, walk) =>
    (asObject(value).kind === undefined ? byProto : withKind)(value, walk);

/** Proto JSON may write an enum as its number. */
function enumOf(names: string[]): Shape {
  const named = word(names);
  return (value, walk) => (Number.isInteger(value) ? undefined : named(value, walk));
}

const FILE = object({ mimeType: TEXT }, { oneOf: { fileWithBytes: BASE64, fileWithUri: TEXT } });

const PARTS = listOf(
  orByKind(
    legacy.PART,
    object({}, { rule: rules.PART_SHAPE, oneOf: { text: TEXT, file: FILE, data: object({ data: STRUCT }) } }),
  ),
);

const MESSAGE = orByKind(
  legacy.MESSAGE,
  object(
    {
      'messageId*': TEXT,
      'role*': enumOf(['ROLE_USER', 'ROLE_AGENT']),
      content: PARTS,
      contextId: TEXT,
      taskId: TEXT,
      metadata: STRUCT,
      extensions: TEXTS,
    },
    { rule: rules.MESSAGE_SHAPE },
  ),
);

const STATUS = object({
  state: enumOf([...PROTO_STATES, 'TASK_STATE_CANCELLED']),
  message: MESSAGE,
  timestamp: TEXT,
});

const ARTIFACT = object(
  { 'artifactId*': TEXT, parts: PARTS, name: TEXT, description: TEXT, metadata: STRUCT, extensions: TEXTS },
  { rule: rules.ARTIFACT_SHAPE },
);

const TASK = orByKind(
  legacy.TASK,
  object(
    {
      'id*': TEXT,
      'contextId*': TEXT,
      'status*': STATUS,
      artifacts: artifactList(ARTIFACT),
      history: listOf(MESSAGE),
      metadata: STRUCT,
    },
    { rule: rules.TASK_SHAPE },
  ),
);

const update = (members: Record<string, Shape>): Shape =>
  object({ 'taskId*': TEXT, 'contextId*': TEXT, metadata: STRUCT, ...members }, { rule: rules.UPDATE_SHAPE });

const EVENT = object(
  {},
  {
    oneOf: {
      task: TASK,
      message: MESSAGE,
      statusUpdate: orByKind(legacy.STATUS_UPDATE, update({ 'status*': STATUS, final: FLAG })),
      artifactUpdate: orByKind(
        legacy.ARTIFACT_UPDATE,
        update({ 'artifact*': ARTIFACT, append: FLAG, lastChunk: FLAG }),
      ),
    },
  },
);

const SEND = object({
  'message*': MESSAGE,
  configuration: object({ acceptedOutputModes: TEXTS, historyLength: PROTO_INTEGER, blocking: FLAG }),
  metadata: STRUCT,
});

export const PARAMS: Partial<Record<Verb, Shape>> = { send: SEND, stream: SEND };

export const RESULTS: Partial<Record<Verb, Shape>> = {
  send: object({}, { oneOf: { task: TASK, message: MESSAGE } }),
  stream: EVENT,
  subscribe: EVENT,
  get: TASK,
  cancel: TASK,
};
