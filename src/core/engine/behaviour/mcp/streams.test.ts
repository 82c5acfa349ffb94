import { describe, expect, it } from 'vitest';
import { startSessionMcp } from '../../../../../e2e/servers/mcp/session';
import { connected, connectedToMock } from '../../../../../e2e/support/in-process/engine';
import {
  answering,
  event,
  greeting,
  mcpMock,
  modernMock,
  openStream,
  requestsBy,
  requestsFor,
  sendError,
  sendJson,
  sendResult,
  textResult,
  withGet,
} from '../../../../../e2e/support/wire';

const works = mcpMock({ 'tools/call': answering(textResult('fine')) });

describe('the GET stream', () => {
  it.each([400, 404, 406, 200])('refused with %i and JSON draws one warning', async (status) => {
    const { run, until, notes, server, clock, view } = await connectedToMock(
      withGet((_, res) => sendJson(res, {}, status), works),
    );
    await expect.poll(notes).toHaveLength(1);
    clock.skip(60_000);
    await until(await run(), { output: 'fine' });
    expect(await notes()).toEqual([expect.stringMatching(new RegExp(`The GET got ${status}.*POST only`))]);
    expect(requestsBy(server, 'GET')).toHaveLength(1);
    expect(view().phase).toBe('connected');
  });

  it('that is redirected and then refused says nothing of the session', async () => {
    const withSession = (got, res) => works(got, res.setHeader('Mcp-Session-Id', 'one'));
    const { notes, server } = await connectedToMock(
      withGet(
        ({ path }, res) => res.writeHead(path === '/moved' ? 404 : 307, { location: '/moved' }).end(),
        withSession,
      ),
    );
    await expect.poll(notes).toContainEqual(expect.stringMatching(/The GET got 404.*POST only/));
    expect(requestsBy(server, 'GET').map(({ headers }) => headers['mcp-session-id'])).toEqual(['one', 'one']);
    expect(requestsFor(server, 'initialize')).toHaveLength(1);
  });

  it('that blocks a server of one request at a time can be turned off', async () => {
    let turn = Promise.resolve();
    const handler = withGet((_, res) => openStream(res), works);
    const oneAtATime = (got, res) => {
      const closed = new Promise((resolve) => res.on('close', resolve));
      turn = turn.then(() => (handler(got, res), closed));
    };
    const { engine, connection, run, until, server, clock, view } = await connectedToMock(oneAtATime);
    await expect.poll(() => requestsBy(server, 'GET')).toHaveLength(1);
    const id = await run();
    clock.skip(3000);
    expect(view().notices).toMatchObject([
      { id: 'listener', text: expect.stringContaining('one request at a time') },
    ]);
    engine.choose(connection, 'listener', 'Turn the GET stream off');
    await until(id, { output: 'fine' });
    expect(engine.settings(connection)[0]).toMatchObject({ label: 'Keep the GET stream open', value: 'off' });
  });

  it('is given up if it keeps ending at once', async () => {
    const { notes, server, clock } = await connectedToMock(withGet((_, res) => openStream(res).end(), works));
    clock.hurry(1000);
    await expect
      .poll(notes)
      .toContain('no GET stream · The GET stream keeps ending. Continuing with POST only.');
    expect(requestsBy(server, 'GET')).toHaveLength(4);
  });

  it('is given up too if it says something new each time, and ends', async () => {
    let count = 0;
    const { notes, server, clock } = await connectedToMock(
      withGet((_, res) => openStream(res).end(`id: ${++count}\nretry: 0\ndata: \n\n`), works),
    );
    clock.hurry(1000);
    await expect
      .poll(notes)
      .toContain('no GET stream · The GET stream keeps ending. Continuing with POST only.');
    expect(requestsBy(server, 'GET')).toHaveLength(4);
  });

  it('is opened again as often as a proxy ends it for idling', async () => {
    const streams = [];
    const { clock, server, rows } = await connectedToMock(
      withGet((_, res) => streams.push(openStream(res)), works),
    );
    clock.hurry(1000);
    for (let count = 1; count <= 6; count++) {
      await expect.poll(() => streams).toHaveLength(count);
      clock.skip(60_000);
      streams.at(-1).end();
    }
    await expect.poll(() => requestsBy(server, 'GET')).toHaveLength(7);
    expect(await rows('"no GET stream"')).toEqual([]);
  });
});

