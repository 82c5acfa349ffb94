// An MCP 2025-11-25 load server, with no SDK to slow it down.
//   node --import tsx e2e/servers/flood/main.ts <port> [--tools N] [--events logs|chinese|structured|status]
// POST /mcp has the tools flood {count, bytes, perSecond} and big {megabytes}; agent.ts is an A2A agent at
// the same origin; probes.ts has the other routes.
import type { IncomingMessage, ServerResponse } from 'node:http';
import { json } from 'node:stream/consumers';
import { parseArgs } from 'node:util';
import { listen } from '../http/listen';
import { cardAt, streamChunks, type Send } from './agent';
import { PROBES } from './probes';
import { callTool, listTools, stats, type ToolCall } from './tools';
import { clamp, sendJson } from './wire';

interface Message {
  id?: unknown;
  method?: string;
  params: ToolCall;
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { tools: { type: 'string' }, events: { type: 'string', default: 'logs' } },
});
const port = Number(positionals[0]);
if (!Number.isInteger(port)) {
  console.error('usage: main.ts <port> [--tools N]');
  process.exit(2);
}

const RESULTS: Record<string, object> = {
  initialize: {
    protocolVersion: '2025-11-25',
    capabilities: { tools: {}, logging: {} },
    serverInfo: { name: 'flood-server', version: '1.0.0' },
  },
  ping: {},
  'logging/setLevel': {},
  'tools/list': { tools: listTools(clamp(values.tools, 2, 100_000)) },
};

async function answer(res: ServerResponse, { id, method, params }: Message): Promise<void> {
  if (method === 'notifications/cancelled')
    Object.assign(stats, { cancels: stats.cancels + 1, canceledAt: Date.now() });
  if (id === undefined || !method) return void res.writeHead(202).end();
  if (method === 'tools/call') return callTool(res, id, params, values.events);
  const result = RESULTS[method];
  const outcome = result ? { result } : { error: { code: -32601, message: 'Method not found' } };
  sendJson(res, { jsonrpc: '2.0', id, ...outcome });
}

async function route(req: IncomingMessage, res: ServerResponse): Promise<unknown> {
  // Credentials are allowed, which rules out "*", because they decide which connection pool a browser uses.
  res.setHeader('Access-Control-Allow-Origin', req.headers.origin ?? '*');
  res.setHeader('Access-Control-Allow-Credentials', 'true');
  res.setHeader('Access-Control-Allow-Methods', 'GET, POST, DELETE');
  res.setHeader('Access-Control-Allow-Headers', req.headers['access-control-request-headers'] ?? '*');
  if (req.method === 'OPTIONS') return res.writeHead(204).end();

  const { pathname, searchParams } = new URL(req.url ?? '/', 'http://127.0.0.1');
  const probe = PROBES[pathname];
  if (probe) return probe(res, searchParams);
  if (pathname === '/.well-known/agent-card.json') return sendJson(res, cardAt(url));
  if (pathname === '/rpc') return streamChunks(res, (await json(req)) as Send, values.events);
  if (pathname !== '/mcp') return res.writeHead(404).end();
  if (req.method !== 'POST') return res.writeHead(405).end();
  return answer(res, (await json(req)) as Message);
}

const { url } = await listen((req, res) => {
  route(req, res).catch((error: unknown) => {
    if (res.headersSent) res.destroy();
    else sendJson(res, { jsonrpc: '2.0', id: null, error: { code: -32600, message: String(error) } }, 400);
  });
}, port);
console.log(`listening on ${url}/mcp`);
