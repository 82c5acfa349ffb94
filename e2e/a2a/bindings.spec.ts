/** Each binding once in a browser. The engine's tests pair each with both versions, and tasks.spec.ts has JSON-RPC. */
import { startA2aAgent, startA2aV03Agent } from '../servers';
import { expect, test } from '../support/fixtures';

for (const [version, start, binding, label] of [
  ['0.3', startA2aV03Agent, 'HTTP+JSON', 'HTTP+JSON'],
  ['1.0', startA2aAgent, 'WEBSOCKET', 'WebSocket (draft)'],
] as const) {
  test(`A2A ${version} over ${label}`, async ({ app, serve }) => {
    await app.connectByScript((await serve(start({ bindings: [binding] }))).url);
    await expect(app.connections).toContainText(`A2A ${version} ·`);
    await expect(app.server).toContainText(label);
    await app.messageByScript('ask');
    await app.expectState('input-required');
    await app.press('Approve');
    await expect(app.card).toContainText('approved: yes');

    await app.messageByScript('slow 600 200');
    await app.expectState('working');
    await app.cardField('Reply').fill('go left');
    await app.press('Steer');
    await expect(app.row('steered: go left').first()).toBeAttached();
    await app.press('Cancel');
    await app.expectState('canceled');
    await expect(app.card).toContainText('confirmed');
  });
}
