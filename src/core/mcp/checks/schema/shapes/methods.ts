import * as z from 'zod/mini';
import type { Side } from '../../../../capture/records';
import { JUNE_2025, MARCH_2025, metaKey, NOVEMBER_2025 } from '../../../revisions';
import {
  clientCapabilities,
  implementation,
  logLevel,
  requestMeta,
  resultMeta,
  serverCapabilities,
} from './capabilities';
import {
  elicitationParams,
  elicitationResult,
  inputResponses,
  rootsResult,
  samplingParams,
  samplingResult,
} from './client-features';
import {
  anyObject,
  anything,
  boolean,
  id,
  integer,
  mapOf,
  number,
  object,
  oneOf,
  role,
  string,
  strings,
  tagged,
  type Era,
  type Members,
  type Shape,
} from './primitives';
import {
  contentBlock,
  prompt,
  resource,
  resourceContents,
  template,
  title,
  tool,
  toolOutcome,
} from './server-features';

/** The shapes of one method's params and result. */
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

/** Each is built on first use, since building them all takes longer than a call does. */
export type Methods = Record<string, () => Method>;

type Build = (required?: Members, optional?: Members) => Shape;

/** Returns builders that add the `_meta` which each kind of payload may have. */
export function payloads(era: Era): Record<'request' | 'notification' | 'result', Build> {
  const withMeta =
    (_meta: Shape): Build =>
    (required = {}, optional = {}) =>
      object(required, { _meta, ...optional });
  return {
    request: withMeta(z.lazy(() => requestMeta(era))),
    notification: withMeta(anyObject),
    result: withMeta(z.lazy(() => resultMeta(era))),
  };
}

const subscriptionFilter = object(
  {},
  {
    toolsListChanged: boolean,
    promptsListChanged: boolean,
    resourcesListChanged: boolean,
    resourceSubscriptions: strings,
    taskIds: strings,
  },
);

const asTask = (era: Era): Members => era.only(NOVEMBER_2025, { task: object({}, { ttl: integer }) });

export function clientRequests(era: Era): Methods {
  const { request, result } = payloads(era);
  const method = (name: string, params: Shape, answer?: Shape): Method => ({
    name,
    sender: 'client',
    params,
    result: answer ?? result(),
    isAcknowledged: !answer,
  });
  const list = (name: string, member: string, item: Shape): Method =>
    method(
      name,
      request({}, { cursor: string }),
      result({ [member]: z.array(item) }, { nextCursor: string }),
    );
  const retry = era.modern({ inputResponses: z.lazy(() => inputResponses(era)), requestState: string });
  const reference = (): Shape =>
    tagged('type', [
      object({ type: oneOf('ref/prompt'), name: string }, title(era)),
      object({ type: oneOf('ref/resource'), uri: string }),
    ]);

  return {
    'tools/list': () => list('ListTools', 'tools', tool(era)),
    'prompts/list': () => list('ListPrompts', 'prompts', prompt(era)),
    'resources/list': () => list('ListResources', 'resources', resource(era)),
    'resources/templates/list': () => list('ListResourceTemplates', 'resourceTemplates', template(era)),
    'tools/call': () =>
      method(
        'CallTool',
        request({ name: string }, { arguments: anyObject, ...asTask(era), ...retry }),
        result({ content: z.array(contentBlock(era)) }, toolOutcome(era)),
      ),
    'prompts/get': () =>
      method(
        'GetPrompt',
        request({ name: string }, { arguments: mapOf(string), ...retry }),
        result({ messages: z.array(object({ role, content: contentBlock(era) })) }, { description: string }),
      ),
    'resources/read': () =>
      method(
        'ReadResource',
        request({ uri: string }, retry),
        result({ contents: z.array(resourceContents(era)) }),
      ),
    'completion/complete': () =>
      method(
        'Complete',
        request(
          { ref: reference(), argument: object({ name: string, value: string }) },
          era.since(JUNE_2025, { context: object({}, { arguments: mapOf(string) }) }),
        ),
        result({
          completion: object(
            { values: strings.check(z.maxLength(100)) },
            { total: integer, hasMore: boolean },
          ),
        }),
      ),
    ...era.legacy<() => Method>({
      initialize: () =>
        method(
          'Initialize',
          request({
            protocolVersion: string,
            capabilities: clientCapabilities(era),
            clientInfo: implementation(era),
          }),
          result(
            {
              protocolVersion: string,
              capabilities: serverCapabilities(era),
              serverInfo: implementation(era),
            },
            { instructions: string },
          ),
        ),
      ping: () => ({ ...method('Ping', request()), sender: 'either' }),
      'logging/setLevel': () => method('SetLevel', request({ level: logLevel })),
      'resources/subscribe': () => method('Subscribe', request({ uri: string })),
      'resources/unsubscribe': () => method('Unsubscribe', request({ uri: string })),
    }),
    ...era.modern({
      'server/discover': () =>
        method(
          'Discover',
          request(),
          result(
            { supportedVersions: strings, capabilities: serverCapabilities(era) },
            { instructions: string },
          ),
        ),
      'subscriptions/listen': () =>
        method(
          'SubscriptionsListen',
          request({ notifications: subscriptionFilter }),
          object({ _meta: resultMeta(era, { [metaKey('subscriptionId')]: id }) }),
        ),
    }),
  };
}

