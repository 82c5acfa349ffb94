import type { Side } from '../../../../capture/records';
import type { Era } from './era';
import { requestMeta, resultMeta } from './peers';
import { anyObject, object, type Members, type Shape } from './pieces';

export interface Method {
  /** How the names of its types begin in the specification's schema. */
  name: string;
  sender: Side | 'either';
  params: Shape;
  /** Absent for a notification. */
  result?: Shape;
  /** Its result is empty, and has no type of its own. */
  isAcknowledged?: boolean;
}

export type Methods = Record<string, Method>;

type Build = (required?: Members, optional?: Members) => Shape;

/** Each adds the `_meta` that its kind of payload may have. */
export function payloads(era: Era): Record<'request' | 'notification' | 'result', Build> {
  const withMeta =
    (_meta: Shape): Build =>
    (required = {}, optional = {}) =>
      object(required, { _meta, ...optional });
  return {
    request: withMeta(requestMeta(era)),
    notification: withMeta(anyObject),
    result: withMeta(resultMeta(era)),
  };
}
