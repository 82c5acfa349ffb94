/** A2A 0.3 after its proto, which HTTP+JSON uses. An empty list, false and the unknown state may all be left out. */
import { asObject } from '../../../json/values';
import type { Verb } from '../../methods';
import { BASE64, exactlyOneOf, FLAG, listOf, object, PROTO_INTEGER, STRUCT, TEXT, word } from './builders';
import * as legacy from './legacy';
import { artifact, artifactUpdate, message, PROTO_STATES, sendParams, task, update } from './objects';
import { PART_SHAPE } from './rules';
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

const PART = exactlyOneOf({ text: TEXT, file: FILE, data: object({ data: STRUCT }) }, PART_SHAPE);
const PARTS = listOf(orByKind(legacy.PART, PART));

const MESSAGE = orByKind(
  legacy.MESSAGE,
  message({ 'messageId*': TEXT, 'role*': enumOf(['ROLE_USER', 'ROLE_AGENT']), content: PARTS }),
);

const STATUS = object({
  state: enumOf([...PROTO_STATES, 'TASK_STATE_CANCELLED']),
  message: MESSAGE,
  timestamp: TEXT,
});

const ARTIFACT = artifact({ 'artifactId*': TEXT, parts: PARTS });
const TASK = orByKind(legacy.TASK, task({ ...legacy.TASK_IDS, 'status*': STATUS }, ARTIFACT, MESSAGE));

const EVENT = exactlyOneOf({
  task: TASK,
  message: MESSAGE,
  statusUpdate: orByKind(legacy.STATUS_UPDATE, update(TEXT, { 'status*': STATUS, final: FLAG })),
  artifactUpdate: orByKind(legacy.ARTIFACT_UPDATE, artifactUpdate(TEXT, ARTIFACT)),
});

const SEND = sendParams(MESSAGE, { historyLength: PROTO_INTEGER, blocking: FLAG });

export const PARAMS: Partial<Record<Verb, Shape>> = { send: SEND, stream: SEND };

export const RESULTS: Partial<Record<Verb, Shape>> = {
  send: exactlyOneOf({ task: TASK, message: MESSAGE }),
  stream: EVENT,
  subscribe: EVENT,
  get: TASK,
  cancel: TASK,
};
