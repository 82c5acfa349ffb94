/** Traffic for the commands that read files, in the layouts that other tools write. */
import { createWriteStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';

const ADDRESS = 'http://127.0.0.1:3000/mcp';
const REVISION = '2025-11-25';
const START = Date.UTC(2026, 0, 1);

const rpc = (members) => JSON.stringify({ jsonrpc: '2.0', ...members });
const listed = (headers) => Object.entries(headers).map(([name, value]) => ({ name, value }));

const tool = (index, type) => ({
  name: `search_${index}`,
  description: `Searches shelf ${index} of the warehouse, and returns the parts that match the query.`,
  inputSchema: {
    type: 'object',
    properties: { query: { type: 'string', description: 'What to look for' }, limit: { type } },
    required: ['query'],
  },
});

/** One session of MCP, as pairs of a request and its answer. */
export function* session({ calls = 0, tools = 1, limitType = 'number', word = 'bolt' }) {
  const serverInfo = { name: 'warehouse', version: '1.0.0' };
  const clientInfo = { name: 'shopper', version: '1.0.0' };
  const pair = (id, method, params, result) => [rpc({ id, method, params }), rpc({ id, result })];
  yield pair(
    0,
    'initialize',
    { protocolVersion: REVISION, capabilities: {}, clientInfo },
    { protocolVersion: REVISION, capabilities: { tools: {} }, serverInfo },
  );
  yield [rpc({ method: 'notifications/initialized' })];
  yield pair(1, 'tools/list', {}, { tools: Array.from({ length: tools }, (_, at) => tool(at, limitType)) });
  for (let call = 0; call < calls; call++) {
    const query = `${word} ${call}`;
    const content = [{ type: 'text', text: `Found ${query}` }];
    yield pair(call + 2, 'tools/call', { name: 'search_0', arguments: { query } }, { content });
  }
}

function entry([request, answer], index, { isStream = false, sent = {}, received = {} }) {
  const mimeType = isStream ? 'text/event-stream' : 'application/json';
  const text = answer && isStream ? `event: message\ndata: ${answer}\n\n` : (answer ?? '');
  const sessionId = { 'mcp-session-id': '6f1d2c0e-8a47-4b5e-9c3d-2e7f5a1b9d40' };
  return {
    startedDateTime: new Date(START + 5 * index).toISOString(),
    time: 3,
    request: {
      method: 'POST',
      url: ADDRESS,
      httpVersion: 'HTTP/1.1',
      headers: listed({
        'content-type': 'application/json',
        accept: 'application/json, text/event-stream',
        ...(index > 0 && { ...sessionId, 'mcp-protocol-version': REVISION }),
        ...sent,
      }),
      postData: { mimeType: 'application/json', text: request },
      bodySize: Buffer.byteLength(request),
    },
    response: {
      status: answer ? 200 : 202,
      statusText: answer ? 'OK' : 'Accepted',
      httpVersion: 'HTTP/1.1',
      headers: listed({ ...(answer && { 'content-type': mimeType }), ...sessionId, ...received }),
      content: { size: Buffer.byteLength(text), mimeType, text },
    },
    cache: {},
    timings: { send: 0, wait: 2, receive: 1 },
  };
}

/** About 1 kB a call: JSON answers, few headers and no white space. */
export function* compactHar(pairs) {
  let index = 0;
  yield '{"log":{"version":"1.2","creator":{"name":"a proxy","version":"1"},"entries":[';
  for (const pair of pairs) yield (index > 0 ? ',' : '') + JSON.stringify(entry(pair, index++, {}));
  yield ']}}';
}

/** About 3 kB a call, as a browser writes it: indented, with its own headers, and with answers as SSE. */
export function* browserHar(pairs) {
  let index = 0;
  yield '{\n  "log": {\n    "version": "1.2",\n    "creator": { "name": "WebInspector" },\n    "entries": [';
  for (const pair of pairs) {
    const sent = {
      'Accept-Encoding': 'gzip, deflate, br, zstd',
      'Accept-Language': 'en-GB,en;q=0.9',
      'Content-Length': String(Buffer.byteLength(pair[0])),
      Host: '127.0.0.1:3000',
      Origin: 'http://127.0.0.1:3000',
      'Sec-Fetch-Mode': 'cors',
      'User-Agent': 'Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/156.0.0.0',
    };
    const received = { 'Cache-Control': 'no-cache', Date: new Date(START + 5 * index).toUTCString() };
    const text = JSON.stringify(entry(pair, index, { isStream: true, sent, received }), undefined, 2);
    yield `${index++ > 0 ? ',' : ''}\n${text}`.replaceAll('\n', '\n      ');
  }
  yield '\n    ]\n  }\n}';
}

export function* stdioLog(pairs) {
  for (const pair of pairs) yield `${pair.join('\n')}\n`;
}

export async function written(path, pieces) {
  await pipeline(pieces, createWriteStream(path));
  return path;
}
