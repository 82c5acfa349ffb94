import { once } from 'node:events';
import { request } from 'node:http';
import { WebSocket, WebSocketServer } from 'ws';
import { CONTROL, startHostileAgent, startHostileMcp } from '../servers';
import { expect, test } from '../support/fixtures';

async function inertOutcome(running, server) {
  const { status, stdout, stderr } = await running.outcome();
  expect.soft(stdout + stderr).not.toMatch(CONTROL);
  expect.soft(stdout + stderr).not.toMatch(/^forged line/m);
  expect(server.bait.received).toEqual([]);
  return { status, stdout, stderr };
}

test('call, also where its output is piped', async ({ cli, serve }) => {
  const [mcp, agent] = [await serve(startHostileMcp()), await serve(startHostileAgent())];
  const locked = await serve(startHostileMcp('/locked'));
  const call = (server, ...args) => inertOutcome(cli(['call', server.url, ...args]), server);
  const [shown, ...others] = await Promise.all([
    ...['show', 'ask', 'fail'].map((name) => call(mcp, 'tools/call', JSON.stringify({ name }))),
    call(agent, 'message', 'go'),
    call(locked, 'tools/list'),
  ]);
  expect(JSON.parse(shown.stdout).content[0].text).toBe(mcp.text);
  expect(Object.keys(JSON.parse(shown.stdout))).toContain('__proto__');
  expect(others.map(({ status }) => status)).toEqual([1, 1, 1, 2]);
  for (const { stderr } of others) expect(stderr).toContain('<img data-hostile');
});

test('check', async ({ cli, serve }) => {
  const servers = [await serve(startHostileMcp()), await serve(startHostileAgent())];
  const reports = await Promise.all(
    servers.map((server) => inertOutcome(cli(['check', server.url]), server)),
  );
  for (const { stdout } of reports) expect(stdout).toContain(String.raw`\u202e\u001b]0;title\u0007\u009b2J`);
});

test('tap tells nothing of it, and passes all of it on', async ({ cli, serve }) => {
  const server = await serve(startHostileMcp());
  const tap = cli(['tap', server.url, '--listen', '0', '--port', '0']);
  const ask = async (url) => {
    const body = JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name: 'show' } });
    const response = await new Promise((resolve) => request(url, { method: 'POST' }, resolve).end(body));
    const { rawHeaders, statusMessage } = response;
    const headers = ['__proto__', 'constructor'].map((name) => [
      rawHeaders.includes(name),
      rawHeaders[rawHeaders.indexOf(name) + 1],
    ]);
    return { statusMessage, headers, text: Buffer.concat(await response.toArray()).toString() };
  };
  expect(await ask(await tap.tapUrl())).toEqual(await ask(server.url));
  await tap.stop();
  expect((await inertOutcome(tap, server)).stdout).not.toContain('hostile');
});

test('tap passes on each byte of a socket’s headers', async ({ cli, serve }) => {
  const sockets = await serve(new WebSocketServer({ host: '127.0.0.1', port: 0 }));
  await expect.poll(() => sockets.address()).not.toBeNull();
  sockets.on('headers', (lines) => lines.push('x-note: \u009bé'));
  const url = `ws://127.0.0.1:${sockets.address().port}/`;
  const noteAt = async (address) => {
    const socket = new WebSocket(address);
    const [[{ headers }]] = await Promise.all([once(socket, 'upgrade'), once(socket, 'open')]);
    socket.close();
    return headers['x-note'];
  };
  const tap = cli(['tap', url, '--listen', '0', '--port', '0']);
  expect(await noteAt(await tap.tapUrl())).toBe(await noteAt(url));
});
