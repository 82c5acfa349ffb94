import { describe, expect, it, onTestFinished } from 'vitest';
import { opened } from '../../../../../e2e/fixtures/files';
import {
  startModernMcp,
  startSessionMcp,
  startSocketMcp,
  startSseMcp,
  stdioMcp,
} from '../../../../../e2e/servers';
import { TARGETS } from '../../../../../e2e/servers/a2a/targets';
import { startMock } from '../../../../../e2e/servers/http/mock';
import { connected, connectedToProcess, serve } from '../../../../../e2e/support/in-process/engine';
import { json, mcpMock, requestsFor } from '../../../../../e2e/support/wire';
import { clock } from '../../../../browser/clock';
import { nodeNetwork } from '../../../../cli/network/node-network';
import { encodeUtf8 } from '../../../framing/bytes';
import { textDraft } from '../../../net/client/message-draft';
import { createEngine } from '../../engine';

const rawCall = ({ engine, connection }, name, values = {}, edit = (request) => request) =>
  engine.sendRaw(
    connection,
    edit(engine.prepareRaw(connection, 'tools/call', JSON.stringify({ name, arguments: values }))),
  );

const asOther = (request) => ({ ...request, headers: [...request.headers, ['Authorization', 'Bearer b']] });

describe.each([
  ['2026 HTTP', () => connected(startModernMcp())],
  ['a session', () => connected(startSessionMcp())],
  ['HTTP+SSE', () => connected(startSseMcp({ version: '2025-11-25' }))],
  ['a WebSocket', () => connected(startSocketMcp())],
  ['stdio', () => connectedToProcess(stdioMcp())],
])('a raw call on %s', (_, open) => {
  it('waits for its answer, and takes it', async () => {
    const app = await open();
    const id = await rawCall(app, 'confirm');
    await app.until(id, { state: 'input-required' });
    app.engine.decline(id);
    await app.until(id, { state: 'completed', actions: [{ outcome: 'delivered' }] });
  });

  it('shows its progress, and is steered and cancelled as any call is', async () => {
    const app = await open();
    const id = await rawCall(app, 'slow', { steps: 600, stepMs: 20 });
    await expect.poll(() => app.card(id).progress?.total).toBe(600);
    expect(app.card(id).controls.steering.schema.properties).toHaveProperty('stepMs');
    app.engine.steer(id, json({ steps: 500, stepMs: 20 }));
    await expect.poll(() => app.card(id).progress?.total).toBe(500);
    app.engine.cancel(id);
    await app.until(id, { state: 'canceled' });
    if (app.server) await expect.poll(() => app.server.stopped).toHaveLength(2);
  });
});

describe('a raw call', () => {
  it('that gets a task handle is followed to the end of the task', async () => {
    const app = await connected(startModernMcp());
    const id = await rawCall(app, 'job', { steps: 0, ask: false });
    await app.until(id, { state: 'completed', output: 'job done' });
  });

  it('fails when its tool does', async () => {
    const app = await connected(startSessionMcp());
    await app.until(await rawCall(app, 'add', { a: 'one' }), { state: 'failed' });
  });

  it('with a credential of its own is not followed up under the connection’s', async () => {
    const app = await connected(startModernMcp());
    const id = await rawCall(app, 'job', { steps: 600 }, asOther);
    await app.until(id, { state: 'unknown', output: expect.stringContaining('credentials of its own') });
    expect(app.card(id).controls.effects).toEqual({});
    expect(requestsFor(app.server, 'tasks/get')).toEqual([]);
  });

  it('that was abandoned is unknown, also in a capture that has no note of it', async () => {
    const app = await connected(startSessionMcp());
    const id = await rawCall(app, 'slow', { steps: 600, stepMs: 20 }, asOther);
    await expect.poll(() => app.card(id).progress).toBeDefined();
    app.engine.cancel(id);
    const lost = { state: 'unknown', output: 'You stopped waiting. The work may have gone on.' };
    await app.until(id, lost);
    const file = await new Response(await app.engine.exported({ format: 'wirelens' })).text();
    const { engine } = await opened(file.replace(/^.*"not followed".*\n/m, ''));
    expect(engine.operations()).toMatchObject([lost]);
  });
});

describe.each(TARGETS)('a raw message in A2A $name', ({ start }) => {
  async function sent(text) {
    const app = await connected(start());
    const request = app.engine.previewMessage(app.connection, textDraft(text));
    return { ...app, id: await app.engine.sendRaw(app.connection, request) };
  }

  it('has the state of its task, and can be answered', async () => {
    const { engine, id, until } = await sent('ask');
    await until(id, { state: 'input-required' });
    engine.approve(id);
    await until(id, { state: 'completed' });
  });

  it('is working while its stream is, and can be cancelled', async () => {
    const { engine, id, until, card } = await sent('slow 600 20');
    await expect.poll(() => card(id)).toMatchObject({ state: 'working', taskId: expect.any(String) });
    engine.cancel(id);
    await until(id, { state: 'canceled', actions: [{ outcome: 'confirmed' }] });
  });
});

it('completes a raw notification that CORS blocked and the relay sent again', async () => {
  const server = await serve(startMock(mcpMock(), { cors: false }));
  const relay = { ...nodeNetwork(), route: 'relay' };
  const send = (request, signal) =>
    request.headers.some(([name]) => name === 'X-Blocked')
      ? Promise.reject(new Error('Failed to fetch'))
      : relay.send(request, signal);
  const direct = { ...relay, route: 'direct', pageOrigin: 'http://localhost:1', send };
  const engine = createEngine({ networks: { direct, relay: () => relay }, clock });
  onTestFinished(() => engine.hangUp());
  const { id } = (await engine.connect(`${server.url}/mcp`)).connection;
  const template = await engine.rawTemplate(id);
  await engine.sendRaw(id, {
    ...template,
    headers: [...template.headers, ['X-Blocked', 'yes']],
    body: encodeUtf8('{"jsonrpc":"2.0","method":"notifications/roots/list_changed"}'),
  });
  await expect
    .poll(() => engine.operations())
    .toMatchObject([{ state: 'completed', output: 'HTTP 202 Accepted' }]);
  expect(requestsFor(server, 'notifications/roots/list_changed')).toHaveLength(1);
  expect((await engine.rows({ filter: 'kind:log' })).rows.at(-1).text).toContain('the browser never sent it');
});
