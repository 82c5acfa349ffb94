/** src/cli/companion/webhooks.test.ts has the other version, and faulty pushes. */
import { startA2aAgent } from '../servers';
import { expect, test } from '../support/fixtures';

async function askForPushes({ composer }) {
  await composer.getByText('more options').click();
  await composer.getByRole('checkbox', { name: 'Ask for push notifications' }).check();
}

test('the companion receives what the official agent pushes', async ({ ui, page, companion, serve }) => {
  await companion();
  await ui.connectByScript((await serve(startA2aAgent())).url);
  await askForPushes(ui);
  await ui.message('slow 2 50');
  await ui.expectState('completed');
  await ui.row(/PUSH.*completed/).click();
  await ui.showTab('Headers');
  await expect(ui.detail).toContainText(/x-a2a-notification-token/i);
  expect(await page.evaluate(() => window.wirelens.findings())).toEqual([]);
});

test('a page alone says that it cannot receive pushes, and sends nothing', async ({ app, serve }) => {
  const agent = await serve(startA2aAgent());
  await app.connectByScript(agent.url);
  await askForPushes(app);
  await app.composer.getByRole('button', { name: 'Send' }).click();
  await expect(app.composer.getByRole('status')).toContainText('A page alone cannot receive webhooks');
  expect(agent.received.filter(({ httpMethod }) => httpMethod === 'POST')).toEqual([]);
});
