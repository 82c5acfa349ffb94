/** Each transport once in a browser. The engine's tests pair each with every revision, and calls.spec.ts has 2026 over HTTP. */
import { startSessionMcp, startSocketMcp, startSseMcp, stdioMcp } from '../servers';
import { dashes } from '../support/command-line';
import { expect, test } from '../support/fixtures';

async function callApproveAndCancel(ui, version, transport) {
  await expect(ui.connections).toContainText(`MCP ${version}`);
  await expect(ui.server).toContainText(transport);
  await ui.callByScript('add', { a: 20, b: 22 });
  await expect(ui.card).toContainText('42');

  await ui.callByScript('confirm');
  await ui.expectState('input-required');
  await ui.cardField('value').fill('go');
  await ui.press('Approve');
  await expect(ui.card).toContainText('approved: go');
  await expect(ui.cards).toHaveCount(2);

  await ui.callByScript('slow', { steps: 600, stepMs: 200 });
  await expect(ui.card.getByRole('progressbar')).toBeVisible();
  await ui.press('Cancel');
  await ui.expectState('canceled');
}

for (const [transport, version, start] of [
  ['Streamable HTTP', '2025-11-25', startSessionMcp],
  ['HTTP+SSE (deprecated)', '2025-06-18', startSseMcp],
  ['WebSocket (custom)', '2026-07-28', startSocketMcp],
] as const) {
  test(`MCP ${version} over ${transport}`, async ({ app, serve }) => {
    const server = await serve(start({ version }));
    await app.connectByScript(server.url);
    await callApproveAndCancel(app, version, transport);
    await expect.poll(() => server.stopped).toEqual([{ tool: 'slow' }]);
  });
}

test('MCP 2025-11-25 over stdio', async ({ ui, companion }) => {
  await companion(...dashes(stdioMcp()));
  await callApproveAndCancel(ui, '2025-11-25', 'stdio');
  await ui.callByScript('stopped');
  await expect(ui.card).toContainText('[{"tool":"slow"}]');
});
