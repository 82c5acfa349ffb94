import { readFile } from 'node:fs/promises';
import { startFlood, startMock } from '../servers';
import { logEvent, resultEvent } from '../servers/flood/wire';
import { expect, test } from '../support/fixtures';
import { maskLateSecret, watchPrescans } from '../support/masking/prescans';
import { mcpMock, openStream } from '../support/wire';

const rowCount = async (app) => Number(await app.timeline.getAttribute('aria-rowcount'));

async function untilMoreRows(app, count) {
  const before = await rowCount(app);
  await expect.poll(() => rowCount(app), { intervals: [50] }).toBeGreaterThan(before + count);
}

async function scrollBy(app, pixels) {
  await app.timeline.hover();
  await app.page.mouse.wheel(0, pixels);
}

test.use({ withoutMonaco: true });

let flood;
test.beforeEach(async ({ app, serve }) => {
  flood = await serve(startFlood());
  await app.connectByScript(flood.url);
});

test.describe('on a 2× screen', () => {
  test.use({ deviceScaleFactor: 2 });

  /** Too many for one element, so that the scrollbar is scaled. The benchmark has a million. */
  const COUNT = 175_000;

  test('a flood arrives whole, and can be counted, scrolled and searched', async ({ app, page }) => {
    test.slow();
    const statistics = page.getByRole('region', { name: 'Statistics' });
    await app.showOverview('Statistics');
    await app.button('Tool').click();
    await expect(statistics).toContainText('Call an MCP tool.');
    const prescans = await watchPrescans(page);
    await app.flood(COUNT);

    await test.step('Statistics counts every event, and Sequence draws one arrow', async () => {
      await app.expectState('completed');
      const cells = statistics.getByRole('cell');
      await expect(cells.nth(5)).toHaveAttribute('title', /^175,000 timed/);
      await expect(cells.last()).toHaveAttribute('title', /· 35,000,\d{3} B of payload$/);
      await app.showOverview('Sequence');
      await expect(page.getByRole('option', { name: /175,000 × · notifications\/message/ })).toBeInViewport();
      await app.showOverview('Timeline');
    });

    await test.step('the events are whole and in order, in a page of a few dozen rows', async () => {
      await expect(app.card).toContainText(`flood done ${COUNT}`);
      await expect(app.row(`seq=${COUNT} `)).toBeInViewport();
      expect(await app.timeline.getByRole('row').count()).toBeLessThan(120);
      const all = await page.evaluate(() =>
        window.wirelens.rows({ filter: 'method:notifications/message', limit: 0 }),
      );
      expect(all.total).toBe(COUNT);
      // At least one from each segment of the store. src/core/workspace/workspace.test.ts reads every one.
      const thousandths = await app.rows('"000 sent="');
      expect(thousandths.map(({ text }) => [Number(/seq=(\d+) /.exec(text)[1]), text.length])).toEqual(
        Array.from({ length: COUNT / 1000 }, (_, index) => [(index + 1) * 1000, 200]),
      );
    });

    await test.step('both ends can be reached, by keys and by wheel', async () => {
      const scrollHeight = await app.timeline.getByRole('rowgroup').evaluate((list) => list.scrollHeight);
      expect(scrollHeight).toBeLessThan(COUNT * 24);
      await app.timeline.press('Home');
      await expect(app.row('Connected')).toBeInViewport();
      await app.timeline.press('ArrowDown');
      await expect(app.selectedRow).toHaveAttribute('aria-rowindex', '3');
      await scrollBy(app, 10_000_000);
      // The pane's height has a fraction, and scrolling has none.
      await expect(app.row(`flood done ${COUNT}`)).toBeInViewport({ ratio: 0.98 });
      await expect(app.row(`seq=${COUNT} sent`)).toBeInViewport();
    });

    await test.step('the middle of the scrollbar is the middle of the rows', async () => {
      await app.timeline
        .getByRole('rowgroup')
        .evaluate((list) => list.scrollTo(0, (list.scrollHeight - list.clientHeight) / 2));
      await expect(app.row(`seq=${COUNT / 2 - 3} sent`)).toBeInViewport();
    });

    await test.step('a long search can be stopped, taken up again, and typed over', async () => {
      // Nearly every digit leads this one somewhere new, so it is slow on any machine.
      await app.filter.fill('/[0-4].{0,90}[5-9].{90}never|seq=1 /');
      await expect(app.row('seq=1 sent')).toBeVisible();
      await app.button('Stop searching').click();
      await expect(page.getByText(/^1 row in \d+%$/)).toBeVisible();
      await app.button('Go on searching').click();
      await expect(app.button('Stop searching')).toBeVisible();
      await app.filter.fill('"seq=77777 "');
      await app.row('seq=77777 sent').click();
      await expect(app.button('Stop searching')).toHaveCount(0);
      await expect(app.timeline).toHaveAttribute('aria-rowcount', '2');
      await expect(app.detail).toContainText('seq=77777');
    });

    await test.step('a second worker helps to search it, and a secret in its middle is still masked', () =>
      maskLateSecret(app, 'seq=77777 sent', prescans));
  });
});

async function readLargeResults({ app, page }) {
  await app.filter.fill('method:tools/call kind:response');
  await app.callByScript('big', { megabytes: 3.5 });
  await app.unfold();
  await expect(app.card).toContainText('more characters');
  await app.row('big done 3.5').click();
  await expect(app.detail).toContainText('Only the start of 3.5 MB');
  const download = page.waitForEvent('download');
  await app.detail.getByRole('button', { name: 'Save' }).click();
  const saved = JSON.parse(await readFile(await (await download).path(), 'utf8'));
  expect(saved.result.content[0].text).toHaveLength(3_500_013);

  await app.timeline.press('c');
  await app.callByScript('big', { megabytes: 1 });
  await app.row('big done 1').click();
  const compare = page.getByRole('region', { name: 'Compare' });
  await expect(compare).toContainText('They differ: 25,001 changes');
  await expect(compare.locator('[data-change]').first()).toContainText('line 1 big done 3.5 → big done 1');
}

