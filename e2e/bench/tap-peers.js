/** The processes around a tap in its benchmark: the least server that answers, and the least pipe. */
import { spawn } from 'node:child_process';
import { createServer as createHttpServer } from 'node:http';
import { connect, createServer } from 'node:net';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';

const [role, target, command, ...args] = process.argv.slice(2);

function answer(request) {
  const { id, params } = JSON.parse(request);
  const sum = params.arguments.a + params.arguments.b;
  const result = { content: [{ type: 'text', text: String(sum) }], structuredContent: { sum } };
  return JSON.stringify({ jsonrpc: '2.0', id, result });
}

const listen = (server) =>
  server.listen(0, '127.0.0.1', () => console.log(`http://127.0.0.1:${server.address().port}/mcp`));

if (role === 'stdio-server') {
  createInterface(process.stdin).on('line', (line) => process.stdout.write(`${answer(line)}\n`));
} else if (role === 'http-server') {
  listen(
    createHttpServer(async (request, response) =>
      response.setHeader('Content-Type', 'application/json').end(answer(await text(request))),
    ),
  );
} else if (target === '--') {
  const server = spawn(command, args);
  process.stdin.pipe(server.stdin);
  server.stdout.pipe(process.stdout);
} else {
  const address = { host: '127.0.0.1', port: Number(new URL(target).port), noDelay: true };
  listen(createServer({ noDelay: true }, (client) => client.pipe(connect(address)).pipe(client)));
}
