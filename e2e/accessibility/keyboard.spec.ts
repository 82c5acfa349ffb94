import { startA2aAgent, startModernMcp } from '../servers';
import { expect, test } from '../support/fixtures';
import { untilStored } from '../support/storage';
import { tabTo } from './tab-to';

const tab = (page, name) => page.getByRole('tab', { name });

async function press(control, key?) {
  await tabTo(control, key);
  await control.page().keyboard.press('Enter');
}

async function type(field, text, key?) {
  await tabTo(field, key);
  await field.page().keyboard.press('ControlOrMeta+a');
  await field.page().keyboard.insertText(text);
}

test('the whole job takes Tab, Enter and the arrows, and no shortcut', async ({ app, page, serve }) => {
  // It presses hundreds of keys.
  test.slow();
  const [server, agent] = [await serve(startModernMcp()), await serve(startA2aAgent())];
  const { keyboard } = page;
  const { endpoint } = app;
  const inCard = (name) => app.card.getByRole('button', { name, exact: true });
  await type(endpoint, server.url);
  await keyboard.press('Enter');
  await expect(app.composer).toBeVisible();
  await tabTo(page.getByRole('listbox', { name: 'Catalog' }));
  await keyboard.press('ArrowDown');
  await type(app.field('steps'), '600');
  await type(app.field('stepMs'), '60000');
  await press(app.button('Send'));
  await app.expectState('working');
  await press(inCard('Cancel'));
  await app.expectState('canceled');
  await expect(app.card).toBeFocused();

  await type(endpoint, agent.url, 'Shift+Tab');
  await keyboard.press('Enter');
  const message = app.field('Message');
  await type(message, 'ask');
  await press(app.button('Send'));
  await press(inCard('Approve'));
  await app.expectState('completed');
  await expect(app.card).toBeFocused();
  await type(message, 'slow 600 60000', 'Shift+Tab');
  await press(app.button('Send'));
  await type(app.card.getByRole('textbox', { name: 'Reply' }), 'go left');
  await press(inCard('Steer'));
  await expect(app.card).toContainText('steered: go left');

  await type(app.filter, 'kind:request');
  await keyboard.press('Enter');
  await expect(app.timeline).toBeFocused();
  await keyboard.press('End');
  await expect(app.detail.locator('[data-editor="monaco"]')).toBeVisible();
  // Past the editor, which must not keep the focus.
  await tabTo(app.button('Reuse'));
  await tabTo(app.detail.getByRole('tab', { name: 'JSON' }), 'Shift+Tab');
  await keyboard.press('End');
  await expect(app.detail).toContainText('Response headers');

  await tabTo(tab(page, 'Timeline'), 'Shift+Tab');
  for (const [key, name] of [
    ['ArrowLeft', 'Review'],
    ['ArrowRight', 'Timeline'],
    ['ArrowRight', 'Lanes'],
    ['Home', 'Timeline'],
  ]) {
    await keyboard.press(key);
    await expect(tab(page, name).and(page.locator(':focus'))).toHaveAttribute('aria-selected', 'true');
  }
  await keyboard.press('End');
  await keyboard.press('ArrowLeft');
  await press(app.button('Run the audit'));
  await expect(app.button('Audit again…')).toBeVisible();
  await expect(page.getByRole('region', { name: 'Audit' })).toBeFocused();

  await press(app.button('Export'), 'Shift+Tab');
  await expect(page.getByRole('combobox', { name: 'Format' })).toBeFocused();
  await Promise.all([page.waitForEvent('download'), press(app.button('Download'))]);
  await expect(app.button('Download')).toBeFocused();
  await keyboard.press('Escape');
  await expect(app.button('Export')).toBeFocused();
});

