/** The published schemas and examples of MCP. */
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dereference, validate } from '@cfworker/json-schema';
import {
  QUESTIONS,
  SAMPLE_NOTIFICATIONS,
  SAMPLE_TASK_HANDLE,
  sampleRequests,
} from '../../fixtures/mcp-samples';
import { published } from './published';

const MODERN = '2026-07-28';
const key = (name) => `io.modelcontextprotocol/${name}`;

export const hasPublishedSchemas = existsSync(published('mcp'));

const read = (path, reviver?) => JSON.parse(readFileSync(published('mcp', path), 'utf8'), reviver);

/**
 * One revision's schema. A specimen is `{ method, from, part, type, value }`: `from` makes the call, `part` is
 * `params`, `result` or `error`, and `type` is the schema's name for the message or the result.
 */
export function officialSchema(revision) {
  // The validator would assert formats, which are annotations.
  const root = read(`${revision}.schema.json`, (name, value) =>
    name === 'format' && typeof value === 'string' ? undefined : value,
  );
  const types = root.$defs ?? root.definitions;
  const lookup = dereference(root);
  const fits = (type, value) => validate(value, types[type], '2020-12', lookup).valid;
  const members = (union) =>
    types[union]?.anyOf?.map(({ $ref }) => $ref.split('/').pop()) ?? (types[union] ? [union] : []);
  return {
    /** Every request and notification, once for each side that may send it. */
    calls: ['Client', 'Server'].flatMap((side) =>
      [...members(`${side}Request`), ...members(`${side}Notification`)].map((type) => {
        const named = type.replace(/Request$/, 'Result');
        const resultType = type.endsWith('Request') ? (types[named] ? named : 'EmptyResult') : undefined;
        return { from: side.toLowerCase(), method: types[type].properties.method.const, type, resultType };
      }),
    ),
    accepts: ({ method, part, type, value }) => {
      if (part === 'result') return fits(type, value);
      const isRequest = type.endsWith('Request');
      const message = {
        jsonrpc: '2.0',
        ...(isRequest && { id: 1 }),
        method,
        ...(value !== undefined && { params: value }),
      };
      return fits(type, message) && fits(isRequest ? 'JSONRPCRequest' : 'JSONRPCNotification', message);
    },
  };
}

const asked = (value, revision = MODERN) => ({
  ...value,
  _meta: {
    progressToken: 1,
    ...(revision === MODERN && { [key('protocolVersion')]: MODERN, [key('clientCapabilities')]: {} }),
    ...value._meta,
  },
});
const answered = (value) => ({ resultType: 'complete', _meta: {}, ...value });

const CALL = { from: 'client', method: 'tools/call' };
const asking = (inputRequests) => ({
  ...CALL,
  part: 'result',
  type: 'InputRequiredResult',
  value: { resultType: 'input_required', inputRequests },
});
const answering = (inputResponses) => ({
  ...CALL,
  part: 'params',
  type: 'CallToolRequest',
  value: asked({ name: 'add', inputResponses }),
});

/** Our own samples, for each method that a revision has. */
export function sampleSpecimens(revision, { calls }) {
  const requests = sampleRequests(revision);
  const specimens = calls.flatMap(({ resultType, ...call }) => {
    if (!resultType)
      return {
        ...call,
        part: 'params',
        value: { _meta: { [key('subscriptionId')]: 1 }, ...SAMPLE_NOTIFICATIONS[call.method] },
      };
    const { params, results } = requests[call.method];
    const takesMeta = !/^tasks\/(get|result|cancel)/.test(call.method);
    const makesTask = revision === '2025-11-25' && params[0].task;
    return [
      ...params.map((value) => ({
        ...call,
        part: 'params',
        value: takesMeta ? asked(value, revision) : value,
      })),
      ...results.map((value) => ({ ...call, part: 'result', type: resultType, value: answered(value) })),
      ...(makesTask
        ? [{ ...call, part: 'result', type: 'CreateTaskResult', value: SAMPLE_TASK_HANDLE }]
        : []),
    ];
  });
  if (revision !== MODERN) return specimens;
  const rounds = Object.entries(QUESTIONS).flatMap(([method, { params, results }]) => [
    ...params.map((value) => asking({ a: { method, params: value } })),
    ...results.map((a) => answering({ a })),
  ]);
  return [...specimens, ...rounds];
}

