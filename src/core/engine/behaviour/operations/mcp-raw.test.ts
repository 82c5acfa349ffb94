import { describe, expect, it } from 'vitest';
import { startMock } from '../../../../../e2e/servers/http/mock';
import { startModernMcp } from '../../../../../e2e/servers/mcp/modern';
import { startSessionMcp } from '../../../../../e2e/servers/mcp/session';
import { startSocketMcp } from '../../../../../e2e/servers/mcp/socket';
import { startSseMcp } from '../../../../../e2e/servers/mcp/sse';
import { stdioMcp } from '../../../../../e2e/servers/mcp/stdio/command';
import {
  connected,
  connectedToMock,
  connectedToProcess,
  serve,
} from '../../../../../e2e/support/in-process/engine';
import { mcpMock, requestsFor } from '../../../../../e2e/support/wire';
import { decodeUtf8, encodeUtf8 } from '../../../framing/bytes';

const edited = (request, edit) => ({ ...request, body: encodeUtf8(edit(decodeUtf8(request.body))) });
const firstRow = async ({ shown }, id) => (await shown(`task:${id}`))[0].row;

describe.each([
  ['2026 HTTP', () => connected(startModernMcp()), 'failed'],
  ['a session', () => connected(startSessionMcp()), 'failed'],
  ['HTTP+SSE', () => connected(startSseMcp()), 'failed'],
  ['a WebSocket', () => connected(startSocketMcp()), 'completed'],
  ['stdio', () => connectedToProcess(stdioMcp()), 'completed'],
])('raw mode on %s', (_, open, malformedState) => {
  it('sends its template, malformed bytes, and a row again, edited or not', async () => {
    const app = await open();
    const { engine, connection, run, until, server } = app;
    const template = await engine.rawTemplate(connection);
    await until(await engine.sendRaw(connection, template), {
      state: 'completed',
      output: expect.stringMatching(/^\{/),
    });

    const body = new Uint8Array([...encodeUtf8('{"a":'), 0x00, 0x0a]);
    const malformed = await engine.sendRaw(connection, { ...template, body });
    await until(malformed, { state: malformedState });
    expect((await engine.payload(await firstRow(app, malformed))).raw.bytes).toEqual(body);
    if (server) await expect.poll(() => server.received.at(-1).text).toBe('{"a":\0\n');

    const id = await run('add', { a: 1, b: 2 });
    await until(id, { output: '3' });
    const row = await firstRow(app, id);
    await until(await engine.resend(row), { output: '3' });
    const changed = await engine.sendRaw(
      connection,
      edited(await engine.rawTemplate(connection, row), (text) => text.replace('"b":2', '"b":40')),
    );
    await until(changed, { state: 'completed' });
    expect(JSON.parse(await engine.result(changed)).structuredContent).toEqual({ sum: 41 });
    await until(await engine.resend(await firstRow(app, changed)), { output: expect.stringContaining('41') });
  });
});

describe('a raw request', () => {
  it('has its own headers over the connection’s, and its failure leaves the session alone', async () => {
    const { engine, connection, until, server, notes } = await connected(startSessionMcp(), {
      headers: [
        ['X-A', 'usual'],
        ['X-B', 'kept'],
      ],
    });
    const headers = [
      ['mcp-session-id', 'made-up'],
      ['x-a', 'raw'],
    ];
    const id = await engine.sendRaw(connection, { ...(await engine.rawTemplate(connection)), headers });
    await until(id, { state: 'failed', output: expect.stringContaining('Session not found') });
    const [ping] = requestsFor(server, 'ping');
    expect(ping.headers).toMatchObject({ 'x-a': 'raw', 'x-b': 'kept' });
    expect(ping.headers['content-type']).toBeUndefined();
    expect(await notes()).toEqual([]);
  });

  it('may be a 2025-03-26 batch, each of whose answers is a row', async () => {
    const { engine, connection, rows } = await connected(startSessionMcp({ version: '2025-03-26' }));
    const batch = ['a', 'b'].map((id) => ({ jsonrpc: '2.0', id, method: 'ping' }));
    const id = await engine.sendRaw(
      connection,
      edited(await engine.rawTemplate(connection), () => JSON.stringify(batch)),
    );
    await expect
      .poll(() => rows(`task:${id} method:ping`))
      .toMatchObject([{ kind: 'request' }, { kind: 'request' }, { kind: 'response' }, { kind: 'response' }]);
  });

  it('may be HTTP beside a WebSocket', async () => {
    const { engine, connection, until, server } = await connected(startSocketMcp());
    const request = {
      ...(await engine.rawTemplate(connection)),
      method: 'POST',
      url: server.url.replace('ws', 'http'),
    };
    await until(await engine.sendRaw(connection, request), {
      state: 'failed',
      output: expect.stringContaining('426'),
    });
  });

  it('may have any method beside HTTP+SSE', async () => {
    const { engine, connection, until } = await connected(startSseMcp());
    const request = { ...(await engine.rawTemplate(connection)), method: 'SEND' };
    await until(await engine.sendRaw(connection, request), {
      state: 'failed',
      output: expect.stringContaining('HTTP 400'),
    });
  });

  it('can be let go', async () => {
    const { engine, connection, until, server } = await connectedToMock(mcpMock({ ping() {} }));
    const id = await engine.sendRaw(connection, await engine.rawTemplate(connection));
    await expect.poll(() => requestsFor(server, 'ping')).toHaveLength(1);
    engine.cancel(id);
    await until(id, { state: 'canceled' });
    await expect.poll(() => requestsFor(server, 'ping')[0].aborted).toBe(true);
  });

  it('is refused unsent if it leaves the connection or HTTP cannot carry it', async () => {
    const other = await serve(startMock(mcpMock()));
    const { engine, connection } = await connectedToMock(mcpMock());
    const template = await engine.rawTemplate(connection);
    for (const [change, words] of [
      [{ url: other.url }, 'stays inside this connection'],
      [{ method: 'PO ST' }, 'not an HTTP method'],
      [{ method: 'GET' }, 'has no body'],
      [{ headers: [['X-A', 'a\r\nb']] }, 'line break'],
      [{ headers: [['X A', 'a']] }, 'not a valid header name'],
    ]) {
      await expect(engine.sendRaw(connection, { ...template, ...change })).rejects.toThrow(words);
    }
    expect(engine.operations()).toEqual([]);
    expect(other.received).toEqual([]);
  });
});

it.each([
  ['HTTP+SSE', startSseMcp],
  ['a WebSocket', startSocketMcp],
])('sends a call again from the row of its answer on %s', async (_, start) => {
  const { engine, run, until, shown } = await connected(start());
  const id = await run('add', { a: 1, b: 2 });
  await until(id, { output: '3' });
  const [{ row }] = await shown(`task:${id} method:tools/call dir:in`);
  await until(await engine.resend(row), { method: 'tools/call', output: '3' });
});

describe('a snippet', () => {
  it.each(['curl', 'fetch'])('for %s has the request, and credentials only if asked', async (language) => {
    const app = await connected(startSessionMcp({ token: 'hush' }), {
      headers: [['Authorization', 'Bearer hush']],
    });
    const row = await firstRow(app, await app.run('add', { a: 1, b: 2 }));
    const bare = await app.engine.snippet(row, language, false);
    expect(bare).toContain(app.server.url);
    expect(bare).toContain('tools/call');
    expect(bare).not.toContain('hush');
    expect(await app.engine.snippet(row, language, true)).toContain('Bearer hush');
  });

  it('is refused for a message on a socket', async () => {
    const app = await connected(startSocketMcp());
    const row = await firstRow(app, await app.run('add', { a: 1, b: 2 }));
    await expect(app.engine.snippet(row, 'curl', false)).rejects.toThrow('curl and fetch cannot');
  });
});
