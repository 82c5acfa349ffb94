/** Well-behaved MCP conversations to write into a transcript, so that a test spells out only its fault. */
import { rpc, Transcript } from './transcript';

export const MODERN = '2026-07-28';
export const key = (name) => `io.modelcontextprotocol/${name}`;

const POST = { 'content-type': 'application/json', accept: 'application/json, text/event-stream' };
const INFO = { name: 'scene', version: '1' };
const BORN = '2026-01-01T00:00:00Z';
const TASKS = { list: {}, cancel: {}, requests: { tools: { call: {} } } };
const LISTS = { tools: { listChanged: true }, prompts: { listChanged: true } };
const SERVER = { ...LISTS, resources: { subscribe: true, listChanged: true }, logging: {} };
const CLIENT = { elicitation: { form: {}, url: {} }, sampling: {}, roots: {} };
const WITH_TASKS = { extensions: { [key('tasks')]: {} } };

export const request = (id, method, params) => rpc({ id, method, params });
export const result = (id, value = { content: [] }) => rpc({ id, result: value });
export const failure = (id, code, message = 'No') => rpc({ id, error: { code, message } });
export const notice = (name, params) => rpc({ method: `notifications/${name}`, params });

export const tool = (more = {}) => ({ name: 'work', arguments: {}, ...more });
export const call = (id, progressToken, more) =>
  request(id, 'tools/call', tool({ _meta: { progressToken }, ...more }));
export const progress = (progressToken, value = 1) => notice('progress', { progressToken, progress: value });
export const cancel = (requestId) => notice('cancelled', { requestId });
export const log = () => notice('message', { level: 'info', data: 'Hello' });

export const form = (message = 'Go on?') => ({
  method: 'elicitation/create',
  params: { message, requestedSchema: { type: 'object', properties: {} } },
});

const task = (status, more) => ({ taskId: 't1', status, createdAt: BORN, lastUpdatedAt: BORN, ...more });
export const coreTask = (status, more) => task(status, { ttl: null, ...more });
export const extensionTask = (status, more) => task(status, { ttlMs: null, ...more });

/** A result of 2026. */
export const complete = (id, value = { content: [] }) =>
  result(id, { resultType: 'complete', ...value, _meta: { [key('serverInfo')]: INFO, ...value._meta } });

/** A request of 2026. */
export const modernRequest = (id, method, params = {}, capabilities = { ...CLIENT, ...WITH_TASKS }) =>
  request(id, method, {
    ...params,
    _meta: {
      [key('protocolVersion')]: MODERN,
      [key('clientInfo')]: INFO,
      [key('clientCapabilities')]: capabilities,
      ...params._meta,
    },
  });

function opening({ revision = '2025-11-25', capabilities = { ...SERVER, tasks: TASKS } }) {
  return [
    request(0, 'initialize', { protocolVersion: revision, capabilities: CLIENT, clientInfo: INFO }),
    result(0, { protocolVersion: revision, capabilities, serverInfo: INFO }),
    notice('initialized'),
  ];
}

const discovery = ({ capabilities = { ...SERVER, ...WITH_TASKS } }) => [
  modernRequest(0, 'server/discover'),
  complete(0, { supportedVersions: [MODERN], capabilities, ttlMs: 0, cacheScope: 'private' }),
];

export function legacyPipe(wire, options = {}) {
  const [hello, greeting, initialized] = opening(options);
  return wire.channel('stdio').client(hello).server(greeting).client(initialized);
}

export function modernPipe(wire, options = {}) {
  const [question, answer] = discovery(options);
  return wire.channel('stdio').client(question).server(answer);
}

/** Streamable HTTP. `id: null` is a server without sessions, and `isJoined` a capture that begins later. */
export function session(wire, { id = 's1', isJoined = false, ...options } = {}) {
  const [hello, greeting, initialized] = opening(options);
  const named = id ? { 'mcp-session-id': id } : {};
  const headers = { ...named, 'mcp-protocol-version': hello.params.protocolVersion };
  const post = (body, more) => wire.request({ body, headers: { ...POST, ...headers }, ...more });
  const tell = (body) => post(body).head(202).end();
  if (!isJoined) {
    wire.request({ body: hello, headers: POST }).json(greeting, 200, named);
    tell(initialized);
  }
  const get = (more) =>
    wire.request({ headers: { accept: 'text/event-stream', ...headers, ...more } }).stream();
  return { post, tell, get };
}

export function modernPost(wire, body, more = {}) {
  const name = body.params.name ?? body.params.uri ?? body.params.taskId;
  const mirrored = {
    'mcp-protocol-version': MODERN,
    'mcp-method': body.method,
    ...(name && { 'mcp-name': name }),
  };
  return wire.request({ body, headers: { ...POST, ...mirrored, ...more } });
}

/** Returns a function that sends a request, given as for `modernRequest`. */
export function modernHttp(wire, options = {}) {
  const [question, answer] = discovery(options);
  modernPost(wire, question).json(answer);
  return (...parts) => modernPost(wire, modernRequest(...parts));
}

/** The same traffic, from a source that may have missed some of it. */
export const withGaps = (write) => (wire) => {
  wire.options.blindSpots = ['gaps'];
  return write(wire);
};

/** What was found by these rules, and which of them could not be checked. */
export async function outcomeOf(rules, write) {
  const wire = new Transcript();
  write(wire);
  const engine = await wire.read();
  const isOurs = ({ rule }) => rules.some(({ id }) => id === rule);
  return {
    findings: engine.findings().filter(isOurs),
    unobserved: engine
      .unobserved()
      .filter(isOurs)
      .map(({ rule }) => rule),
  };
}
