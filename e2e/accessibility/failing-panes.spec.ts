import { startA2aAgent, startModernMcp } from '../servers';
import { expect, test } from '../support/fixtures';
import { breakQueries, mendQueries } from './break-queries';

test.use({ withoutMonaco: true });

const PANE = 'This pane could not be shown';

/** Queries that fail together, each with what the page then says. Their words differ, so each is counted alone. */
const FAILURES = [
  { totals: 'The status bar failed', cards: PANE },
  { waiting: 'The announcer of waiting tasks failed', rowContext: PANE },
  { methods: PANE },
  { findingsSoFar: PANE },
  { connections: 'The list of connections failed' },
];

async function failEachPart({ app, page }, id) {
  await app.button('Every row').click();
  await app.row('tools/list').first().click();
  await page.getByRole('tab', { name: 'Findings' }).click();

  const said = (words) => page.getByText(words).filter({ visible: true });
  for (const failures of FAILURES) {
    await page.evaluate((names) => (window.failing = names), Object.keys(failures));
    const call = (a) =>
      page.evaluate(
        (asked) =>
          window.wirelens.request(asked.id, 'tools/call', { name: 'add', arguments: { a: asked.a, b: 0 } }),
        { id, a },
      );
    await call(1);
    // The catalog and the composer both ask for the methods. Findings fails beside the cards, as it asks for the totals.
    for (const [query, words] of Object.entries(failures))
      await expect(said(words), query).toHaveCount(['methods', 'cards'].includes(query) ? 2 : 1);
    const rowsBefore = Number(await app.timeline.getAttribute('aria-rowcount'));
    await call(2);
    await expect
      .poll(async () => Number(await app.timeline.getAttribute('aria-rowcount')))
      .toBeGreaterThan(rowsBefore);
    await expect(app.endpoint).toBeVisible();

    await mendQueries(page);
    const retries = app.button('Try again');
    for (let left = await retries.count(); left > 0; left--) await retries.first().click();
    await expect(retries).toHaveCount(0);
    await expect(app.composer).toBeVisible();
    await app.expectState('completed');
  }
}

async function failOneCard({ app, page, serve }) {
  await app.connectByScript((await serve(startA2aAgent())).url);
  const running = app.cardOf(await app.messageByScript('slow 2 60000'));
  await app.messageByScript('ask');
  await app.press('Approve');
  await app.expectState('completed');
  await page.evaluate(() => (window.failing = ['the newest card']));
  await expect(page.getByText('This card could not be shown')).toBeVisible();
  // Before the cancel, which is the last thing to fetch the cards again.
  await page.evaluate(() => (window.failing = undefined));
  await app.press('Cancel', running);
  await app.expectState('canceled', running);

  await app.button('Try again').click();
  await app.expectState('completed');
}

async function failOutsidePanes({ app, page }) {
  await test.step('a filter’s check is reported, and the keys go on working', async () => {
    const { filter } = app;
    await filter.focus();
    await page.evaluate(() => {
      window.failing = ['filterFault'];
      window.reported = [];
      window.reportError = (error) => window.reported.push(error.message);
    });
    await filter.fill('tools');
    await expect.poll(() => page.evaluate(() => window.reported)).toEqual([expect.stringContaining('apply')]);
    await app.timeline.press('Home');
    await expect(app.selectedRow).toContainText('Connected');
    await page.evaluate(() => (window.failing = undefined));
    await filter.clear();
  });

  await test.step('the sign-in panel can be tried again', async () => {
    await page.evaluate(() => (window.failing = ['signInView']));
    await app.button('Credentials').click();
    await expect(app.alert).toContainText('The sign-in panel failed');
    await page.evaluate(() => (window.failing = undefined));
    await app.button('Try again').click();
    await expect(app.signInPanel).toBeVisible();
    await app.button('Close the sign-in panel').click();
  });
}

test('whichever part fails, the rest goes on, and it can be tried again', async ({ app, page, serve }) => {
  await page.evaluate(breakQueries);
  const id = await app.connectByScript((await serve(startModernMcp())).url);
  await test.step('a query outside the panes', () => failOutsidePanes({ app, page }));
  await test.step('each pane and bar', () => failEachPart({ app, page }, id));
  await test.step('a card, which leaves the others their controls', () => failOneCard({ app, page, serve }));
});
