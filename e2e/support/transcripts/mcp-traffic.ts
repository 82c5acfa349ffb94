/** Well-behaved MCP traffic for a transcript, in which a test then bends one thing. */
import { expect } from 'vitest';
import { MCP_RULES, RULE_SETS } from '../../../src/core/mcp/checks';
import { LOGGING } from '../../../src/core/mcp/checks/server/logging';
import { metaKey, MODERN_REVISION } from '../../../src/core/mcp/revisions';
import { testRules } from './rule-cases';
import { rpc, Transcript } from './transcript';

export const INFO = { name: 'test', version: '1' };
export const POST = { 'content-type': 'application/json', accept: 'application/json, text/event-stream' };
const defined = (headers) =>
  Object.fromEntries(Object.entries(headers).filter(([, value]) => value !== undefined));

export const call = (id, params = {}) =>
  rpc({ id, method: 'tools/call', params: { name: 'probe', ...params } });
export const done = (id) => rpc({ id, result: { content: [] } });
export const failure = (id, code, data?) => rpc({ id, error: { code, message: 'No', data } });
export const note = (name) => rpc({ method: `notifications/${name}` });
export const ask = (id, method, params?) => rpc({ id, method, params });

export const initialize = ({ revision = '2025-11-25', client = { roots: { listChanged: true } } } = {}) =>
  ask(0, 'initialize', { protocolVersion: revision, capabilities: client, clientInfo: INFO });

export const greet = ({ revision = '2025-11-25', server = { tools: { listChanged: true } } } = {}) =>
  rpc({ id: 0, result: { protocolVersion: revision, capabilities: server, serverInfo: INFO } });

/** A channel whose handshake is over. */
export const pipe = (wire, options = {}, channel = 'stdio') =>
  wire.channel(channel).client(initialize(options)).server(greet(options)).client(note('initialized'));

/** The same on Streamable HTTP. With `id: null` there is no session. A header that is given as undefined is left out. */
export function session(wire, { id = 's1', headers = {}, isReady = true, url, ...options } = {}) {
  const { revision = '2025-11-25' } = options;
  const issued = id === null ? {} : { 'mcp-session-id': id };
  const usual = {
    ...issued,
    'mcp-protocol-version': revision > '2025-03-26' ? revision : undefined,
    ...headers,
  };
  const send = (method, body, given) => wire.request({ method, body, url, headers: defined(given) });
  const talk = {
    post: (body, more = {}) => send('POST', body, { ...POST, ...usual, ...more }),
    get: (more = {}) => send('GET', '', { accept: 'text/event-stream', ...usual, ...more }),
    delete: (more = {}) => send('DELETE', '', { ...usual, ...more }),
  };
  send('POST', initialize(options), { ...POST, ...headers }).json(greet(options), 200, issued);
  if (isReady) talk.post(note('initialized')).head(202).end();
  return talk;
}

export function modernAsk(id, method = 'tools/call', params = {}, meta = {}) {
  const all = { protocolVersion: MODERN_REVISION, clientCapabilities: {}, clientInfo: INFO, ...meta };
  const _meta = Object.fromEntries(Object.entries(all).map(([key, value]) => [metaKey(key), value]));
  return ask(id, method, { ...(method === 'tools/call' && { name: 'probe' }), ...params, _meta });
}

export const modernDone = (id, members = {}) =>
  rpc({
    id,
    result: { content: [], resultType: 'complete', _meta: { [metaKey('serverInfo')]: INFO }, ...members },
  });

export const CACHED = { content: undefined, ttlMs: 0, cacheScope: 'private' };

export const discovered = (id, capabilities = { tools: { listChanged: true } }) =>
  modernDone(id, { ...CACHED, supportedVersions: [MODERN_REVISION], capabilities });

export function modernPost(wire, body, more = {}) {
  const mirrored = { 'mcp-method': body.method, 'mcp-name': body.params?.name ?? body.params?.taskId };
  return wire.request({
    body,
    headers: defined({ ...POST, 'mcp-protocol-version': MODERN_REVISION, ...mirrored, ...more }),
  });
}

/** Posts to a server that has shown itself to be of 2026-07-28. */
export function modern(wire) {
  modernPost(wire, modernAsk(0, 'server/discover')).json(discovered(0));
  return (body, more = {}) => modernPost(wire, body, more);
}

export const modernPipe = (wire) =>
  wire.channel('stdio').client(modernAsk(0, 'server/discover')).server(discovered(0));

/** Makes the transcript that of a source with these blind spots. */
export const blind = (wire, ...blindSpots) => (Object.assign(wire.options, { blindSpots }), wire);

const { messages, lifecycle, transports, schema, server } = RULE_SETS;
const rulesOf = (sets) => sets.flatMap(({ rules }) => rules);
const about = (rules) => (finding) => rules.some(({ id }) => id === finding.rule);

/** The rules on shapes and tools. */
export const PAYLOAD_RULES = rulesOf([...schema, ...server].filter((set) => set !== LOGGING));

export const mcpFindings = (engine) => engine.findings().filter(about(MCP_RULES));

export const baseFindings = (engine) =>
  engine.findings().filter(about(rulesOf([...messages, ...lifecycle, ...transports])));

/** Shows whether an absence of findings about shapes and tools is for want of looking. */
export const unobservedPayloadRules = (engine) => engine.unobserved().filter(about(PAYLOAD_RULES));

export async function written(write) {
  const wire = new Transcript();
  write(wire);
  return wire.read();
}

/** For a transcript in which the other side is at fault too. */
export const alongWith = (other, write) => Object.assign(write, { other });

/** As `testRules`, and stricter: a fault draws just one finding, and what passes draws not even a warning. */
export function testBaseRules(sets, cases) {
  testRules(rulesOf(sets), cases, (engine, ids, { other = [] }) => {
    const found = baseFindings(engine).flatMap(({ rule, count }) => Array(count).fill(rule));
    expect(found.sort()).toEqual((ids.length > 0 ? ids.concat(other) : []).sort());
  });
}
