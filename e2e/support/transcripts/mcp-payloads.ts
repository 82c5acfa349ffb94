/** Well-behaved MCP over Streamable HTTP, for transcripts in which only a payload is at fault. */
import { rpc, Transcript } from './transcript';

export const MODERN = '2026-07-28';

const key = (name) => `io.modelcontextprotocol/${name}`;
const PEER = { name: 'peer', version: '1' };
const OFFER = { elicitation: { form: {}, url: {} }, sampling: {}, roots: {} };
const SERVED = { tools: { listChanged: true }, prompts: {}, resources: {}, logging: {}, completions: {} };
const CACHEABLE = /\/list$|^resources\/read$|^server\/discover$/;

/** One client's side of a transcript. A legacy one shakes hands first. */
export function talk(wire, revision = MODERN, { session = 's', headers = {} } = {}) {
  const isModern = revision === MODERN;
  const base = {
    accept: 'application/json, text/event-stream',
    'content-type': 'application/json',
    ...headers,
  };
  const common = {
    ...base,
    'mcp-protocol-version': revision,
    ...(!isModern && { 'mcp-session-id': session }),
  };
  const post = (message, more = {}) => wire.request({ body: rpc(message), headers: { ...common, ...more } });
  const send = (message) => post(message).head(202).end();
  let ids = 0;

  if (!isModern) {
    const capabilities = { ...SERVED, tasks: { requests: { tools: { call: {} } } } };
    const params = { protocolVersion: revision, capabilities: OFFER, clientInfo: PEER };
    const result = { protocolVersion: revision, capabilities, serverInfo: PEER };
    wire
      .request({ body: rpc({ id: 0, method: 'initialize', params }), headers: base })
      .json(rpc({ id: 0, result }), 200, { 'mcp-session-id': session });
    send({ method: 'notifications/initialized' });
  }

  /** Sends a request, and leaves its stream open. */
  function begin(method, params = {}) {
    const id = ++ids;
    const _meta = {
      [key('protocolVersion')]: revision,
      [key('clientInfo')]: PEER,
      [key('clientCapabilities')]: { ...OFFER, extensions: { [key('tasks')]: {} } },
      [key('logLevel')]: 'debug',
    };
    const name = params.name ?? params.uri ?? params.taskId;
    const mirrored = { 'mcp-method': method, ...(typeof name === 'string' && { 'mcp-name': name }) };
    const stream = (
      isModern ? post({ id, method, params: { _meta, ...params } }, mirrored) : post({ id, method, params })
    ).stream();
    const hints = CACHEABLE.test(method) && { ttlMs: 0, cacheScope: 'private' };
    const usual = isModern && { resultType: 'complete', _meta: { [key('serverInfo')]: PEER }, ...hints };
    const call = {
      emit: (message) => (stream.event(rpc(message)), call),
      /** The server's own request, and the client's answer. */
      question: (asked, about, result) => (
        call.emit({ id: `q${id}`, method: asked, params: about }),
        send({ id: `q${id}`, result }),
        call
      ),
      answer: (result) => (call.emit({ id, result: { ...usual, ...result } }), stream.end(), client),
      refuse: (error) => (call.emit({ id, error }), stream.end(), client),
    };
    return call;
  }

  const client = {
    begin,
    ask: (method, params, result) => begin(method, params).answer(result),
    list: (...tools) => client.ask('tools/list', {}, { tools }),
    call: (result, name = 'probe') => client.ask('tools/call', { name }, { content: [], ...result }),
  };
  return client;
}

export const tool = (more = {}) => ({ name: 'probe', inputSchema: { type: 'object' }, ...more });

/** An engine that has read what `write` puts into a transcript. */
export function heard(write, options = {}) {
  const wire = new Transcript(options);
  write(wire);
  return wire.read();
}

/** Every finding of the given rules, repeats too. */
export const findingsOf = (engine, rules) =>
  engine
    .findings()
    .filter(({ rule }) => rules.some(({ id }) => id === rule))
    .flatMap((finding) => engine.repeatsOf(finding));
