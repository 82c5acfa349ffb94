/** A page on a static host, alone and paired. src/cli/companion/webhooks.test.ts has more on pushes. */
import { startA2aAgent, startModernMcp, unusedAddress } from '../servers';
import { expect, test } from '../support/fixtures';

test.use({ withoutMonaco: true });

async function pair(ui, printed) {
  await ui.button('Companion: not paired').click();
  await ui.page.getByRole('textbox', { name: 'The address that it prints' }).fill(printed);
  await ui.button('Pair').click();
}

async function askForPushes({ composer }) {
  await composer.getByText('more options').click();
  await composer.getByRole('checkbox', { name: 'Ask for push notifications' }).check();
}

test('a hosted page pairs only with a companion that names its origin', async ({
  app,
  page,
  site,
  cli,
  serve,
}) => {
  await test.step('alone, it says that it cannot receive pushes, and sends nothing', async () => {
    const agent = await serve(startA2aAgent());
    await app.connectByScript(agent.url);
    await askForPushes(app);
    await app.composer.getByRole('button', { name: 'Send' }).click();
    await expect(app.composer.getByRole('status')).toContainText('A page alone cannot receive webhooks');
    expect(agent.received.filter(({ httpMethod }) => httpMethod === 'POST')).toEqual([]);
  });

  await test.step('any other companion refuses it, even with the token, and the page says what to do', async () => {
    await pair(app, await cli([]).pageUrl());
    await expect(page.getByText('it was not started with --page-origin')).toBeVisible();
    await page.keyboard.press('Escape');
    await app.pickRoute('Relay');
    await app.tryToConnect(await unusedAddress());
    await expect(app.alert).toContainText('no companion is paired');
  });

  await test.step('once paired, it stays so over a reload', async () => {
    await pair(app, await cli(['--page-origin', site.url]).pageUrl());
    await expect(app.button('Companion: paired')).toBeVisible();
    await page.reload();
    await app.connectByScript((await serve(startModernMcp({ cors: false }))).url);
    await expect(app.server).toContainText('Relay');
    await expect(app.field('a')).toBeVisible();
  });

  await test.step('it receives what the official agent pushes', async () => {
    await app.connectByScript((await serve(startA2aAgent())).url);
    await askForPushes(app);
    await app.message('slow 2 50');
    await app.expectState('completed');
    await app.row(/PUSH.*completed/).click();
    await app.showTab('Headers');
    await expect(app.detail).toContainText(/x-a2a-notification-token/i);
    expect(await page.evaluate(() => window.wirelens.findings())).toEqual([]);
  });
});
