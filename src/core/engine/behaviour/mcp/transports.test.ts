import { describe, expect, it } from 'vitest';
import { startModernMcp } from '../../../../../e2e/servers/mcp/modern';
import { startSessionMcp } from '../../../../../e2e/servers/mcp/session';
import { startSocketMcp } from '../../../../../e2e/servers/mcp/socket';
import { startSseMcp } from '../../../../../e2e/servers/mcp/sse';
import { stdioMcp } from '../../../../../e2e/servers/mcp/stdio/command';
import { connected, connectedToProcess } from '../../../../../e2e/support/in-process/engine';
import { json, requestsBy, requestsFor } from '../../../../../e2e/support/wire';

const MODERN = '2026-07-28';
const LEGACY = ['2024-11-05', '2025-03-26', '2025-06-18', '2025-11-25'];

const over = (start) => (version, pins) => connected(start({ version }), { pins });
const CELLS = [
  ['streamable-http', [MODERN], over(startModernMcp)],
  ['streamable-http', LEGACY, over(startSessionMcp)],
  ['http+sse', LEGACY, over(startSseMcp)],
  ['websocket', [...LEGACY, MODERN], over(startSocketMcp)],
  ['stdio', [...LEGACY, MODERN], (version, pins) => connectedToProcess(stdioMcp({ version }), pins)],
].flatMap(([transport, versions, open]) => versions.map((version) => ({ transport, version, open })));

describe.each(CELLS)('$version over $transport', ({ transport, version, open }) => {
  const closesToCancel = version === MODERN && transport === 'streamable-http';

  async function stopped({ server, run, until, operation }) {
    if (server) return server.stopped;
    const id = await run('stopped');
    await until(id, { state: 'completed' });
    return JSON.parse(operation(id).output);
  }

  // One test for all three, since a process takes long to start.
  it('is detected, called, asked, and cancelled by its own signal', async () => {
    const app = await open(version, {});
    const { engine, view, run, until, card, rows } = app;
    expect(view()).toMatchObject({ identity: { protocol: 'mcp', version, transport }, diagnosis: undefined });
    await until(await run('add', { a: 2, b: 3 }), { state: 'completed', output: '5' });

    if (version >= '2025-06-18') {
      const asking = await run('confirm');
      await until(asking, { state: 'input-required' });
      engine.approve(asking, json({ value: 'ship' }));
      await until(asking, { output: 'approved: ship', actions: [{ outcome: 'delivered' }] });
    }

    const slow = await run('slow', { steps: 600, stepMs: 20 });
    await expect.poll(() => card(slow).progress?.total).toBe(600);
    engine.cancel(slow);
    await expect
      .poll(() => card(slow))
      .toMatchObject({
        state: 'canceled',
        actions: [
          {
            outcome: 'requested',
            effect: expect.stringContaining(
              closesToCancel ? 'closes the response' : 'notifications/cancelled',
            ),
          },
        ],
      });
    await expect.poll(() => stopped(app)).toEqual([{ tool: 'slow' }]);
    expect(await rows('method:notifications/cancelled dir:out')).toHaveLength(closesToCancel ? 0 : 1);
    expect(await rows('kind:invalid')).toEqual([]);
    expect(engine.findings()).toEqual([]);
  });

  if (transport === 'stdio' && version !== MODERN && version !== '2025-11-25') return;
  it('is pinned, and then nothing else is tried', async () => {
    const { view, rows } = await open(version, transport === 'stdio' ? { version } : { version, transport });
    expect(view().identity).toMatchObject({ version, transport });
    const [first] = await rows('kind:request method:*');
    expect(first.method).toBe(version === MODERN ? 'server/discover' : 'initialize');
    expect(first.text).toContain(version);
    expect(await rows('is:error')).toEqual([]);
  });
});

it.each([
  ['2025-03-26', undefined],
  ['2025-06-18', '2025-06-18'],
])('sends the session id of %s with every request, and ends it by DELETE', async (version, header) => {
  const { engine, connection, server } = await connected(startSessionMcp({ version }));
  await expect.poll(() => requestsBy(server, 'GET')).toHaveLength(1);
  await engine.disconnect(connection);
  const later = server.received.slice(2);
  expect(later.map(({ httpMethod, body }) => body?.method ?? httpMethod)).toEqual([
    'notifications/initialized',
    'tools/list',
    'GET',
    'DELETE',
  ]);
  for (const { headers } of later) {
    expect(headers['mcp-session-id']).toMatch(/^[\w-]{36}$/);
    expect(headers['mcp-protocol-version']).toBe(header);
  }
});

it('takes answers in plain JSON, and a question on the GET stream', async () => {
  const { engine, run, until, server } = await connected(startSessionMcp({ json: true }));
  await expect.poll(() => requestsBy(server, 'GET')).toHaveLength(1);
  const id = await run('confirm_aside');
  await until(id, { state: 'input-required' });
  engine.decline(id);
  await until(id, { state: 'completed', output: 'not approved: decline' });
});

describe('mirrored headers', () => {
  it.each([
    ['eu', 'eu'],
    ['Zürich', '=?base64?WsO8cmljaA==?='],
    [' eu', '=?base64?IGV1?='],
  ])('go with a call for %j, and with the same sent again', async (region, header) => {
    const { engine, run, until, server, shown } = await connected(startModernMcp());
    const id = await run('regional', { region });
    await until(id, { output: `region: ${region}` });
    await until(await engine.resend((await shown(`task:${id}`))[0].row), { output: `region: ${region}` });
    const headers = { 'mcp-method': 'tools/call', 'mcp-name': 'regional', 'mcp-param-region': header };
    expect(requestsFor(server, 'tools/call')).toMatchObject([{ headers }, { headers }]);
  });

  it('go with every round of a call', async () => {
    const { engine, run, until, server } = await connected(startModernMcp());
    const id = await run('confirm');
    await until(id, { state: 'input-required' });
    engine.approve(id, json({ value: 'x' }));
    await until(id, { state: 'completed' });
    const headers = { 'mcp-method': 'tools/call', 'mcp-name': 'confirm' };
    expect(requestsFor(server, 'tools/call')).toMatchObject([
      { headers },
      { headers, body: { params: { requestState: 'round-1' } } },
    ]);
  });

  it('that differ from the body are pointed out', async () => {
    const { engine, run, until, shown } = await connected(startModernMcp(), {
      headers: [['Mcp-Param-Region', 'us']],
    });
    const id = await run('regional', { region: 'eu' });
    await until(id, { state: 'failed', output: expect.stringContaining('-32020') });
    const { findings } = await engine.rowContext((await shown(`task:${id}`))[0].row);
    expect(findings).toMatchObject([
      { header: 'Mcp-Param-Region', message: 'Mcp-Param-Region is “us”, but the body calls for “eu”.' },
    ]);
  });
});
