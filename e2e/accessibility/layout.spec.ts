import { startA2aAgent, startModernMcp } from '../servers';
import { expect, test } from '../support/fixtures';

test.use({ withoutMonaco: true });

const NARROW = { width: 1024, height: 768 };

/** Measures both at once, since what is still loading may move them. */
async function expectOnOneLine(one, other) {
  const both = one.or(other);
  await expect(both).toHaveCount(2);
  const middles = await both.evaluateAll((controls) =>
    controls
      .map((control) => control.getBoundingClientRect())
      .map(({ y, height }) => Math.round(y + height / 2)),
  );
  expect(middles).toEqual([middles[0], middles[0]]);
}

test('a window that shrinks to 1024 px is laid out like a fresh one', async ({ app, page, serve }) => {
  const width = async () => Math.round((await app.timeline.boundingBox()).width);
  await app.pickLayout('Watch');
  await expect.poll(width).toBe(762);
  await page.setViewportSize(NARROW);
  await expect.poll(width).toBe(462);
  await page.reload();
  await expect.poll(width).toBe(462);

  await app.connectByScript((await serve(startA2aAgent())).url);
  await expectOnOneLine(app.button('Add a file part'), app.button('Add a text part'));
  const overviews = page.getByRole('tablist', { name: 'Overview' }).getByRole('tab');
  await expectOnOneLine(overviews.first(), overviews.last());
  await app.messageByScript('hello');
  await app.row('SendStreamingMessage').first().click();
  await expectOnOneLine(app.button('Response ↓'), app.button('Copy'));
  const tabs = app.detail.getByRole('tab');
  await expectOnOneLine(tabs.first(), tabs.last());

  // A width that the user chose stays, until a double click.
  const separator = page.getByRole('separator', { name: 'Width of the left pane' });
  await separator.press('ArrowRight');
  const left = async () => (await separator.boundingBox())?.x;
  await expect.poll(left).toBe(264);
  await page.setViewportSize({ ...NARROW, width: 1424 });
  await expect.poll(left).toBe(264);
  await page.reload();
  await expect.poll(left).toBe(264);
  await separator.dblclick({ force: true });
  await expect.poll(left).toBe(302);
});

test('changing the layout and maximising lose nothing, and hide no question', async ({
  app,
  page,
  serve,
}) => {
  const { keyboard } = page;
  const result = page.getByRole('region', { name: 'Result' });
  const isInUse = (layout) => expect(page.getByRole('radio', { name: layout })).toBeChecked();
  await app.connectByScript((await serve(startModernMcp())).url);
  await isInUse('Build');
  await app.callByScript('slow', { steps: 60, stepMs: 1 });
  await app.expectState('completed');
  await app.field('a').fill('12');
  await app.timeline.press('Home');
  await app.showTab('Headers');

  await app.timeline.press('b');
  await isInUse('Watch');
  await expect(result).toBeHidden();
  await keyboard.press('Shift+M');
  await expect(app.composer).toBeHidden();
  await keyboard.press('Escape');
  await keyboard.press('b');
  await expect(app.timeline).toBeFocused();
  await expect(app.selectedRow).toBeInViewport();
  await expect(app.field('a')).toHaveValue('12');
  await expect(app.detail.getByRole('tab', { selected: true })).toHaveText('Headers');

  await page.getByRole('button', { name: 'Maximise' }).click();
  await expect.poll(async () => (await result.boundingBox()).width).toBe(1440);
  await page.evaluate(() => window.wirelens.request('c1', 'tools/call', { name: 'confirm', arguments: {} }));
  await app.button('1 needs you').click();
  await app.press('Decline');
  await expect(app.card).toContainText('not approved: decline');

  await app.pickLayout('Watch');
  await app.callByScript('add', { a: 40, b: 2 });
  await expect(result).toContainText('42');
  await app.pickLayout('Build');
  await page.evaluate(async () => window.wirelens.open(await window.wirelens.save('wirelens')));
  await isInUse('Watch');
});
