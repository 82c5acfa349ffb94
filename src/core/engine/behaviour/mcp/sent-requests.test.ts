/** What the official servers receive for each of the user's actions. */
import { describe, expect, it } from 'vitest';
import { startModernMcp } from '../../../../../e2e/servers/mcp/modern';
import { startSessionMcp } from '../../../../../e2e/servers/mcp/session';
import { startSocketMcp } from '../../../../../e2e/servers/mcp/socket';
import { startSseMcp } from '../../../../../e2e/servers/mcp/sse';
import { connected } from '../../../../../e2e/support/in-process/engine';
import { json, requestsBy, requestsFor } from '../../../../../e2e/support/wire';

const LEGACY = ['2025-03-26', '2025-06-18', '2025-11-25'];
const APPROVAL = { action: 'accept', content: { value: 'ship' } };

describe('a 2026 server', () => {
  it('gets a call with no handshake', async () => {
    const { server, run, until } = await connected(startModernMcp());
    await expect.poll(() => requestsFor(server, 'subscriptions/listen')).toHaveLength(1);
    await until(await run('add', { a: 2, b: 3 }), { output: '5' });
    expect(server.received.map(({ body }) => body.method)).toEqual([
      'server/discover',
      'tools/list',
      'subscriptions/listen',
      'tools/call',
    ]);
    expect(server.received[3].headers).toMatchObject({
      'mcp-protocol-version': '2026-07-28',
      'mcp-method': 'tools/call',
      'mcp-name': 'add',
    });
  });

  it.each([
    ['approve', APPROVAL],
    ['decline', { action: 'decline' }],
  ])('gets the call again, under a new id, to %s an input round', async (action, approval) => {
    const { engine, server, run, until } = await connected(startModernMcp());
    const id = await run('confirm');
    await until(id, { state: 'input-required' });
    engine[action](id, json(APPROVAL.content));
    await until(id, { state: 'completed' });
    const [first, second] = requestsFor(server, 'tools/call').map(({ body }) => body);
    expect(second.id).not.toBe(first.id);
    expect(second.params.requestState).toBe('round-1');
    expect(second.params.inputResponses).toEqual({ approval });
  });

  it('has its stream closed and gets a new call for a steer, which is one operation', async () => {
    const { engine, server, run, until, card } = await connected(startModernMcp());
    const id = await run('slow', { steps: 500, stepMs: 10 });
    await expect.poll(() => card(id).progress).toBeDefined();
    engine.steer(id, json({ steps: 2, stepMs: 10 }));
    await until(id, { output: 'slow done' });
    expect(requestsFor(server, 'tools/call')).toMatchObject([{ aborted: true }, { aborted: false }]);
    expect(engine.operations()).toMatchObject([{ states: ['submitted', 'working', 'completed'] }]);
  });
});

describe('a server with sessions', () => {
  it.each(LEGACY.flatMap((version) => ['SSE', 'JSON'].map((replies) => [version, replies])))(
    'in %s with %s replies is asked for every page, called, and told which call to cancel',
    async (version, replies) => {
      const { engine, connection, server, run, until } = await connected(
        startSessionMcp({ version, json: replies === 'JSON', pageSize: 1 }),
      );
      expect(engine.catalog(connection).tools).toHaveLength(4);
      await until(await run('add', { a: 20, b: 22 }), { output: '42' });

      const slow = await run('slow');
      await expect.poll(() => requestsFor(server, 'tools/call')).toHaveLength(2);
      engine.cancel(slow);
      await until(slow, { state: 'canceled' });
      await expect.poll(() => server.stopped).toEqual([{ tool: 'slow' }]);
      const [cancel] = requestsFor(server, 'notifications/cancelled');
      expect(cancel.body.params.requestId).toBe(requestsFor(server, 'tools/call')[1].body.id);
      expect(cancel.headers['mcp-session-id']).toBeTruthy();
      expect(cancel.headers['mcp-protocol-version']).toBe(version === '2025-03-26' ? undefined : version);
    },
  );

  it.each(['confirm', 'confirm_aside'])('gets the answer to the elicitation of %s', async (tool) => {
    const { engine, server, run, until } = await connected(startSessionMcp());
    await expect.poll(() => requestsBy(server, 'GET')).toHaveLength(1);
    const id = await run(tool);
    await until(id, { state: 'input-required' });
    engine.approve(id, json(APPROVAL.content));
    await until(id, { output: 'approved: ship' });
    expect(server.received.at(-1).body).toEqual({ jsonrpc: '2.0', id: 0, result: APPROVAL });
    expect(engine.operations()).toHaveLength(1);
  });
});

// HTTP+SSE is found only after an initialize that was sent as Streamable HTTP.
it.each([
  ['Streamable HTTP', 1, LEGACY, startSessionMcp],
  ['HTTP+SSE', 2, ['2024-11-05', ...LEGACY], startSseMcp],
  ['a WebSocket', 1, ['2024-11-05', ...LEGACY], startSocketMcp],
  ['a WebSocket in 2026', 0, ['2026-07-28'], startSocketMcp],
])('detection over %s sends initialize %i times', async (_, count, versions, start) => {
  for (const version of versions) {
    const { server } = await connected(start({ version }));
    expect(requestsFor(server, 'initialize'), version).toHaveLength(count);
  }
});
