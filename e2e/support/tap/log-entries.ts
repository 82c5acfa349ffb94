/** Entries of a tap's log, written by hand, for tests of what is done with them. */

export const ADDRESS = 'stdio:server';
export const line = (members) => `${JSON.stringify({ jsonrpc: '2.0', ...members })}\n`;
export const call = (id, more = {}) =>
  line({ id, method: 'tools/call', params: { name: `tool${id}`, arguments: more } });
export const result = (id, text = `answer ${id}`) =>
  line({ id, result: { content: [{ type: 'text', text }] } });

/** What a tap of a process sees: each item is a line that the client sent, or `[bytes]` from the server. */
export function stdio(...items) {
  const request = { type: 'request', connection: '', cause: {}, url: ADDRESS, headers: [] };
  return [
    [{ ...request, exchange: 1, method: 'START', channel: 'stdio' }, ''],
    [{ type: 'response', exchange: 1, status: 200, statusText: 'started', headers: [] }, ''],
    ...items.map((item, index) =>
      Array.isArray(item)
        ? [{ type: 'chunk', exchange: 1 }, item[0]]
        : [{ ...request, exchange: index + 2, method: 'SEND', carrier: 1 }, item],
    ),
  ].map(([observation, text], at) => [{ ...observation, at }, Buffer.from(text)]);
}

/** An `initialize` over HTTP, whose answer gives this session id. */
export function handshake(sessionId) {
  const json = ['content-type', 'application/json'];
  const request = { type: 'request', connection: '', cause: {}, method: 'POST', url: 'http://a.test/mcp' };
  const about = { protocolVersion: '2025-11-25', capabilities: {} };
  return [
    [{ ...request, headers: [json] }, line({ id: 0, method: 'initialize', params: about })],
    [{ type: 'response', status: 200, statusText: 'OK', headers: [json, ['Mcp-Session-Id', sessionId]] }, ''],
    [{ type: 'chunk' }, line({ id: 0, result: about })],
    [{ type: 'close', by: 'server' }, ''],
  ].map(([observation, text], at) => [{ ...observation, exchange: 1, at }, Buffer.from(text)]);
}

export function callOverSse(endpoint) {
  const request = { type: 'request', connection: '', cause: {}, headers: [['accept', 'text/event-stream']] };
  const response = { type: 'response', statusText: '', headers: [] };
  return [
    [{ ...request, exchange: 1, method: 'GET', url: 'http://a.test/sse' }, ''],
    [{ ...response, exchange: 1, status: 200, headers: [['content-type', 'text/event-stream']] }, ''],
    [{ type: 'chunk', exchange: 1 }, `event: endpoint\ndata: ${endpoint}\n\n`],
    [{ ...request, exchange: 2, method: 'POST', url: `http://a.test${endpoint}` }, call(1)],
    [{ ...response, exchange: 2, status: 202 }, ''],
    [{ type: 'close', exchange: 2, by: 'server' }, ''],
    [{ type: 'chunk', exchange: 1 }, `event: message\ndata: ${result(1)}\n`],
  ].map(([observation, text], at) => [{ ...observation, at }, Buffer.from(text)]);
}
