import { describe, expect, it } from 'vitest';
import { opened } from '../../../../../e2e/fixtures/files';
import { startModernMcp, startSessionMcp } from '../../../../../e2e/servers';
import { TARGETS } from '../../../../../e2e/servers/a2a/targets';
import { connected } from '../../../../../e2e/support/in-process/engine';
import {
  call,
  getTask,
  offer,
  RPC,
  card,
  saying,
  serveCard,
  subscribe,
} from '../../../../../e2e/support/transcripts/a2a';
import { heard, MODERN, talk, tool } from '../../../../../e2e/support/transcripts/mcp-payloads';
import { rpc } from '../../../../../e2e/support/transcripts/transcript';
import { json, task } from '../../../../../e2e/support/wire';
import { fitted } from '../../../capture/masking/stand-ins';

const exported = async (engine, mask) =>
  new Response(await engine.exported({ format: 'wirelens', mask })).text();
const rulesOf = (engine) => engine.findings().map(({ rule }) => rule);

/**
 * The file with one value masked everywhere; from some record on, as when a later key shows it to be secret; and up to
 * some record, as when a server tells it again after a reload.
 */
async function* maskings(engine, value) {
  yield exported(engine, { values: [value] });
  const lines = (await exported(engine)).split('\n');
  const masked = lines.map((line) => line.replaceAll(value, fitted('MASKED-99', value.length)));
  const places = lines.flatMap((line, index) => (line === masked[index] ? [] : [index]));
  expect(places.length).toBeGreaterThan(1);
  for (const cut of places.slice(1, 6)) {
    yield [...lines.slice(0, cut), ...masked.slice(cut)].join('\n');
    yield [...masked.slice(0, cut), ...lines.slice(cut)].join('\n');
  }
}

async function expectSameFindings(engine, ...values) {
  for (const value of values)
    for await (const file of maskings(engine, value))
      expect(rulesOf((await opened(file)).engine), value).toEqual(rulesOf(engine));
}

describe('masking draws no finding from the traffic of', () => {
  it.each(TARGETS)('an A2A $name agent', async ({ start }) => {
    const app = await connected(start());
    const id = await app.message(app.connection, 'ask');
    await app.until(id, { state: 'input-required' });
    app.engine.approve(id);
    await app.until(id, { state: 'completed' });
    await app.until(await app.message(app.connection, 'again'), { state: 'completed' });
    await expectSameFindings(app.engine, app.card(id).taskId, app.card(id).contextId);
  });

  it('an MCP task', async () => {
    const app = await connected(startModernMcp());
    const id = await app.run('job', { steps: 0 });
    await app.until(id, { state: 'input-required' });
    app.engine.approve(id, json({ value: 'yes' }));
    await app.until(id, { state: 'completed' });
    await expectSameFindings(app.engine, app.card(id).taskId);
  });

  it('an MCP session whose id is repeated in a call', async () => {
    const app = await connected(startSessionMcp());
    const session_token = app.server.received.at(-1).headers['mcp-session-id'];
    await app.until(await app.run('add', { a: 1, b: 2, session_token }), { output: '3' });
    expect(rulesOf((await opened(await exported(app.engine))).engine)).toEqual(rulesOf(app.engine));
  });
});

describe('masking draws no finding from', () => {
  const VALUE = 'zebra_crossing_north';
  const update = (state, more = {}) => ({
    statusUpdate: { taskId: 't1', contextId: 'c1', status: { state: `TASK_STATE_${state}`, ...more } },
  });
  const said = (text) => ({
    message: { messageId: 'm', contextId: 'c1', role: 'ROLE_AGENT', parts: [{ text }] },
  });

  it.each([
    [
      'a request state',
      (wire) =>
        talk(wire)
          .ask('tools/call', { name: 'probe' }, { resultType: 'input_required', requestState: VALUE })
          .ask('tools/call', { name: 'probe', requestState: VALUE }, { content: [] }),
    ],
    [
      'a progress token',
      (wire) =>
        talk(wire, '2025-11-25')
          .begin('tools/call', { name: 'probe', _meta: { progressToken: VALUE } })
          .emit({ method: 'notifications/progress', params: { progressToken: VALUE, progress: 1 } })
          .answer({ content: [] }),
    ],
    [
      'a tool’s description',
      (wire) => {
        const described = tool({ description: `Use ${VALUE}` });
        talk(wire, MODERN).list(described).list(described);
      },
    ],
    [
      'the id of an MCP request',
      (wire) =>
        wire.request({ body: rpc({ id: VALUE, method: 'ping' }) }).json(rpc({ id: VALUE, result: {} })),
    ],
    [
      'the id of an A2A request',
      (wire) =>
        call(wire, 'GetTask', undefined, {
          body: rpc({ id: VALUE, method: 'GetTask', params: { id: 't1' } }),
        }).json(rpc({ id: VALUE, result: task('WORKING') })),
    ],
    [
      'a tenant',
      (wire) => {
        serveCard(wire, card({ supportedInterfaces: [offer(RPC, 'JSONRPC', { tenant: VALUE })] }));
        getTask(wire, task('WORKING'), { tenant: VALUE });
      },
    ],
    [
      'a context that the client chose',
      (wire) =>
        call(wire, 'SendMessage', saying({ contextId: VALUE })).result({
          task: task('COMPLETED', { contextId: VALUE }),
        }),
    ],
    [
      'the words in two streams of one task',
      (wire) => {
        const streams = [1, 2].map(() => subscribe(wire, { task: task('WORKING') }));
        const events = ['a', 'b', VALUE].map((text) => update('WORKING', said(text)));
        for (const stream of streams) stream.events(...events, update('COMPLETED')).end();
      },
    ],
  ])('%s', async (_, write) => expectSameFindings(await heard(write), VALUE));
});
