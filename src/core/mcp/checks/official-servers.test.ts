/** Ordinary traffic of the official SDKs, with Wirelens as the client and with theirs. */
import { Client, SSEClientTransport, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { Client as OlderClient } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport as OlderTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { describe, expect, it } from 'vitest';
import { opened } from '../../../../../e2e/fixtures/files';
import {
  everythingStdio,
  startEverything,
  startFullMcp,
  startModernMcp,
  startSessionMcp,
  startSocketMcp,
  startSseMcp,
  stdioMcp,
} from '../../../../e2e/servers/index';
import { connected, connectedToMock, connectedToProcess, serve } from '../../../../e2e/support/in-process';
import { conductFindings, INFO } from '../../../../e2e/support/mcp-conduct';
import { Transcript } from '../../../../e2e/support/transcript';
import {
  answering,
  event,
  greeting,
  mcpMock,
  openStream,
  sendError,
  textResult,
} from '../../../../e2e/support/wire';

const rulesOf = (engine) => conductFindings(engine).map(({ rule, message }) => `${rule}: ${message}`);

const HTTP_SERVERS = {
  '2026-07-28': () => startModernMcp(),
  '2026-07-28 alone': () => startModernMcp({ modernOnly: true }),
  'a resumable session': () => startSessionMcp({ resumable: true }),
  'a session in plain JSON': () => startSessionMcp({ version: '2025-06-18', json: true }),
  '2025-03-26': () => startSessionMcp({ version: '2025-03-26' }),
  'HTTP+SSE': () => startSseMcp(),
  'the reference server': () => startEverything(),
  'the reference server on HTTP+SSE': () => startEverything({ transport: 'sse' }),
};

const WORK = {
  add: { a: 1, b: 2 },
  slow: { steps: 2, stepMs: 1 },
  regional: { region: 'Zürich' },
  hang_up: {},
  'get-sum': { a: 1, b: 2 },
  'get-roots-list': {},
  'no-such-tool': {},
};
const workFor = (tools) =>
  Object.entries(WORK).filter(
    ([name]) => name === 'no-such-tool' || tools.some((tool) => tool.name === name),
  );

describe('with Wirelens as the client', () => {
  it.each([
    ...Object.entries(HTTP_SERVERS).map(([name, start]) => [name, () => connected(start())]),
    [
      'a legacy client of a modern server',
      () => connected(startModernMcp(), { pins: { version: '2025-11-25' } }),
    ],
    ['every feature', () => connected(startFullMcp())],
    [
      'a token',
      () =>
        connected(startSessionMcp({ token: 'secret-token' }), {
          headers: [['Authorization', 'Bearer secret-token']],
        }),
    ],
    ['a socket', () => connected(startSocketMcp())],
    ['a modern socket', () => connected(startSocketMcp({ version: '2026-07-28' }))],
    ['a process', () => connectedToProcess(stdioMcp())],
    ['the reference process', () => connectedToProcess(everythingStdio())],
  ])(
    '%s draws nothing, live or from a file',
    async (_, connect) => {
      const { engine, connection, run, until } = await connect();
      const ended = { state: expect.stringMatching(/completed|failed/) };
      for (const [name, values] of workFor((await engine.wholeCatalog(connection)).tools))
        await until(await run(name, values), ended);
      for (const method of ['ping', 'acme/unknown'])
        await until(await engine.request(connection, method, '{}'), ended);
      expect(rulesOf(engine)).toEqual([]);
      for (const format of ['wirelens', 'har']) {
        const file = await new Response(await engine.exported({ format })).text();
        expect(rulesOf((await opened(file)).engine)).toEqual([]);
      }
    },
    30_000,
  );

  it('reports stray stdout', async () => {
    const { engine } = await connectedToProcess(stdioMcp({ noise: true }));
    expect(conductFindings(engine)).toMatchObject([{ rule: 'mcp-stdio-stray-output', side: 'server' }]);
  });

  it('reports the reference server’s answer to a session that it does not know', async () => {
    const { engine, server, run, until } = await connected(startEverything());
    const id = server.received.at(-1).headers['mcp-session-id'];
    await fetch(server.url, { method: 'DELETE', headers: { 'mcp-session-id': id } });
    await until(await run('echo', { message: 'hi' }), { state: 'failed' });
    // Transports, Session Management: it "MUST respond to requests containing that session ID with HTTP 404".
    expect(conductFindings(engine)).toMatchObject([{ rule: 'mcp-session-gone-status' }]);
  }, 30_000);

  it('is not faulted for looking whether a server has undeclared tools', async () => {
    const initialize = answering(greeting({ capabilities: {} }));
    const toolless = await connectedToMock(
      mcpMock({ initialize, 'tools/list': (got, res) => sendError(res, got, -32601, 'No') }),
    );
    expect(rulesOf(toolless.engine)).toEqual([]);
    const forgetful = await connectedToMock(mcpMock({ initialize }));
    expect(conductFindings(forgetful.engine)).toMatchObject([{ rule: 'mcp-capability-undeclared' }]);
  });

  it('reports an unterminated event that the user chose to read', async () => {
    const unended = ({ body }, res) =>
      openStream(res).end(event({ id: body.id, result: textResult('ok') }).trimEnd());
    const { engine, run, until } = await connectedToMock(mcpMock({ 'tools/call': unended }), {
      pins: { acceptsUnterminated: true },
    });
    await until(await run(), { output: 'ok' });
    expect(conductFindings(engine)).toMatchObject([{ rule: 'mcp-event-unterminated' }]);
  });
});

/** A fetch that writes down what passes, as a tap would. */
const tapping =
  (wire) =>
  async (url, init = {}) => {
    // A closed client may still try to reconnect, but that request never leaves it.
    init.signal?.throwIfAborted();
    const headers = Object.fromEntries(new Headers(init.headers));
    const reply = wire.request({
      method: init.method ?? 'GET',
      url: String(url),
      headers,
      body: init.body ?? '',
    });
    const response = await fetch(url, init);
    reply.head(response.status, Object.fromEntries(response.headers));
    const [ours, theirs] = response.body?.tee() ?? [[], null];
    const decoder = new TextDecoder();
    void (async () => {
      for await (const bytes of ours) reply.write(decoder.decode(bytes, { stream: true }));
    })().then(
      () => reply.end(),
      () => reply.end('client'),
    );
    return new Response(theirs, response);
  };

describe('with the official clients, two at once', () => {
  const CLIENTS = {
    negotiating: () => [
      new Client(INFO, { versionNegotiation: { mode: 'auto' } }),
      StreamableHTTPClientTransport,
    ],
    legacy: () => [new Client(INFO), StreamableHTTPClientTransport],
    older: () => [new OlderClient(INFO), OlderTransport],
    sse: () => [new Client(INFO), SSEClientTransport],
  };

  it.each([
    ['2026-07-28', 'negotiating', 'older'],
    ['2026-07-28 alone', 'negotiating', 'negotiating'],
    ['a resumable session', 'negotiating', 'older'],
    ['a session in plain JSON', 'legacy', 'older'],
    ['2025-03-26', 'negotiating', 'older'],
    ['HTTP+SSE', 'sse', 'sse'],
    ['the reference server', 'negotiating', 'older'],
  ])(
    '%s draws nothing from a %s and a %s one',
    async (name, ...kinds) => {
      const server = await serve(HTTP_SERVERS[name]());
      const wire = new Transcript({ address: server.url });
      async function work(kind) {
        const [client, Transport] = CLIENTS[kind]();
        const transport = new Transport(new URL(server.url), { fetch: tapping(wire) });
        await client.connect(transport);
        for (const [tool, values] of workFor((await client.listTools()).tools))
          await client
            .callTool({ name: tool, arguments: values })
            .catch((error) => expect(tool, error.message).toBe('no-such-tool'));
        await transport.terminateSession?.();
        await client.close();
      }
      await Promise.all(kinds.map(work));
      const engine = await wire.read();
      expect(engine.operations().filter(({ state }) => state === 'completed').length).toBeGreaterThanOrEqual(
        2,
      );
      expect(rulesOf(engine)).toEqual([]);
    },
    30_000,
  );
});
