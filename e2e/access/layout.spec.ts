import { startA2aAgent } from '../servers';
import { expect, test } from '../support/fixtures';

const NARROW = { width: 1024, height: 768 };

const middleOf = async (control) => {
  const { y, height } = await control.boundingBox();
  return Math.round(y + height / 2);
};

test('a window that shrinks to 1024 px is laid out like a fresh one', async ({ app, page, serve }) => {
  const width = async () => Math.round((await app.timeline.boundingBox()).width);
  await expect.poll(width).toBe(762);
  await page.setViewportSize(NARROW);
  await expect.poll(width).toBe(502);
  await page.reload();
  await expect.poll(width).toBe(502);

  await app.connect((await serve(startA2aAgent())).url);
  expect(await middleOf(app.button('Add a file part'))).toBe(await middleOf(page.getByText('Add a part')));
  await app.message('hello');
  await app.row('SendStreamingMessage').first().click();
  expect(await middleOf(app.button('Response ↓'))).toBe(await middleOf(app.button('Copy')));

  // A width that the user chose stays.
  const separator = page.getByRole('separator', { name: 'Width of the left pane' });
  await separator.press('ArrowRight');
  await expect.poll(width).toBeLessThan(502);
  const chosen = await width();
  await page.setViewportSize({ ...NARROW, width: 1424 });
  await expect.poll(width).toBe(chosen + 400);
});

test('nothing moves for those who ask for reduced motion', async ({ app, page }) => {
  await page.emulateMedia({ reducedMotion: 'reduce' });
  await app.button('Try the demo').click();
  await app.call('check_suppliers');
  await app.row('tools/call').first().click();
  await expect(app.detail.locator('[data-editor="monaco"]')).toBeVisible();
  await expect(app.card.getByRole('progressbar')).toBeVisible();
  const moving = await page.evaluate(() =>
    [...document.querySelectorAll('*')].flatMap((element) =>
      [null, '::before', '::after']
        .map((part) => getComputedStyle(element, part))
        .filter(
          ({ animationName, transitionDuration, scrollBehavior }) =>
            animationName !== 'none' || transitionDuration !== '0s' || scrollBehavior !== 'auto',
        )
        .map(() => element.outerHTML.slice(0, 100)),
    ),
  );
  expect(moving).toEqual([]);
  await app.press('Cancel');
  await app.expectState('canceled');
});