export function serverRequests(era: Era): Methods {
  const method = (name: string, params: Shape, result: Shape): Method => ({
    name,
    sender: 'server',
    params,
    result,
  });
  const _meta = z.lazy(() => requestMeta(era));
  const common = { _meta, ...asTask(era) };
  return era.legacy({
    'roots/list': () => method('ListRoots', object({}, { _meta }), rootsResult(era)),
    'sampling/createMessage': () => method('CreateMessage', samplingParams(era, common), samplingResult(era)),
    ...era.since(JUNE_2025, {
      'elicitation/create': () => method('Elicit', elicitationParams(era, common), elicitationResult(era)),
    }),
  });
}

export function notifications(era: Era): Methods {
  const { notification } = payloads(era);
  const from = (sender: Method['sender'], name: string, required?: Members, optional?: Members): Method => ({
    name,
    sender,
    params: notification(required, optional),
  });
  const requestId = { requestId: id };

  return {
    'notifications/cancelled': () =>
      era.revision === NOVEMBER_2025
        ? from('either', 'Cancelled', {}, { ...requestId, reason: string })
        : from('either', 'Cancelled', requestId, { reason: string }),
    'notifications/progress': () =>
      from(
        era.isModern ? 'server' : 'either',
        'Progress',
        { progressToken: id, progress: number },
        { total: number, ...era.since(MARCH_2025, { message: string }) },
      ),
    'notifications/message': () =>
      from('server', 'LoggingMessage', { level: logLevel, data: anything }, { logger: string }),
    'notifications/resources/updated': () => from('server', 'ResourceUpdated', { uri: string }),
    'notifications/resources/list_changed': () => from('server', 'ResourceListChanged'),
    'notifications/prompts/list_changed': () => from('server', 'PromptListChanged'),
    'notifications/tools/list_changed': () => from('server', 'ToolListChanged'),
    ...era.legacy({
      'notifications/initialized': () => from('client', 'Initialized'),
      'notifications/roots/list_changed': () => from('client', 'RootsListChanged'),
    }),
    ...era.only(NOVEMBER_2025, {
      'notifications/elicitation/complete': () =>
        from('server', 'ElicitationComplete', { elicitationId: string }),
    }),
    ...era.modern({
      'notifications/subscriptions/acknowledged': () =>
        from('server', 'SubscriptionsAcknowledged', {
          notifications: subscriptionFilter,
        }),
    }),
  };
}
