/** Connect, call, cancel and approve, over every revision, dialect and transport, by clicking. */
import {
  startA2aAgent,
  startA2aV03Agent,
  startModernMcp,
  startSessionMcp,
  startSocketMcp,
  startSseMcp,
  stdioMcp,
} from './servers';
import { dashes } from './support/cli';
import { expect, test } from './support/fixtures';
import { requestsFor } from './support/wire';

const MODERN = '2026-07-28';
const LEGACY = ['2025-11-25', '2025-06-18', '2025-03-26', '2024-11-05'];
/** Earlier revisions have no way to ask the user anything. */
const canAsk = (version) => version >= '2025-06-18';

const MCP = [
  ['Streamable HTTP', [MODERN], startModernMcp],
  ['Streamable HTTP', LEGACY.slice(0, 3), startSessionMcp],
  ['HTTP+SSE (deprecated)', LEGACY, startSseMcp],
  ['WebSocket (custom)', [MODERN, ...LEGACY], startSocketMcp],
] as const;

async function callApproveAndCancel(ui, version, transport) {
  await expect(ui.connections).toContainText(`MCP ${version}`);
  await expect(ui.server).toContainText(transport);
  await ui.call('add', { a: 20, b: 22 });
  await expect(ui.card).toContainText('42');
  if (canAsk(version)) {
    await ui.call('confirm');
    await ui.card.getByRole('textbox', { name: 'value' }).fill('go');
    await ui.press('Approve');
    await expect(ui.card).toContainText('approved: go');
  }
  await ui.call('slow', { steps: 600, stepMs: 50 });
  await expect(ui.card.getByRole('progressbar')).toBeVisible();
  await ui.press('Cancel');
  await ui.expectState('canceled');
}

for (const [transport, versions, start] of MCP) {
  for (const version of versions) {
    test(`MCP ${version} over ${transport}`, async ({ app, serve }) => {
      const server = await serve(start({ version }));
      await app.connect(server.url);
      await callApproveAndCancel(app, version, transport);
      await expect.poll(() => server.stopped).toEqual([{ tool: 'slow' }]);
      const closesStream = start === startModernMcp;
      expect(requestsFor(server, 'notifications/cancelled')).toHaveLength(closesStream ? 0 : 1);
      expect(requestsFor(server, 'initialize')).toHaveLength(
        version === MODERN ? 0 : transport.includes('SSE') ? 2 : 1,
      );
    });
  }
}

for (const version of [MODERN, ...LEGACY]) {
  test(`MCP ${version} over stdio`, async ({ ui, companion }) => {
    await companion(...dashes(stdioMcp({ version })));
    await callApproveAndCancel(ui, version, 'stdio');
    await ui.call('stopped');
    await expect(ui.card).toContainText('[{"tool":"slow"}]');
  });
}

const A2A = [
  ['1.0', startA2aAgent, 'JSONRPC', 'JSON-RPC', 'CancelTask'],
  ['1.0', startA2aAgent, 'HTTP+JSON', 'HTTP+JSON', /^\/rest\/tasks\/.+:cancel$/],
  ['1.0', startA2aAgent, 'WEBSOCKET', 'WebSocket (draft)', 'CancelTask'],
  ['0.3', startA2aV03Agent, 'JSONRPC', 'JSON-RPC', 'tasks/cancel'],
  ['0.3', startA2aV03Agent, 'HTTP+JSON', 'HTTP+JSON', /^\/rest\/v1\/tasks\/.+:cancel$/],
] as const;

for (const [version, start, binding, transport, cancel] of A2A) {
  test(`A2A ${version} over ${transport}`, async ({ app, serve }) => {
    const agent = await serve(start({ bindings: [binding] }));
    await app.connect(agent.url);
    await expect(app.connections).toContainText(`A2A ${version} ·`);
    await expect(app.server).toContainText(transport);
    await app.message('ask');
    await app.expectState('input-required');
    await app.press('Approve');
    await expect(app.card).toContainText('approved: yes');

    await app.message('slow 600 50');
    await app.expectState('working');
    await app.card.getByRole('textbox', { name: 'Reply' }).fill('go left');
    await app.press('Steer');
    await expect(app.row('steered: go left').first()).toBeAttached();
    await app.press('Cancel');
    await app.expectState('canceled');
    await expect(app.card).toContainText('confirmed');
    expect(agent.received.filter(({ body, path }) => (body?.method ?? path).match(cancel))).toHaveLength(1);
  });
}
