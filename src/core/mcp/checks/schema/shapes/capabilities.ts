/** What each side says of itself, and the `_meta` of requests and results. */
import * as z from 'zod/mini';
import { isObject } from '../../../../json/values';
import { JUNE_2025, LOG_LEVELS, MARCH_2025, metaKey, NOVEMBER_2025 } from '../../../revisions';
import {
  anyObject,
  boolean,
  id,
  mapOf,
  object,
  oneOf,
  onlyIf,
  string,
  type Era,
  type Members,
  type Shape,
} from './primitives';
import { icons, title } from './server-features';

export const logLevel = oneOf(...LOG_LEVELS);

/** A capability with these optional sub-capabilities. */
const capability = (...names: string[]): Shape =>
  object({}, Object.fromEntries(names.map((name) => [name, anyObject])));

const listCapability = object({}, { listChanged: boolean });

const customCapabilities = (era: Era): Members => ({
  experimental: mapOf(anyObject),
  ...era.modern({ extensions: mapOf(anyObject) }),
});

const tasksCapability = (era: Era, requests: Members): Members =>
  era.only(NOVEMBER_2025, {
    tasks: object({}, { list: anyObject, cancel: anyObject, requests: object({}, requests) }),
  });

export const implementation = (era: Era): Shape =>
  object(
    { name: string, version: string },
    {
      ...title(era),
      ...icons(era),
      ...era.since(NOVEMBER_2025, { description: string, websiteUrl: string }),
    },
  );

export const clientCapabilities = (era: Era): Shape =>
  object(
    {},
    {
      roots: era.isModern ? anyObject : listCapability,
      sampling: anyObject,
      ...era.since(JUNE_2025, { elicitation: anyObject }),
      ...era.since(NOVEMBER_2025, {
        sampling: capability('context', 'tools'),
        elicitation: capability('form', 'url'),
      }),
      ...tasksCapability(era, { sampling: capability('createMessage'), elicitation: capability('create') }),
      ...customCapabilities(era),
    },
  );

export const serverCapabilities = (era: Era): Shape =>
  object(
    {},
    {
      logging: anyObject,
      prompts: listCapability,
      tools: listCapability,
      resources: object({}, { listChanged: boolean, subscribe: boolean }),
      ...era.since(MARCH_2025, { completions: anyObject }),
      ...tasksCapability(era, { tools: capability('call') }),
      ...customCapabilities(era),
    },
  );

export function requestMeta(era: Era): Shape {
  if (!era.isModern) return object({}, { progressToken: id });
  // `mcp-request-meta` requires the version and the capabilities to be present.
  const members = {
    progressToken: id,
    [metaKey('clientCapabilities')]: onlyIf(isObject, clientCapabilities(era)),
    [metaKey('clientInfo')]: z.nullable(implementation(era)),
    [metaKey('logLevel')]: logLevel,
  };
  return onlyIf(isObject, object({}, members));
}

export const resultMeta = (era: Era, required: Members = {}): Shape =>
  object(required, era.modern({ [metaKey('serverInfo')]: z.nullable(implementation(era)) }));