const form = (a) => ({ message: '', requestedSchema: { type: 'object', properties: { a } } });
const sampling = (more) => ({ messages: [], maxTokens: 1, ...more });
const HINTS = { ttlMs: 0, cacheScope: 'private' };

/** The examples that are only a piece of a message, each with the type of what it is a piece of. */
const PIECES = [
  [
    /^(Audio|Image|Text)Content$|^EmbeddedResource$|^ResourceLink$/,
    'CallToolResult',
    (block) => answered({ content: [block] }),
  ],
  [/ResourceContents$/, 'ReadResourceResult', (item) => answered({ contents: [item], ...HINTS })],
  [/^Resource$/, 'ListResourcesResult', (item) => answered({ resources: [item], ...HINTS })],
  [/^Tool$/, 'ListToolsResult', (item) => answered({ tools: [item], ...HINTS })],
  [/^Root$/, 'ListRootsResult', (root) => ({ roots: [root] })],
  [/Schema$/, 'ElicitRequestParams', form],
  [/^ElicitRequest(Form|URL)Params$/, 'ElicitRequestParams', (params) => params],
  [/^ModelPreferences$/, 'CreateMessageRequestParams', (modelPreferences) => sampling({ modelPreferences })],
  [/^SamplingMessage$/, 'CreateMessageRequestParams', (message) => sampling({ messages: [message] })],
  [/^Tool(Use|Result)Content$/, 'SamplingMessage', (content) => ({ role: 'user', content })],
  [
    /^ClientCapabilities$/,
    'DiscoverRequestParams',
    (offer) => asked({ _meta: { [key('clientCapabilities')]: offer } }),
  ],
  [
    /^ServerCapabilities$/,
    'DiscoverResult',
    (capabilities) => answered({ supportedVersions: [MODERN], capabilities, ...HINTS }),
  ],
  [/^PaginatedRequestParams$/, 'ListToolsRequestParams', (params) => params],
];

const QUESTION_METHODS = {
  Elicit: 'elicitation/create',
  CreateMessage: 'sampling/createMessage',
  ListRoots: 'roots/list',
};

function specimenOf(type, value, calls) {
  const piece = PIECES.find(([pattern]) => pattern.test(type));
  if (piece) return specimenOf(piece[1], piece[2](value), calls);
  if (type.endsWith('Error')) return { ...CALL, part: 'error', value: value.error ?? value };
  if (type.endsWith('ResultResponse')) return specimenOf(type.replace('Response', ''), value.result, calls);
  if (/(Request|Notification)$/.test(type)) return specimenOf(`${type}Params`, value.params, calls);
  if (type === 'InputRequests') return asking(value);
  if (type === 'InputResponses') return answering(value);
  if (value?.resultType === 'input_required') return { ...asking(), value };
  const question = QUESTION_METHODS[type.replace(/RequestParams$|Result$/, '')];
  if (question)
    return type.endsWith('Result')
      ? answering({ a: value })
      : asking({ a: { method: question, ...(value && { params: value }) } });
  const { resultType, ...call } = calls.findLast(
    (candidate) => type === `${candidate.type}Params` || type === candidate.resultType,
  );
  return type === resultType ? { ...call, part: 'result', type, value } : { ...call, part: 'params', value };
}

/** Every published example, each set into a message if it is not one. */
export const exampleSpecimens = ({ calls }) =>
  readdirSync(published('mcp', `${MODERN}.examples`)).flatMap((type) =>
    readdirSync(published('mcp', `${MODERN}.examples/${type}`)).map((file) => ({
      name: `${type}/${file}`,
      ...specimenOf(type, read(`${MODERN}.examples/${type}/${file}`), calls),
    })),
  );
