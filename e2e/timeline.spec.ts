import { readFile } from 'node:fs/promises';
import { startFlood } from './servers';
import { expect, test } from './support/fixtures';

let flood;
test.beforeEach(async ({ app, serve }) => {
  flood = await serve(startFlood());
  await app.connect(flood.url);
});

const rowCount = async (app) => Number(await app.timeline.getAttribute('aria-rowcount'));

test('100,000 events arrive whole and in order, in a page of a few dozen rows', async ({ app, page }) => {
  await app.flood(100_000);
  await expect(app.card).toContainText('flood done 100000');
  await expect(app.row('seq=100000 ')).toBeInViewport();
  expect(await app.timeline.getByRole('row').count()).toBeLessThan(120);

  const outOfPlace = await page.evaluate(async () => {
    const { total, rows } = await window.wirelens.rows({ filter: 'method:notifications/message' });
    return {
      total,
      wrong: rows.filter(({ text }, i) => text.length !== 200 || !text.includes(`seq=${i + 1} `)).length,
    };
  });
  expect(outOfPlace).toEqual({ total: 100_000, wrong: 0 });

  await page.getByRole('searchbox', { name: 'Filter' }).fill('"seq=77777 "');
  await expect(app.timeline).toHaveAttribute('aria-rowcount', '2');
  await app.row('seq=77777').click();
  await expect(app.detail).toContainText('seq=77777');
});

test('case 37: the page can be used, and the call cancelled, in the middle of a flood', async ({
  app,
  page,
}) => {
  await app.call('flood', { count: 2_000_000, perSecond: 30_000 });
  await expect.poll(() => rowCount(app)).toBeGreaterThan(10_000);
  await page.getByRole('searchbox', { name: 'Filter' }).fill('method:initialize');
  await app.row('offers 2025').click();
  await expect(app.detail).toContainText('protocolVersion');
  await app.press('Cancel');
  await expect.poll(async () => (await flood.stats()).cancels).toBe(1);
  expect((await flood.stats()).finishedAt).toBe(0);
});

test('follows the tail until the user scrolls, and again on request', async ({ app, page }) => {
  await app.call('flood', { count: 100_000, perSecond: 500 });
  await expect.poll(() => rowCount(app)).toBeGreaterThan(300);
  const follow = page.getByRole('button', { name: 'Follow' });
  await expect(follow).toHaveAttribute('aria-pressed', 'true');

  await app.timeline.hover();
  await page.mouse.wheel(0, -1_000_000);
  await expect(app.row('server/discover')).toBeInViewport();
  const paused = await rowCount(app);
  await expect.poll(() => rowCount(app)).toBeGreaterThan(paused + 200);
  await expect(app.row('server/discover')).toBeInViewport();
  await expect(follow).toHaveAttribute('aria-pressed', 'false');

  await follow.click();
  await app.press('Cancel');
  await expect(app.row('stream closed by us')).toBeInViewport();
});

test('both ends of a list too tall for an element can be reached, by keys and by wheel', async ({
  app,
  page,
}) => {
  await app.flood(250_000);
  await app.timeline.press('Home');
  await expect(app.row('server/discover')).toBeInViewport();
  await app.timeline.press('ArrowDown');
  await expect(app.timeline.getByRole('row', { selected: true })).toHaveAttribute('aria-rowindex', '3');
  await app.timeline.hover();
  await page.mouse.wheel(0, 10_000_000);
  await expect(app.row('stream closed by server')).toBeInViewport();
});

test('a filter with a mistake says so and leaves the rows alone', async ({ app, page }) => {
  const filter = page.getByRole('searchbox', { name: 'Filter' });
  await filter.fill('kind:request');
  await expect(app.timeline).toHaveAttribute('aria-rowcount', '5');
  await filter.fill('kind:requests');
  await expect(page.getByText('“kind:requests” is unknown')).toBeVisible();
  await expect(app.timeline).toHaveAttribute('aria-rowcount', '5');
});

test('case 37: a large result has a bounded preview, and can be saved whole', async ({ app, page }) => {
  await app.call('big', { megabytes: 10 });
  await expect(app.card).toContainText('more characters');
  await app.row('big done 10').click();
  await expect(app.detail).toContainText('This is the start of 10.1 MB');
  const download = page.waitForEvent('download');
  await app.detail.getByRole('button', { name: 'Save' }).click();
  const saved = JSON.parse(await readFile(await (await download).path(), 'utf8'));
  expect(saved.result.content[0].text).toHaveLength(10_000_012);
});

test('a row that was found with a filter stays in view when that is cleared', async ({ app, page }) => {
  await app.call('flood', { count: 3000 });
  await expect(app.row('seq=3000 ')).toBeInViewport();
  const filter = page.getByRole('searchbox', { name: 'Filter' });
  await filter.fill('"seq=1500 "');
  await expect(app.timeline).toHaveAttribute('aria-rowcount', '2');
  await app.row('seq=1500 ').click();
  await filter.clear();
  await expect.poll(() => rowCount(app)).toBeGreaterThan(3000);
  await expect(app.row('seq=1500 ')).toBeInViewport();
});

test('a paused list keeps its place through a filter, and a mistake in one', async ({ app, page }) => {
  await app.call('flood', { count: 3000 });
  await expect(app.row('seq=3000 ')).toBeInViewport();
  const filter = page.getByRole('searchbox', { name: 'Filter' });
  await app.timeline.hover();
  await page.mouse.wheel(0, -1_000_000);
  await expect(app.row('server/discover').first()).toBeInViewport();
  await page.mouse.wheel(0, 700 * 24);
  await expect(app.row('seq=700 ')).toBeInViewport();

  await filter.fill('/seq=\\d*0 /');
  await expect(app.timeline).toHaveAttribute('aria-rowcount', '301');
  await expect(app.row('seq=700 ')).toBeInViewport();
  await filter.clear();
  await filter.pressSequentially('knd');
  await expect(page.getByText('No row matches')).toBeVisible();
  await filter.pressSequentially(':x');
  await expect(filter).toHaveAttribute('aria-invalid', 'true');
  await expect(app.row('seq=700 ')).toBeInViewport();
});
