/** A term finds what the words on the screen lead one to expect. */
import { describe, expect, it } from 'vitest';
import {
  startA2aAgent,
  startA2aV03Agent,
  startMock,
  startModernMcp,
  startSessionMcp,
  startSocketMcp,
  startSseMcp,
} from '../../../../e2e/servers';
import {
  connected,
  connectedToMock,
  serve,
  startEngine,
  tryMock,
} from '../../../../e2e/support/in-process/engine';
import { signedIn } from '../../../../e2e/support/in-process/protected-server';
import { heard, talk } from '../../../../e2e/support/transcripts/mcp-payloads';
import { rpc } from '../../../../e2e/support/transcripts/transcript';
import {
  answering,
  event,
  greeting,
  mcpMock,
  openStream,
  sendError,
  textResult,
  withGet,
} from '../../../../e2e/support/wire';
import { FLAT } from '../../engine/rows/listing';

describe('state:', () => {
  it.each([startModernMcp, startSessionMcp, startSocketMcp])('follows the cards of %o', async (start) => {
    const { engine, run, until, shown } = await connected(start());
    const found = async (filter) => (await shown(filter)).map(({ operation, kind }) => [operation, kind]);
    const [good, bad] = [await run('add', { a: 1, b: 2 }), await run('add', { a: 'x' })];
    await until(good, { state: 'completed' });
    await until(bad, { state: 'failed' });
    const slow = await run('slow', { steps: 500, stepMs: 20 });
    await expect.poll(() => engine.card(slow).progress).toBeDefined();
    expect(await found('state:failed')).toEqual([[bad, 'response']]);
    expect(await found('state:completed')).toEqual([[good, 'response']]);
    expect(await found('state:working')).toEqual([[slow, 'request']]);
    expect(await found('-state:failed kind:response method:tools/call')).toEqual([[good, 'response']]);

    engine.cancel(slow);
    await until(slow, { state: 'canceled' });
    expect(await found('state:working')).toEqual([]);
    expect(await found('state:Cancelled')).toEqual([[slow, expect.any(String)]]);
  });

  it.each([
    ['failed', 'probe failed', (_, res) => res.writeHead(500).end()],
    ['failed', 'no response', (_, res) => res.destroy()],
    ['unknown', 'stream closed by server', (_, res) => openStream(res).end()],
  ])('finds a call that is %s by its row “%s”', async (state, label, call) => {
    const { run, until, shown } = await connectedToMock(mcpMock({ 'tools/call': call }));
    await until(await run(), { state });
    expect(await shown(`state:${state}`)).toMatchObject([{ label }]);
  });

  it('finds the one event with which an agent’s task failed', async () => {
    const { connection, message, until, shown } = await connected(startA2aAgent());
    await until(await message(connection, 'crash'), { state: 'failed' });
    expect(await shown('state:failed')).toMatchObject([{ state: 'failed' }]);
  });
});

describe('conn:', () => {
  it('takes a chip’s number, though a name has that digit', async () => {
    const { engine, connect, shown } = startEngine();
    for (const name of ['shop 2', 'notes']) {
      const initialize = answering(greeting({ serverInfo: { name, version: '1' } }));
      await connect(`${(await serve(startMock(mcpMock({ initialize })))).url}/mcp`);
    }
    const found = async (term) => [...new Set((await shown(term)).map((row) => row.connectionName))];
    expect(await found('conn:2')).toEqual(['notes']);
    expect(await found('-conn:2')).toEqual(['shop 2']);
    expect(await found('conn:3')).toEqual([]);
    expect(await found(`conn:${new URL(engine.connections()[0].address).port}`)).toEqual(['shop 2']);
    expect((await engine.filterCompletions('conn:', 5)).options).toEqual([
      { text: 'conn:1', hint: 'shop 2' },
      { text: 'conn:2', hint: 'notes' },
    ]);
  });

  it('skips no number for a sign-in', async () => {
    const { engine, connect, shown, view } = await signedIn();
    expect(view().ordinal).toBe(0);
    expect(await shown('-conn:1')).toEqual([]);
    await connect((await serve(startModernMcp())).url);
    expect(view().ordinal).toBe(1);
    const { lifelines } = await engine.sequence('', 0, 1);
    expect(lifelines.flatMap(({ ordinals }) => ordinals)).toEqual([0, 1]);
  });
});

