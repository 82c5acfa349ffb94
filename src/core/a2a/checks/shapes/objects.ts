/** A2A's objects, as far as all three encodings agree on them. Each encoding passes in the members that differ. */
import { asArray, asObject } from '../../../json/values';
import { STATES } from '../../../model/operations/states';
import { FLAG, listOf, object, STRUCT, TEXT, TEXTS, type Members, type Options } from './builders';
import * as rules from './rules';
import type { Shape } from './walk';

/** The names in the proto's enum, but for the one that 1.0 spells CANCELED and 0.3 CANCELLED. */
export const PROTO_STATES = STATES.filter((state) => state !== 'canceled').map(
  (state) => `TASK_STATE_${state === 'unknown' ? 'UNSPECIFIED' : state.toUpperCase().replace('-', '_')}`,
);

export const message = (members: Members, also?: Options['also']): Shape =>
  object(
    { ...members, contextId: TEXT, taskId: TEXT, metadata: STRUCT, extensions: TEXTS },
    { rule: rules.MESSAGE_SHAPE, also },
  );

export const artifact = (members: Members): Shape =>
  object(
    { ...members, name: TEXT, description: TEXT, metadata: STRUCT, extensions: TEXTS },
    { rule: rules.ARTIFACT_SHAPE },
  );

export const task = (members: Members, artifactShape: Shape, messageShape: Shape): Shape =>
  object(
    { ...members, artifacts: artifactList(artifactShape), history: listOf(messageShape), metadata: STRUCT },
    { rule: rules.TASK_SHAPE },
  );

export const update = (id: Shape, members: Members): Shape =>
  object({ 'taskId*': id, 'contextId*': id, metadata: STRUCT, ...members }, { rule: rules.UPDATE_SHAPE });

export const artifactUpdate = (id: Shape, artifactShape: Shape): Shape =>
  update(id, { 'artifact*': artifactShape, append: FLAG, lastChunk: FLAG });

export const sendParams = (messageShape: Shape, configuration: Members): Shape =>
  object({
    'message*': messageShape,
    configuration: object({ acceptedOutputModes: TEXTS, ...configuration }),
    metadata: STRUCT,
  });

function artifactList(artifact: Shape): Shape {
  const list = listOf(artifact);
  return (value, walk) => {
    list(value, walk);
    const seen = new Set<unknown>();
    asArray(value).forEach((item, index) => {
      const { artifactId } = asObject(item);
      if (artifactId && seen.has(artifactId))
        walk.faultOnce('is that of an earlier artifact', {
          rule: rules.ARTIFACT_ID_REPEATED,
          under: [index, 'artifactId'],
        });
      seen.add(artifactId);
    });
  };
}
