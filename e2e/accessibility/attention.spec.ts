import { startA2aAgent } from '../servers';
import { expect, test } from '../support/fixtures';
import { untilKept } from '../support/storage';

test('a task that needs an answer is announced, and shows in the title', async ({ app, page, serve }) => {
  const spoken = page.locator('[aria-live="polite"] > p').filter({ hasText: 'needs an answer' });
  await app.connectByScript((await serve(startA2aAgent())).url);
  await expect(page).toHaveTitle('Wirelens');
  await app.messageByScript('ask');
  await expect(spoken).toHaveText(['“ask” needs an answer. May I go ahead?']);
  await expect(page).toHaveTitle('(1) Needs an answer · Wirelens');

  await app.messageByScript('auth');
  await expect(spoken).toHaveText([/“ask”/, /“auth” needs an answer/]);
  await expect(page).toHaveTitle('(2) Needs an answer · Wirelens');
  await app.press('Approve');
  await expect(spoken).toHaveText([/“ask”/]);
  await expect(page).toHaveTitle('(1) Needs an answer · Wirelens');

  // Nobody can answer a recording.
  await untilKept(page);
  await page.reload();
  await app.expectState('input-required', app.cards.last());
  await expect(page).toHaveTitle('Wirelens');
  await app.button('Reconnect').click();
  await expect(page).toHaveTitle('(1) Needs an answer · Wirelens');
  await app.press('Decline', app.cards.last());
  await expect(page).toHaveTitle('Wirelens');
  await expect(spoken).toHaveCount(0);
});
