import { describe, expect, it } from 'vitest';
import { startModernMcp } from '../../../../../e2e/servers/mcp/modern';
import { startSessionMcp } from '../../../../../e2e/servers/mcp/session';
import { startSocketMcp } from '../../../../../e2e/servers/mcp/socket';
import { startSseMcp } from '../../../../../e2e/servers/mcp/sse';
import { connected, connectedToMock, serve, tryMock } from '../../../../../e2e/support/in-process/engine';
import {
  answering,
  greeting,
  mcpMock,
  openStream,
  requestsBy,
  requestsFor,
  sendError,
  sendJson,
  textResult,
  withGet,
} from '../../../../../e2e/support/wire';

const PAUSES = [1000, 2000, 4000];
const portOf = ({ url }) => Number(new URL(url).port);
const isBack = (notes) => expect.poll(notes).toContain('reconnected · No call was sent again.');

/** Issues s1, s2…; `refuse` answers any id but the latest, and `forget` makes that one stale too. */
function sessions(refuse, handlers = {}) {
  let count = 0;
  let current;
  const initialize = ({ body }, res) =>
    sendJson(res, { jsonrpc: '2.0', id: body.id, result: greeting() }, 200, {
      'mcp-session-id': (current = `s${++count}`),
    });
  const mock = mcpMock({ initialize, 'tools/call': answering(textResult('fine')), ...handlers });
  const handler = (got, res) =>
    [undefined, current].includes(got.headers['mcp-session-id']) ? mock(got, res) : refuse(res);
  return Object.assign(handler, { forget: () => (current = undefined) });
}

describe('a forgotten session', () => {
  it.each([
    ['a bare 404', (res) => res.writeHead(404).end(), []],
    [
      '400 that names the session',
      (res) => sendError(res, {}, -32000, 'No valid session ID', 400),
      ['mcp-session-gone-status'],
    ],
    [
      '400 in words of its own',
      (res) => res.writeHead(400).end('Sitzung abgelaufen'),
      ['mcp-session-gone-status'],
    ],
    [
      '400 that does not',
      (res) => sendError(res, {}, -32000, 'Server not initialized', 400),
      ['mcp-session-gone-status'],
    ],
  ])('told by %s is replaced, and the call is not sent again', async (_, refuse, rules) => {
    const mock = sessions(refuse);
    const { engine, run, until, notes, server } = await connectedToMock(mock);
    mock.forget();
    await until(await run(), { state: 'failed' });
    await isBack(notes);
    expect(await notes()).toContainEqual(expect.stringContaining('connection break · The session is gone'));
    await expect.poll(() => requestsFor(server, 'tools/list')).toHaveLength(2);
    await until(await run(), { output: 'fine' });
    const ids = (method) => requestsFor(server, method).map(({ headers }) => headers['mcp-session-id']);
    expect(ids('initialize')).toEqual([undefined, undefined]);
    expect(ids('tools/call')).toEqual(['s1', 's2']);
    expect(engine.findings().map(({ rule }) => rule)).toEqual(rules);
  });

  it('is noticed on the GET stream, and takes running calls with it', async () => {
    const { run, until, notes, server, clock, card } = await connected(startSessionMcp());
    const id = await run('slow', { steps: 600, stepMs: 20 });
    await expect.poll(() => card(id).progress).toBeDefined();
    clock.hurry(1000);
    await server.forgetSessions();
    await isBack(notes);
    expect(card(id).state).toBe('unknown');
    expect(card(id).controls.effects).toEqual({});
    await until(await run('add', { a: 1, b: 1 }), { output: '2' });
    expect(requestsFor(server, 'tools/call')).toHaveLength(2);
  });

  it.each([
    [400, -32602, 'session_id is required'],
    [404, -32002, 'No such resource'],
    [400, -32000, 'argument session_name is required'],
    [400, -32600, 'Session not found'],
    [404, -32000, 'No such customer'],
  ])('is not read into a %i whose error %i is about the call', async (status, code, message) => {
    const mock = sessions(() => {}, {
      'tools/call': (got, res) => sendError(res, got, code, message, status),
    });
    const { engine, run, until, notes } = await connectedToMock(mock);
    await until(await run(), { state: 'failed' });
    expect(await notes()).toEqual([]);
    expect(engine.findings()).toEqual([]);
  });

  it.each([
    ['plain text', (res) => res.writeHead(400).end('argument session_name is required')],
    ['an error with no id', (res) => sendError(res, {}, -32000, 'The body is too large', 400)],
  ])('is not read into a 400 with %s, while a ping is served', async (_, refuse) => {
    const mock = sessions(() => {}, { 'tools/call': (_, res) => refuse(res), ping: answering({}) });
    const { engine, run, until, notes, rows, server } = await connectedToMock(mock);
    await until(await run(), { state: 'failed' });
    await expect.poll(() => rows('method:ping dir:in')).toHaveLength(1);
    await until(await run(), { state: 'failed' });
    expect(requestsFor(server, 'initialize')).toHaveLength(1);
    expect(await notes()).toEqual([]);
    expect(engine.findings()).toEqual([]);
  });

  it('is replaced only a few times if each new one is forgotten too', async () => {
    const mock = sessions(() => {}, { 'tools/list': (_, res) => res.writeHead(404).end() });
    const { clock, notes, server, view } = await tryMock(mock);
    clock.hurry(...PAUSES);
    await expect
      .poll(async () => (await notes()).filter((note) => note.startsWith('connection break')))
      .toHaveLength(5);
    expect(view().phase).toBe('lost');
    expect(requestsFor(server, 'initialize')).toHaveLength(5);
  });
});

