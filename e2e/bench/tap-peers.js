/** The processes around a tap in its benchmark: the least server that answers, and the least pipe. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer as createHttpServer } from 'node:http';
import { connect, createServer } from 'node:net';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';

const [role, target, command, ...args] = process.argv.slice(2);
const EVENTS_PER_WRITE = 100;
const TOOLS = [{ name: 'add', annotations: { readOnlyHint: true } }];

function answer({ id, method, params }) {
  if (method === 'tools/list') return JSON.stringify({ jsonrpc: '2.0', id, result: { tools: TOOLS } });
  const sum = params.arguments.a + params.arguments.b;
  const result = { content: [{ type: 'text', text: String(sum) }], structuredContent: { sum } };
  return JSON.stringify({ jsonrpc: '2.0', id, result });
}

async function flood(output, request, frame) {
  const { events, message } = request.params.arguments;
  for (let progress = 0; progress < events;) {
    let frames = '';
    for (const end = progress + EVENTS_PER_WRITE; progress < end; progress++) {
      const params = { progressToken: request.id, progress, total: events, message };
      frames += frame(JSON.stringify({ jsonrpc: '2.0', method: 'notifications/progress', params }));
    }
    if (!output.write(frames)) await once(output, 'drain');
  }
  output.write(frame(answer(request)));
}

function serveLine(line) {
  const request = JSON.parse(line);
  if (request.params?.arguments.events) void flood(process.stdout, request, (json) => `${json}\n`);
  else process.stdout.write(`${answer(request)}\n`);
}

async function servePost(post, response) {
  const request = JSON.parse(await text(post));
  if (!request.params?.arguments.events)
    return void response.setHeader('Content-Type', 'application/json').end(answer(request));
  response.setHeader('Content-Type', 'text/event-stream');
  await flood(response, request, (json) => `event: message\ndata: ${json}\n\n`);
  response.end();
}

const listen = (server) =>
  server.listen(0, '127.0.0.1', () => console.log(`http://127.0.0.1:${server.address().port}/mcp`));

if (role === 'stdio-server') {
  createInterface(process.stdin).on('line', serveLine);
} else if (role === 'http-server') {
  listen(createHttpServer({ keepAliveTimeout: 0 }, servePost));
} else if (target === '--') {
  const server = spawn(command, args);
  process.stdin.pipe(server.stdin);
  server.stdout.pipe(process.stdout);
} else {
  const address = { host: '127.0.0.1', port: Number(new URL(target).port), noDelay: true };
  listen(createServer({ noDelay: true }, (client) => client.pipe(connect(address)).pipe(client)));
}