describe('is:error', () => {
  async function expectNoFault({ shown }) {
    expect(await shown('is:error')).toEqual([]);
    expect((await shown()).filter(({ isError }) => isError)).toEqual([]);
  }

  it('passes over a 405 to the GET stream and to DELETE, and a missing list of templates', async () => {
    const initialize = (received, res) =>
      answering(greeting({ capabilities: { resources: {} } }))(
        received,
        res.setHeader('mcp-session-id', 's'),
      );
    const app = await connectedToMock(
      mcpMock({ initialize, 'tools/list': undefined, 'resources/list': answering({ resources: [] }) }),
    );
    await expect.poll(() => app.shown('kind:response -method:*')).toHaveLength(2);
    await app.engine.disconnect(app.connection);
    await expectNoFault(app);
    expect(await app.shown('kind:response -method:* 405')).toHaveLength(2);
  });

  it.each([startSessionMcp, startSseMcp, startA2aAgent])(
    'passes over detecting and auditing %o',
    async (start) => {
      const app = await connected(start());
      await app.engine.audit(app.connection);
      await expectNoFault(app);
    },
    30_000,
  );

  it('passes over the 401 that led to a sign-in', async () => expectNoFault(await signedIn()));

  it('passes over the error with which a canceled task has no result', async () => {
    let refuse;
    const status = (word) => ({ taskId: 't1', status: word, pollInterval: 60_000 });
    const app = await connectedToMock(
      mcpMock({
        initialize: answering(greeting({ capabilities: { tools: {}, tasks: { cancel: {} } } })),
        'tools/call': answering({ task: status('input_required') }),
        'tasks/result': (received, res) =>
          (refuse = () => sendError(res, received, -32603, 'It was cancelled')),
        'tasks/cancel': (received, res) => (refuse(), answering(status('cancelled'))(received, res)),
      }),
    );
    const id = await app.run();
    await expect.poll(() => refuse).toBeDefined();
    app.engine.cancel(id);
    await app.until(id, { state: 'canceled' });
    await expect.poll(() => app.rows('method:tasks/result kind:response')).toHaveLength(1);
    await expectNoFault(app);
  });

  it('finds the refusals of a server that no way reached', async () => {
    const { shown } = await tryMock((_, res) => res.writeHead(404).end());
    expect(await shown('is:error')).toEqual(
      (await shown('kind:response')).map(({ row }) => expect.objectContaining({ row, isError: true })),
    );
  });

  it('finds what is not the legal refusal', async () => {
    const { shown } = await connectedToMock(
      withGet(
        (_, res) => res.writeHead(400).end(),
        mcpMock({ 'tools/list': (received, res) => sendError(res, received, -32601, 'Method not found') }),
      ),
    );
    await expect
      .poll(async () => (await shown('is:error')).map(({ label }) => label).sort())
      .toEqual(['400 Bad Request', 'tools/list failed']);
  });
});

it('finds every row with a finding, however many, and marks each', async () => {
  let stream;
  const { engine, run, rows } = await connectedToMock(
    mcpMock({ 'tools/call': (_, res) => (stream = openStream(res)).write('data: {broken\n\n'.repeat(1500)) }),
  );
  const count = async (filter) => (await engine.rows({ filter, limit: 0 })).total;
  await run();
  await expect.poll(() => count('kind:invalid')).toBe(1500);
  expect(await count('is:finding kind:invalid')).toBe(1500);
  stream.write('data: {broken\n\n'.repeat(1000));
  await expect.poll(() => count('is:finding kind:invalid')).toBe(2500);
  expect(await rows('-is:finding kind:invalid')).toEqual([]);

  const [{ row, findings }] = (await engine.rowWindow('kind:invalid', 'tail', 1)).rows;
  expect(await count(`rule:${findings[0].rule}`)).toBe(2500);
  expect((await engine.rowContext(row)).findings).toMatchObject([{ row, rule: findings[0].rule }]);
  const closed = { ...FLAT, isGrouped: true, closedGroups: ['op1'] };
  expect((await engine.rowWindow('task:op1', 0, 1, closed)).rows[0].head.findings).toHaveLength(99);
});

it('takes a method as a row spells it', async () => {
  const { connection, message, until, shown } = await connected(startA2aV03Agent());
  await until(await message(connection, 'slow 1 1'), { state: 'completed' });
  const all = await shown();
  for (const label of ['status-update', 'artifact-update', 'GET']) {
    const labelled = all.filter((view) => view.label === label).map(({ row }) => row);
    expect(labelled).not.toEqual([]);
    expect((await shown(`method:${label} -kind:response`)).map(({ row }) => row)).toEqual(labelled);
  }
  expect(await shown('dir:sent')).toEqual(await shown('dir:out'));
});

it('takes a card’s title for its task', async () => {
  const { run, until, shown } = await connected(startModernMcp());
  await until(await run('add', { a: 1, b: 2 }), { state: 'completed' });
  await until(await run('slow', { steps: 1, stepMs: 1 }), { state: 'completed' });
  expect(await shown('task:add kind:request')).toMatchObject([{ operation: 'op1' }]);
});

it('takes a time as a row shows it', async () => {
  const engine = await heard((wire) => {
    const socket = wire.channel('websocket');
    for (const fraction of [0.25, 0.5]) {
      wire.wait(fraction);
      socket.server(rpc({ method: 'tick' }));
    }
  });
  for (const { at } of (await engine.rowWindow('method:tick', 0, 2)).rows) {
    const shown = (at / 1000).toFixed(3);
    expect((await engine.rows({ filter: `method:tick time:${shown}..${shown}` })).total).toBe(1);
  }
});

it('finds text as a row shows it, though JSON escapes it', async () => {
  const { run, until, rows } = await connectedToMock(
    mcpMock({
      'tools/call': ({ body }, res) =>
        openStream(res).end(
          event({ id: body.id, result: textResult('C:\\temp a/b x="y"') }).replace('/', '\\/'),
        ),
    }),
  );
  await until(await run(), { state: 'completed' });
  for (const words of ['C:\\temp', 'a/b', 'x="y"'])
    expect([words, await rows(words)]).toMatchObject([words, [{ kind: 'response' }]]);
});

it('passes over the 405 that a tapped client got', async () => {
  const engine = await heard((wire) => {
    talk(wire, '2025-11-25');
    wire
      .request({ headers: { accept: 'text/event-stream', 'mcp-session-id': 's' } })
      .head(405)
      .end();
  });
  expect((await engine.rows({ filter: 'is:error' })).rows).toEqual([]);
});
