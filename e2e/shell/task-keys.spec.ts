import { startA2aAgent } from '../servers';
import { expect, test } from '../support/fixtures';
import { startNewCapture } from '../support/storage';
import { requestsFor } from '../support/wire';
import { command, palette } from './palette';

test.use({ withoutMonaco: true });

async function actOnFourTasks(app, page, agent) {
  const cards = [];
  for (const text of ['slow 600 60000 first', 'ask', 'ask', 'slow 600 60000'])
    cards.push(app.cardOf(await app.messageByScript(text)));
  const [oldest, asking, askingLater, newest] = cards;
  await app.expectState('input-required', asking);
  await app.expectState('input-required', askingLater);

  await test.step('declines and approves those that wait', async () => {
    await page.keyboard.press('Alt+n');
    await expect(askingLater).toContainText('approved: no');
    await app.expectState('completed', askingLater);
    await command(page, 'approve', 'Approve “');
    await expect(asking).toContainText('approved: yes');
    await app.expectState('completed', asking);
    await page.keyboard.press('Alt+y');
    await expect(page.getByRole('contentinfo')).toContainText('has no Approve now');
  });

  await test.step('steers the newest', async () => {
    await page.keyboard.press('Alt+s');
    await expect(newest.getByRole('textbox', { name: 'Reply' })).toBeFocused();
    await page.keyboard.insertText('go left');
    await page.keyboard.press('ControlOrMeta+Enter');
    await expect(newest).toContainText('steered: go left');
  });

  await test.step('cancels the selected one', async () => {
    await app.filter.fill('task:op1 kind:request');
    await app.row('first').click();
    await page.keyboard.press('Alt+c');
    await app.expectState('canceled', oldest);
    await app.expectState('working', newest);
    expect(requestsFor(agent, 'CancelTask')).toHaveLength(1);
  });
  await app.press('Cancel', newest);
  await app.expectState('canceled', newest);
  await app.filter.clear();
}

/** Highlights the Approve of one of two tasks, which then ends. */
async function loseHighlightedTask(app, page, { otherTitle, key }) {
  const other = await app.messageByScript(otherTitle);
  const meant = await app.messageByScript('ask second');
  for (const id of [other, meant]) await app.expectState('input-required', app.cardOf(id));

  await page.keyboard.press('ControlOrMeta+k');
  await page.keyboard.insertText('approve');
  const highlighted = palette(page).getByRole('option', { selected: true });
  await expect(highlighted).toContainText('ask second');
  if (key) await page.keyboard.press(key);
  await page.evaluate((id) => window.wirelens.cancel(id), meant);
  await app.expectState('canceled', app.cardOf(meant));
  await expect(palette(page)).toContainText(`Approve “${otherTitle}”`);
  await expect(highlighted).toHaveCount(0);
  await page.keyboard.press('Escape');
  await page.evaluate((id) => window.wirelens.cancel(id), other);
  await app.expectState('canceled', app.cardOf(other));
}

async function pressEverySingleKey(app, page, agent) {
  await app.messageByScript('ask');
  await app.expectState('input-required');
  await app.row('SendStreamingMessage').first().click();
  const timeline = await app.timeline.elementHandle();
  const sent = agent.received.length;
  for (let code = 0x20; code < 0x7f; code++) {
    const key = String.fromCharCode(code);
    await timeline.press(/[A-Z]/.test(key) ? `Shift+${key}` : key);
    await page.keyboard.press('Escape');
  }
  await page.keyboard.press('Escape');
  await app.expectState('input-required');
  // Whatever a key had sent would have arrived before this.
  await app.press('Approve');
  await app.expectState('completed');
  expect(agent.received).toHaveLength(sent + 1);
}

test('keys act on the task that the user means, and on no other', async ({ app, page, serve }) => {
  const agent = await serve(startA2aAgent());
  await app.connectByScript(agent.url);
  await test.step('the selected task, or else the waiting one, or else the newest', () =>
    actOnFourTasks(app, page, agent));

  await test.step('an Approve that is highlighted by an arrow does not carry over', () =>
    loseHighlightedTask(app, page, { otherTitle: 'ask first', key: 'ArrowUp' }));
  await test.step('nor does one that is highlighted as the best match', () =>
    loseHighlightedTask(app, page, { otherTitle: 'ask second' }));

  await startNewCapture(app);
  await app.connectByScript(agent.url);
  await test.step('no single key sends or destroys anything', () => pressEverySingleKey(app, page, agent));
});