async function changeOverview({ app, page, serve }) {
  await app.connectByScript((await serve(startA2aAgent())).url);
  await app.messageByScript('slow 60 1');
  await app.expectState('completed');
  await app.pickLayout('Watch');
  await app.showOverview('Lanes');
  await page.getByRole('listbox', { name: 'Operations' }).focus();
  await page.keyboard.press('2');
  await expect(tab(page, 'Sequence')).toBeFocused();

  const selected = app.selectedRow;
  const list = app.timeline.getByRole('rowgroup');
  // High in a list that follows its tail, and then low in one that does not.
  for (const share of [0.1, 0.9]) {
    await page.keyboard.press('1');
    await expect.poll(async () => (await list.boundingBox()).height).toBeGreaterThan(500);
    await list.click({ position: { x: 30, y: 500 * share } });
    await expect(selected).toBeInViewport();
    await page.keyboard.press('2');
    await expect(page.getByRole('option', { selected: true }).last()).toBeVisible();
    await expect.poll(async () => (await list.boundingBox()).height).toBeLessThan(350);
    await expect(selected).toBeInViewport({ ratio: 0.9 });
    await expect(app.timeline).toBeFocused();
  }
}

async function outrunFilter({ app, page }) {
  for (const [key, method] of [
    ['End', 'server/discover'],
    ['j', 'tools/list'],
  ]) {
    await app.filter.fill('nothing-like-this');
    await expect(page.getByText('No row matches')).toBeVisible();
    // In one task, so that the key comes before the engine's answer.
    await app.filter.evaluate(
      (box, [pressed, filter]) => {
        box.select();
        document.execCommand('insertText', false, filter);
        const grid = document.querySelector('[role=grid]');
        grid.dispatchEvent(new KeyboardEvent('keydown', { key: pressed, bubbles: true }));
      },
      [key, `kind:request method:${method}`],
    );
    await expect(app.selectedRow, key).toContainText(method);
  }
}

async function expectRingsOnTop({ app, page }) {
  await app.callByScript('add', { a: 1, b: 2 });
  await app.expectState('completed');
  const pixel = (x, y) => page.screenshot({ clip: { x, y, width: 1, height: 1 } });
  const listIn = (name) => page.getByRole('region', { name }).getByRole('listbox');

  async function expectWholeRing(list) {
    await list.press('Home');
    const item = list.locator('[aria-selected=true]');
    await expect(item).toBeVisible();
    const [box, { y: itemTop }] = [await list.boundingBox(), await item.boundingBox()];
    const ring = await pixel(box.x + box.width - 1, itemTop + 10);
    let middle = box.x + box.width * 0.6;
    // A grid line of the lanes crosses the ring, at a place that depends on how long the call took.
    if (!ring.equals(await pixel(middle, box.y + box.height - 1))) middle += 3;
    expect(await pixel(middle, box.y + 1)).toEqual(ring);
    expect(await pixel(middle, box.y + 3)).not.toEqual(ring);
    expect(await pixel(middle, box.y + box.height - 1)).toEqual(ring);
  }

  await expectWholeRing(app.timeline);
  await expectWholeRing(page.getByRole('listbox', { name: 'Catalog' }));
  await tab(page, 'Lanes').click();
  await expectWholeRing(listIn('Lanes'));
  await tab(page, 'Sequence').click();
  await expectWholeRing(listIn('Sequence'));
}

test.describe(() => {
  test.use({ withoutMonaco: true });

  test('the focus is kept, and shown', async ({ app, page, serve }) => {
    await test.step('a banner that is dismissed hands it on', async () => {
      await app.tryToConnect('not an address');
      await app.button('Dismiss').press('Enter');
      await expect(app.timeline).toBeFocused();
    });
    await app.connectByScript((await serve(startModernMcp())).url);
    await test.step('a key moves in the rows of a filter that is not on screen yet', () =>
      outrunFilter({ app, page }));
    await app.filter.clear();
    await test.step('a list’s ring is painted over its items', () => expectRingsOnTop({ app, page }));
    await test.step('another overview keeps it, and the selected row in view', () =>
      changeOverview({ app, page, serve }));
  });
});

test('single keys can be turned off for good', async ({ app, page }) => {
  await app.timeline.press('?');
  await page.getByRole('checkbox', { name: 'Single keys' }).press('Space');
  await page.keyboard.press('Escape');
  await app.timeline.press('e');
  await expect(app.timeline).toBeFocused();
  await page.keyboard.press('F6');
  await expect(app.timeline).not.toBeFocused();

  await untilStored(page, 'single keys');
  await page.reload();
  await page.getByRole('button', { name: /^Keys/ }).click();
  await expect(page.getByRole('checkbox', { name: 'Single keys' })).not.toBeChecked();
});