describe('Retry-After', () => {
  it.each([
    [429, () => '30'],
    [503, () => new Date(Date.now() + 31_000).toUTCString()],
  ])('with a %i holds the next automatic reconnect back', async (status, when) => {
    const mock = sessions((res) => res.writeHead(404).end());
    let isBusy = false;
    const { run, notes, clock, server } = await connectedToMock((got, res) =>
      isBusy && !got.headers['mcp-session-id']
        ? res.writeHead(status, { 'retry-after': when() }).end()
        : mock(got, res),
    );
    clock.hurry(...PAUSES);
    isBusy = true;
    mock.forget();
    await run();
    await expect.poll(notes).toContainEqual(expect.stringMatching(/^waiting to reconnect.*Retry-After/));
    isBusy = false;
    const requests = server.received.length;
    clock.skip(25_000);
    expect((await notes()).at(-1)).toMatch(/^waiting to reconnect/);
    expect(server.received).toHaveLength(requests);
    clock.skip(6000);
    await isBack(notes);
  });

  it.each([429, 503])('with a %i holds back the resumption of a stream', async (status) => {
    let gets = 0;
    const onGet = (_, res) =>
      gets++ === 0
        ? openStream(res).end('retry: 10\nid: 1\n\n')
        : res.writeHead(status, { 'retry-after': '30' }).end();
    const { notes } = await connectedToMock(withGet(onGet, mcpMock()));
    await expect.poll(notes).toContainEqual(expect.stringMatching(/^resuming the stream.*In 30/));
  });
});

describe.each([
  ['with sessions', startSessionMcp],
  ['without sessions', startModernMcp],
  ['on HTTP+SSE', startSseMcp],
  ['on a WebSocket', startSocketMcp],
])('a server %s that stops listening', (_, start) => {
  it('is reconnected unasked, if it is back in time', async () => {
    const { run, notes, view, server, clock, card } = await connected(start());
    const id = await run('slow', { steps: 600, stepMs: 20 });
    await expect.poll(() => card(id).progress).toBeDefined();
    await server.close();
    await expect.poll(() => view().diagnosis).toBeDefined();

    const restarted = await serve(start({ port: portOf(server) }));
    clock.hurry(...PAUSES);
    await isBack(notes);
    expect(view()).toMatchObject({ phase: 'connected', diagnosis: undefined });
    expect(requestsFor(restarted, 'tools/call')).toEqual([]);
  });

  it('is tried a few times, and again when the user next calls', async () => {
    const { run, until, view, server, clock, card, capture } = await connected(start());
    const { identity } = view();
    const phases = [];
    capture.subscribe(({ type, phase }) => type === 'status' && phases.push(phase));
    const id = await run('slow', { steps: 600, stepMs: 20 });
    await expect.poll(() => card(id).progress).toBeDefined();
    clock.hurry(...PAUSES);
    await server.close();
    await expect
      .poll(() => phases)
      .toEqual(['lost', ...PAUSES.flatMap(() => ['reconnecting', 'lost']), 'reconnecting', 'lost']);
    expect(view().diagnosis.title).toContain('listening');
    expect(card(id).state).toBe('unknown');

    const restarted = await serve(start({ port: portOf(server) }));
    await until(await run('add', { a: 1, b: 1 }), { output: '2' });
    expect(view()).toMatchObject({ phase: 'connected', identity, diagnosis: undefined });
    expect(requestsFor(restarted, 'tools/call').map(({ body }) => body.params.name)).toEqual(['add']);
  });
});

it.each([
  ['HTTP+SSE', () => startSseMcp({ version: '2025-11-25' }), 'dropStreams'],
  ['a legacy WebSocket', startSocketMcp, 'dropSockets'],
  ['a 2026 WebSocket', () => startSocketMcp({ version: '2026-07-28' }), 'dropSockets'],
])('opens %s again when it drops, and gives up its open question', async (_, start, drop) => {
  const { run, until, notes, server, card } = await connected(start());
  const id = await run('confirm');
  await until(id, { state: 'input-required' });
  server[drop]();
  await isBack(notes);
  expect(card(id)).toMatchObject({ state: 'unknown', question: undefined });
  await until(await run('add', { a: 1, b: 1 }), { output: '2' });
  expect(requestsFor(server, 'tools/call').map(({ body }) => body.params.name)).toEqual(['confirm', 'add']);
});

it('gives up on a DELETE that is never answered', async () => {
  const mock = sessions(() => {});
  const { engine, connection, server, clock } = await connectedToMock(
    (got, res) => got.httpMethod === 'DELETE' || mock(got, res),
  );
  const leaving = engine.disconnect(connection);
  await expect.poll(() => requestsBy(server, 'DELETE')).toHaveLength(1);
  clock.skip(20_000);
  await expect.poll(() => requestsBy(server, 'DELETE')[0].aborted).toBe(true);
  await leaving;
});
