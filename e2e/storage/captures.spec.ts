import { startFlood, startModernMcp } from '../servers';
import { expect, test } from '../support/fixtures';
import { Screen } from '../support/screen';
import { startSite } from '../support/site';
import { readDatabase, startNewCapture, untilKept } from '../support/storage';

async function add(app, server, a) {
  await app.connectByScript(server.url);
  await app.callByScript('add', { a, b: 0 });
  await app.expectState('completed');
}

async function manageCaptures({ app, page }, server) {
  await add(app, server, 111);
  await expect.poll(() => app.rows('method:notifications/subscriptions/*')).toHaveLength(1);
  const first = await app.rows();

  await test.step('the list gives a capture’s size, and takes its name', async () => {
    await app.button('Captures').click();
    await expect(app.captures).toHaveText([new RegExp(`${first.length} rows · [\\d.]+ kB`)]);
    await app.captures.getByRole('textbox').fill('The first');
    await app.button('New capture').click();
    await expect(app.cards).toHaveCount(0);
    await page.keyboard.press('Escape');
    await add(app, server, 222);
    await untilKept(page);
  });

  await test.step('a double click deletes one capture, and that can be undone, even after a reload', async () => {
    await app.button('Captures').click();
    await app.captures.first().getByRole('button', { name: 'Delete' }).dblclick();
    await expect(app.notice('Deleted')).toHaveCount(1);
    await expect(app.cards).toHaveCount(0);
    await page.reload();
    await app.button('Undo').click();
    await expect(app.card).toContainText('222');
    await app.button('Captures').click();
    await expect(app.captures).toHaveCount(2);
  });

  await test.step('the earlier one opens with its name and all its rows', async () => {
    await expect(app.captures.last().getByRole('textbox')).toHaveValue('The first');
    await app.captures.last().getByRole('button', { name: 'Open' }).click();
    await expect(app.card).toContainText('111');
    expect(await app.rows()).toEqual([
      ...first,
      { kind: 'close', text: expect.stringContaining('disconnected') },
    ]);
  });

  await test.step('deleting permanently leaves nothing in the store', async () => {
    for (const left of [1, 0]) {
      await expect(app.captures.or(app.notice('Deleted'))).toHaveCount(0);
      await app.button('Captures').click();
      await app.captures.first().getByRole('button', { name: 'Delete' }).click();
      await app.button('Delete for good').click();
      await expect.poll(async () => (await readDatabase(page)).stores.captures).toHaveLength(left);
    }
    await expect(app.cards).toHaveCount(0);
    expect((await readDatabase(page)).stores).toMatchObject({ batches: [], segments: [] });
  });
}

async function useTwoTabs({ app, context, site }, server) {
  await add(app, server, 111);
  await untilKept(app.page);
  const other = new Screen(await context.newPage());
  await other.page.goto(site.url);
  await add(other, server, 222);
  await untilKept(other.page);

  await other.button('Captures').click();
  const theirs = other.captures.filter({ has: other.button('Open') });
  await theirs.getByRole('button', { name: 'Open' }).click();
  await expect(other.page.getByText('open in another tab')).toBeVisible();
  await theirs.getByRole('button', { name: 'Delete' }).click();
  // Deleting waits a while for the capture to come free, and the first tab goes on meanwhile.
  await app.callByScript('add', { a: 333, b: 0 });
  await app.expectState('completed');
  await Promise.all([untilKept(app.page), untilKept(other.page)]);
  await expect(other.page.getByText('open in another tab')).toBeVisible();

  await Promise.all([app.page.reload(), other.page.reload()]);
  const outputs = async (tab) => (await tab.operations()).map(({ output }) => /\d+/.exec(output)[0]);
  expect([await outputs(app), await outputs(other)]).toEqual([['111', '333'], ['222']]);
}

test('captures are kept, each for one tab at a time', async ({ app, page, context, site, serve }) => {
  const server = await serve(startModernMcp());
  await test.step('they can be listed, named, reopened and deleted', () =>
    manageCaptures({ app, page }, server));
  await test.step('two tabs each keep their own, and cannot touch the other’s', () =>
    useTwoTabs({ app, context, site }, server));
});

/** Counts in the page, since a large file is slow to hand over. */
const countInExport = (page, pattern) =>
  page.evaluate(
    async (wanted) => (await (await window.wirelens.save('wirelens')).text()).match(wanted)?.length ?? 0,
    pattern,
  );

test.describe('a store', () => {
  test.use({ ownContext: true });

  test('that is full or unavailable is announced, and the page goes on working', async ({
    ui: app,
    page,
    context,
    serve,
  }) => {
    // Chromium remembers how much room an origin had, so this test needs one of its own.
    const site = await serve(startSite());
    site.options.withholdsMonaco = true;
    const session = await context.newCDPSession(page);
    const { origin } = new URL(site.url);
    await session.send('Storage.overrideQuotaForOrigin', { origin, quotaSize: 100_000 });
    await page.goto(site.url);
    const flood = await serve(startFlood());
    await app.connectByScript(flood.url);

    await test.step('full', async () => {
      // Half as much again as stays in memory.
      await app.callByScript('flood', { count: 1500, bytes: 2100 });
      await expect(app.notice('storage is full')).toBeVisible();
      await app.expectState('completed');
      await app.callByScript('flood', { count: 3 });
      await expect(app.card).toContainText('flood done 3');
      expect(await countInExport(page, /flood done 1500/g)).toBeGreaterThan(0);
    });

    await test.step('it catches up once there is room', async () => {
      await session.send('Storage.overrideQuotaForOrigin', { origin });
      await expect(app.notice('storage is full')).toBeHidden();
      await expect(page.getByText('Kept in this browser')).toBeVisible();
    });

    await test.step('the start of a long capture is read back from it', async () => {
      await app.filter.fill('"seq=7 "');
      await app.row('seq=7 ').click();
      await expect(app.detail).toContainText('seq=7');
      expect(await countInExport(page, /seq=\d+ /g)).toBeGreaterThan(1400);
      await page.reload();
      expect(await app.operations()).toMatchObject([
        { output: 'flood done 1500' },
        { output: 'flood done 3' },
      ]);
    });

    await test.step('unavailable', async () => {
      await startNewCapture(app);
      await page.workers()[0].evaluate(() => {
        IDBDatabase.prototype.transaction = () => {
          throw new DOMException('denied', 'SecurityError');
        };
      });
      await app.connectByScript(flood.url);
      await app.callByScript('flood', { count: 2 });
      await app.expectState('completed');
      await expect(app.notice('storage is unavailable (denied)')).toBeVisible();
      expect(await app.exported('wirelens')).toContain('flood done 2');
    });
  });
});
