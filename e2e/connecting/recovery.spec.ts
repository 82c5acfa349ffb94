/** A message about a failure goes away once the failure is over. */
import { startModernMcp, unusedAddress } from '../servers';
import { expect, test } from '../support/fixtures';
import { requestsFor } from '../support/wire';

const portOf = (url: string): number => Number(new URL(url).port);

test('recovers from a mistyped address, and from a server’s restarts', async ({ app, serve }) => {
  let server = await serve(startModernMcp());
  const restart = async () => (server = await serve(startModernMcp({ port: portOf(server.url) })));
  const reconnect = app.alert.getByRole('button', { name: 'Reconnect' });
  await app.connect(server.url);

  await test.step('a mistyped address is forgotten once the user goes on with the server', async () => {
    await app.tryToConnect(await unusedAddress());
    await expect(app.alert).toContainText('listening');
    await app.call('add', { a: 1, b: 2 });
    await expect(app.alert).toHaveCount(0);
    await app.expectState('completed');
  });

  await test.step('a server that stops is announced, and one click goes on after its restart', async () => {
    await server.close();
    await expect(app.alert).toContainText(/Nothing (is|seems to be) listening/);
    await expect(reconnect).toBeVisible();
    await restart();
    await app.send();
    await app.expectState('completed');
    await expect(app.alert).toHaveCount(0);
    expect(requestsFor(server, 'tools/call')).toMatchObject([
      { body: { params: { arguments: { a: 1, b: 2 } } } },
    ]);
  });

  await test.step('a reconnection takes back the failed attempt and the refused Send', async () => {
    await server.close();
    await expect(reconnect).toBeVisible();
    await app.composer.getByRole('button', { name: 'Send' }).click();
    await expect(app.composer).toContainText('is not connected');
    await app.tryToConnect(server.url);
    await expect(app.alert.getByRole('button', { name: 'Dismiss' })).toBeVisible();

    // Its own tries may be over by now. Like them, and unlike Connect, this does not dismiss the banner as it begins.
    await restart();
    await app.page.evaluate(() => window.wirelens.restart('c1'));
    await expect(app.connections).toContainText('MCP 2026');
    await expect(app.alert).toHaveCount(0);
    await expect(app.composer).not.toContainText('is not connected');
  });
});
