import { startModernMcp, unusedAddress } from '../servers';
import { expect, test } from '../support/fixtures';

async function pair(page, printed) {
  await page.getByRole('button', { name: 'Companion: not paired' }).click();
  await page.getByRole('textbox', { name: 'The address that it prints' }).fill(printed);
  await page.getByRole('button', { name: 'Pair', exact: true }).click();
}

test('connects to what was named, with its headers', async ({ ui, companion, serve }) => {
  const server = await serve(startModernMcp({ cors: false }));
  await companion(server.url, '--header', 'X-Team: red');
  await ui.call('add', { a: 1, b: 2 });
  await ui.expectState('completed');
  expect(server.received.at(-1).headers['x-team']).toBe('red');
});

test('a hosted page pairs with a companion that names its origin, and stays paired over a reload', async ({
  app,
  page,
  site,
  cli,
  serve,
}) => {
  const server = await serve(startModernMcp({ cors: false }));
  await pair(page, await cli(['--page-origin', site.url]).pageUrl());
  await expect(page.getByRole('button', { name: 'Companion: paired' })).toBeVisible();
  await page.reload();
  await app.connect(server.url);
  await expect(app.server).toContainText('Relay');
});

test('any other page is refused, even with the token, and told what to do', async ({ app, page, cli }) => {
  await pair(page, await cli([]).pageUrl());
  await expect(page.getByText('it was not started with --page-origin')).toBeVisible();
  await page.keyboard.press('Escape');
  await app.pickRoute('Relay');
  await app.tryToConnect(await unusedAddress());
  await expect(app.alert).toContainText('no companion is paired');
});

test('a stopped companion is announced, and a new one on the same port takes over with the rows kept', async ({
  ui,
  page,
  cli,
  companion,
  serve,
}) => {
  const server = await serve(startModernMcp({ cors: false }));
  const first = await companion();
  await ui.connect(server.url);
  await ui.call('slow');
  await ui.expectState('working');
  await first.stop();
  await expect(page.getByRole('button', { name: 'Companion: stopped' })).toBeVisible();
  await expect(ui.card).not.toHaveAttribute('data-state', 'working');
  await expect.poll(() => server.stopped).toHaveLength(1);

  await ui.open(await cli(['--port', new URL(page.url()).port]).pageUrl());
  await ui.call('add', { a: 1, b: 2 });
  await ui.expectState('completed');
  await expect(ui.cards).toHaveCount(2);
});

test('an old token leaves the page working, and says so', async ({ ui, page, cli }) => {
  await page.goto((await cli([]).pageUrl()).replace(/token=.*/, 'token=old'));
  await expect(ui.alert).toContainText('from an earlier launch');
  await page.getByRole('button', { name: 'Try the demo' }).click();
  await expect(ui.composer).toBeVisible();
});
