import { startA2aAgent } from '../servers';
import { expect, test } from '../support/fixtures';

test('a link plays a capture inside the page, and asks before it fetches from elsewhere or closes a connection', async ({
  app,
  page,
  site,
  serve,
}) => {
  const agent = await serve(startA2aAgent({ bindings: ['WEBSOCKET'] }));
  await app.connectByScript(agent.url);
  await app.messageByScript('ask');
  await app.press('Approve');
  await app.expectState('completed');
  const body = await app.exported('wirelens');
  const received = agent.received.length;

  await page.evaluate((url) => (location.hash = `mock=${url}/agent.wirelens`), agent.url);
  await expect(app.alert).toContainText(`fetch a capture from ${new URL(agent.url).host}`);
  await app.button('Not now').click();

  site.extras.set('/agent.wirelens', body);
  await page.evaluate(() => (location.hash = 'mock=agent.wirelens'));
  await app.button('Fetch it').click();
  await expect(page.getByRole('list', { name: 'Recorded calls' })).toBeVisible();
  await page.reload();
  await page.getByRole('list', { name: 'Recorded calls' }).getByRole('button', { name: 'ask' }).click();
  site.extras.clear();
  await app.press('Approve');
  await expect(app.cards).toHaveText([/approved: yes/]);

  const addresses = await page.evaluate((text) => window.wirelens.mock(new Blob([text])), body);
  expect(addresses).toEqual([expect.stringMatching(/^https:\/\/[\w-]+-2\.mock\.invalid$/)]);
  await page.evaluate(() => (location.hash = 'mock=logout?agent.wirelens'));
  await app.button('Not now').click();
  expect(agent.received).toHaveLength(received);
});