async function keepPlace({ app, page }) {
  await app.callByScript('flood', { count: 3000 });
  await expect(app.row('seq=3000 ')).toBeInViewport();

  await test.step('goes on following when rows arrive before its new height is measured', async () => {
    const list = app.timeline.getByRole('rowgroup');
    // Unlike a real resize, this one is not reported to the list's observer, which watches the content box.
    await list.evaluate(({ style, clientHeight, firstElementChild }) => {
      style.cssText = `box-sizing: content-box; height: ${clientHeight}px; padding-top: 48px`;
      firstElementChild.style.marginTop = '-48px';
    });
    for (const count of [4, 5]) {
      await app.callByScript('flood', { count });
      await app.row(`flood done ${count}`).waitFor({ state: 'attached' });
    }
    await expect(app.button('Following')).toBeVisible();
    await list.evaluate(
      ({ style, firstElementChild }) => (style.cssText = firstElementChild.style.marginTop = ''),
    );
  });

  await test.step('goes on following when a banner above it comes and goes', async () => {
    await app.tryToConnect('not an address');
    await app.alert.getByRole('button', { name: 'Dismiss' }).click();
    await app.callByScript('tool');
    await expect(app.button('Following')).toBeVisible();
  });

  await test.step('a paused list stays at its row, also through a mistake', async () => {
    await scrollBy(app, -1_000_000);
    await expect(app.row('Connected')).toBeInViewport();
    await scrollBy(app, 700 * 24);
    await expect(app.row('seq=700 ')).toBeInViewport();

    await app.filter.fill('/seq=\\d*0 /');
    await expect(app.timeline).toHaveAttribute('aria-rowcount', '301');
    await expect(app.row('seq=700 ')).toBeInViewport();
    await app.filter.clear();
    await app.filter.pressSequentially('knd');
    await expect(page.getByText('No row matches')).toBeVisible();
    await app.filter.pressSequentially(':x');
    await expect(app.filter).toHaveAttribute('aria-invalid', 'true');
    await expect(app.row('seq=700 ')).toBeInViewport();
  });

  await test.step('a row that was found stays in view when the filter is cleared', async () => {
    await app.filter.fill('"seq=1500 "');
    await expect(app.timeline).toHaveAttribute('aria-rowcount', '2');
    await app.row('seq=1500 ').click();
    await app.filter.clear();
    await expect.poll(() => rowCount(app)).toBeGreaterThan(3000);
    await expect(app.row('seq=1500 ')).toBeInViewport();
  });
}

async function followTail({ app, page, serve }) {
  const follow = page.getByRole('button', { name: 'Follow' });
  let onCall;
  const called = new Promise((resolve) => (onCall = resolve));
  const server = await serve(
    startMock(mcpMock({ 'tools/call': ({ body }, res) => onCall([body.id, openStream(res)]) })),
  );
  await follow.click();
  const connection = await app.connectByScript(server.url);
  await app.callByScript('probe');
  const [id, stream] = await called;

  /** Events come only while they matter, since the page paints every frame meanwhile. */
  async function whileStreaming(act) {
    const timer = setInterval(() => stream.write(logEvent(0, 200).repeat(10)), 10);
    await act().finally(() => clearInterval(timer));
  }

  await test.step('stays where the user has scrolled to', async () => {
    await expect(follow).toHaveAttribute('aria-pressed', 'true');
    await app.timeline.hover();
    await whileStreaming(async () => {
      await expect(app.row('seq=0 ').last()).toBeInViewport();
      await page.mouse.wheel(0, -1_000_000);
      await expect(app.row('Connected')).toBeInViewport();
      await untilMoreRows(app, 200);
    });
    await expect(app.row('Connected')).toBeInViewport();
    await expect(follow).toHaveAttribute('aria-pressed', 'false');
  });

  await test.step('follows again on request', async () => {
    await whileStreaming(async () => {
      await follow.click();
      await untilMoreRows(app, 100);
    });
    stream.end(resultEvent(id, 'the last word'));
    await expect(app.row('the last word')).toBeInViewport();
  });
  await page.evaluate((closing) => window.wirelens.disconnect(closing), connection);
}

async function useInFlood({ app }) {
  await app.callByScript('flood', { count: 2_000_000, perSecond: 30_000 });
  await untilMoreRows(app, 10_000);
  await app.filter.fill('method:initialize conn:1');
  await app.row('offers 2025').click();
  await expect(app.detail).toContainText('protocolVersion');
  await app.press('Cancel');
  await expect.poll(async () => (await flood.stats()).cancels).toBe(1);
  expect((await flood.stats()).finishedAt).toBe(0);
}

test('keeps its place or follows the tail, and can be used in a flood and on large results', async ({
  app,
  page,
  serve,
}) => {
  test.slow();
  await test.step('keeps its place through a new height and a filter', () => keepPlace({ app, page }));
  await test.step('follows the tail until the user scrolls', () => followTail({ app, page, serve }));
  await test.step('filters, shows a row and cancels at 30,000 events a second', () => useInFlood({ app }));
  await test.step('a large result has a bounded preview, can be saved whole, and is compared', () =>
    readLargeResults({ app, page }));
});
