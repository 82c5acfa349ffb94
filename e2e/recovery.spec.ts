/** What says that something is wrong goes away once it is not. */
import { startModernMcp, startSessionMcp, unusedAddress } from './servers';
import { expect, test } from './support/fixtures';

const portOf = (url: string): number => Number(new URL(url).port);

test('a reconnection takes back the failed attempt and the refused Send', async ({ app, serve }) => {
  const first = await serve(startSessionMcp());
  await app.connect(first.url);
  await app.call('add', { a: 1, b: 2 });
  await app.expectState('completed');
  await first.close();
  await expect(app.alert.getByRole('button', { name: 'Reconnect' })).toBeVisible();
  await app.composer.getByRole('button', { name: 'Send' }).click();
  await expect(app.composer).toContainText('is not connected');
  await app.tryToConnect(first.url);
  await expect(app.alert.getByRole('button', { name: 'Dismiss' })).toBeVisible();

  // The connection that was lost tries again by itself for a few seconds.
  await serve(startSessionMcp({ port: portOf(first.url) }));
  await expect(app.connections).toContainText('MCP 2025', { timeout: 15_000 });
  await expect(app.alert).toHaveCount(0);
  await expect(app.composer).not.toContainText('is not connected');
});

test('the failure of a mistyped address goes once the user goes on with another server', async ({
  app,
  serve,
}) => {
  await app.connect((await serve(startModernMcp())).url);
  await app.tryToConnect(await unusedAddress());
  await expect(app.alert).toContainText('listening');
  await app.call('add', { a: 1, b: 2 });
  await expect(app.alert).toHaveCount(0);
});

test('a named server loses its failed chip once it is reached from the address bar', async ({
  ui,
  companion,
  serve,
}) => {
  const address = `http://127.0.0.1:${portOf(await unusedAddress())}/mcp`;
  await companion(address);
  await expect(ui.connections).toContainText('failed');
  await serve(startModernMcp({ port: portOf(address) }));
  await ui.connect(address);
  await expect(ui.connections).not.toContainText('failed');
  await expect(ui.connections.locator('[data-number]')).toHaveAttribute('data-number', '1');
});