describe('a call’s stream that the server ends early', () => {
  it.each(['2025-03-26', '2025-06-18', '2025-11-25'])(
    'is resumed in %s from its last event',
    async (version) => {
      const { run, until, server, rows, clock } = await connected(
        startSessionMcp({ version, resumable: true }),
      );
      clock.hurry(1000);
      const id = await run('hang_up', { afterMs: 20 });
      await until(id, { states: ['submitted', 'working', 'completed'], output: 'resumed' });
      expect(await rows(`task:${id} method:notifications/progress`)).toHaveLength(2);
      expect(requestsBy(server, 'GET').at(-1).headers['last-event-id']).toMatch(/^\d+$/);
      expect(requestsFor(server, 'tools/call')).toHaveLength(1);
    },
  );

  it('can be cancelled once it is resumed', async () => {
    const { engine, run, server } = await connected(startSessionMcp({ resumable: true }));
    const id = await run('hang_up', { afterMs: 60_000 });
    await expect.poll(() => requestsBy(server, 'GET')).toHaveLength(2);
    engine.cancel(id);
    await expect.poll(() => server.stopped).toEqual([{ tool: 'hang_up' }]);
  });

  it.each([
    ['is refused', (_, res) => res.writeHead(405).end(), 1],
    ['brings nothing', (_, res) => openStream(res).end(), 3],
  ])('is out of sight if resuming %s', async (_, onGet, tries) => {
    const primed = mcpMock({
      'tools/call': (_got, res) => openStream(res).end('id: 1\nretry: 10\ndata: \n\n'),
    });
    const { run, until, server } = await connectedToMock(withGet(onGet, primed));
    await until(await run(), { state: 'unknown', output: expect.stringContaining('could not be resumed') });
    expect(server.received.filter(({ headers }) => headers['last-event-id'] === '1')).toHaveLength(tries);
  });

  it('keeps its session, and accuses nobody, if resuming is refused with 400', async () => {
    const primed = mcpMock({
      initialize: ({ body }, res) =>
        sendJson(res, { jsonrpc: '2.0', id: body.id, result: greeting() }, 200, { 'mcp-session-id': 's1' }),
      'tools/call': (_got, res) => openStream(res).end('id: 1\nretry: 10\ndata: \n\n'),
    });
    const refuse = (_, res) => sendError(res, {}, -32000, 'Event store not configured', 400);
    const { engine, run, until, server } = await connectedToMock(withGet(refuse, primed));
    await until(await run(), { state: 'unknown', output: expect.stringContaining('could not be resumed') });
    expect(requestsFor(server, 'initialize')).toHaveLength(1);
    expect(engine.findings()).toEqual([]);
  });
});

describe('the 2026 subscription to list changes', () => {
  const listening = (listen) =>
    modernMock({ 'subscriptions/listen': listen }, { tools: { listChanged: true } });
  const acknowledged = event({ method: 'notifications/subscriptions/acknowledged', params: {} });

  it('is made again when it drops, and what it may have missed is listed', async () => {
    const streams = [];
    const { server, clock } = await connectedToMock(listening((_, res) => streams.push(openStream(res))));
    await expect.poll(() => streams).toHaveLength(1);
    clock.hurry(1000);
    streams[0].end(acknowledged);
    await expect.poll(() => streams).toHaveLength(2);
    await expect.poll(() => requestsFor(server, 'tools/list')).toHaveLength(2);
  });

  it.each([
    ['keeps ending', (_, res) => openStream(res).end(acknowledged), 4],
    ['is refused', (got, res) => sendError(res, got, -32601, 'Unknown', 404), 1],
  ])('is given up, with a note, if it %s', async (_, listen, tries) => {
    const { server, clock, notes } = await connectedToMock(listening(listen));
    clock.hurry(1000);
    await expect.poll(notes).toContainEqual(expect.stringContaining('not listening for list changes'));
    expect(requestsFor(server, 'subscriptions/listen')).toHaveLength(tries);
  });
});

describe('a host’s few connections', () => {
  it('go to a call before an idle GET stream, which comes back afterwards', async () => {
    const calls = [];
    const slow = mcpMock({
      'tools/call': (got, res) => calls.push(() => sendResult(res, got, textResult('fine'))),
    });
    const { run, server, clock } = await connectedToMock(
      withGet((_, res) => openStream(res), slow),
      { slots: 3 },
    );
    await expect.poll(() => requestsBy(server, 'GET')).toHaveLength(1);
    clock.hurry(500);
    await Promise.all([run(), run()]);
    await expect.poll(() => calls).toHaveLength(2);
    calls[0]();
    await expect.poll(() => requestsBy(server, 'GET')).toMatchObject([{ aborted: true }, { aborted: false }]);
  });

  it('are taken back from streams that were answered and left open', async () => {
    const lingering = ({ body }, res) =>
      openStream(res).write(event({ id: body.id, result: textResult('fine') }));
    const { engine, run, until, clock } = await connectedToMock(mcpMock({ 'tools/call': lingering }), {
      slots: 3,
    });
    clock.hurry(500);
    for (const id of await Promise.all(Array.from({ length: 6 }, () => run()))) {
      await until(id, { state: 'completed' });
      expect(JSON.parse(await engine.result(id))).toEqual(textResult('fine'));
    }
  });

  it('are taken back from streams that were opened for a notification', async () => {
    const mock = mcpMock({
      'notifications/roots/list_changed': (_, res) => openStream(res),
      'tools/call': answering(textResult('fine')),
    });
    const { engine, connection, run, until, clock } = await connectedToMock(mock, { slots: 3 });
    clock.hurry(500);
    for (const name of 'abcd') await engine.set(connection, 'Roots', `file:///${name}`);
    await until(await run(), { output: 'fine' });
  });
});
