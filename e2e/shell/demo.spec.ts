import { CHUNK_MS } from '../../src/demo/agent/round';
import { CATALOG_SEARCH_MS } from '../../src/demo/mcp/lookup-tools';
import { expectNoMotion } from '../accessibility/attention';
import { expect, test } from '../support/fixtures';
import { inspect } from '../support/inspect';
import { command } from './palette';

test.use({ viewport: { width: 1024, height: 768 }, withoutMonaco: true });
// It inspects many states.
test.setTimeout(120_000);

const pane = (page, name) => page.getByRole('region', { name, exact: true });

const pickServer = (app, name) => app.connections.getByRole('button', { name }).click();

/**
 * A search of the suppliers then lasts until it is cancelled, and the agent stops after its first words. Gives a
 * function of the worker's, which has it say the rest at once.
 */
const takeOverPauses = (page) =>
  page.workers()[0].evaluateHandle(
    ([chunkMs, searchMs]) => {
      const { setTimeout } = globalThis;
      const { promise: resumed, resolve: resume } = Promise.withResolvers();
      globalThis.setTimeout = (callback, ms, ...rest) => {
        if (ms === chunkMs) return void resumed.then(() => setTimeout(callback));
        return ms === searchMs ? undefined : setTimeout(callback, ms, ...rest);
      };
      return resume;
    },
    [CHUNK_MS, CATALOG_SEARCH_MS],
  );

/** Has the agent negotiate, and expects its question and the buttons in sight. */
async function expectQuestionInLowWindow(app, resumeAgent) {
  const size = app.page.viewportSize();
  await app.page.setViewportSize({ width: 1024, height: 700 });
  await pickServer(app, /^pricing-agent/);
  await app.send();
  await app.row('SendStreamingMessage').first().dispatchEvent('click');
  await resumeAgent.evaluate((resume) => resume());
  await app.expectState('input-required');
  for (const part of [
    app.card.getByRole('heading').first(),
    app.card.locator('form').getByText('The best offer is'),
    app.card.getByRole('textbox', { name: 'Reply' }),
    app.button('Approve'),
  ])
    await expect(part).toBeInViewport({ ratio: 1 });
  await app.press('Cancel');
  await app.expectState('canceled');
  await app.page.setViewportSize(size);
}

const auditPanel = (page) => page.getByRole('tabpanel', { name: 'Audit' });

async function audit(app) {
  const { page } = app;
  await pickServer(app, /^quote-tools/);
  await app.showOverview('Audit');
  await expect(page.getByRole('list', { name: 'Probes' }).getByRole('listitem').first()).toBeVisible();
  await inspect(page, 'the audit’s plan', auditPanel(page));

  await app.button('Run the audit').click();
  await expect(app.button('Audit again…')).toBeVisible();
  await expect(pane(page, 'Verdict').getByRole('heading')).toHaveText('round-robin is safe');
  const findings = await page.evaluate(() => window.wirelens.findings());
  expect(findings.filter(({ level }) => level !== 'note')).toEqual([]);
}

async function holdStock(app) {
  const { page } = app;
  await app.call('hold_stock');
  await app.expectState('input-required');
  const holding = app.cardOf(await app.card.getAttribute('data-operation'));
  await app.call('check_suppliers');
  await expect(app.card.getByRole('progressbar')).toBeVisible();
  await expectNoMotion(page);
  const parts = [app.connections, app.composer, pane(page, 'Tasks'), auditPanel(page), app.timeline];
  await inspect(page, 'progress, a form to answer and the audit’s verdicts', ...parts);

  await app.press('Cancel');
  await app.press('Approve', holding);
  await expect(holding).toContainText(/until .*Handle: hold_/);
}

async function runApp(app) {
  const { page } = app;
  await app.call('price_tiers');
  await app.button('Run app').click();
  const frame = app.mcpApp;
  await expect(frame.getByRole('heading')).toHaveText('480 × VLV-220 cost 5472.00');
  await frame.getByRole('spinbutton', { name: 'Units' }).fill('100');
  await page.keyboard.press('Enter');
  // The audit's tab leaves Result little height.
  await expect(app.button('Deny')).toBeInViewport({ ratio: 1 });
  await expect(page).toHaveTitle(/Needs an answer/);
  await inspect(page, 'an app that asks', pane(page, 'Result'));

  await app.pickLayout('Watch');
  await app.showOverview('Lanes');
  await app.button('App needs you').click();
  await app.button('Allow once').click();
  await expect(frame.getByRole('heading')).toHaveText('100 × VLV-220 cost 1210.00');
  await app.button('Stop the app').click();
  await app.pickLayout('Build');
}

async function compare(app) {
  const { page } = app;
  await pickServer(app, /^pricing-agent/);
  await app.filter.fill('method:tools/call kind:request');
  await app.row('hold_stock').first().click();
  await app.detail.getByRole('button', { name: 'Compare' }).click();
  await app.row('check_suppliers').click();
  await expect(pane(page, 'Compare').locator('[data-change]').first()).toBeVisible();
  await inspect(page, 'Compare', app.timeline, pane(page, 'Compare'));

  await app.button('Compare catalogs').click();
  await page.getByRole('combobox', { name: 'Catalog A' }).selectOption({ index: 0 });
  await expect(page.locator('[data-change=removed]', { hasText: 'draft_quote' }).first()).toBeVisible();
  await inspect(page, 'catalogs compared', pane(page, 'Compare'));
}

// The tour's test plays the rest of the demo's story.
test('the demo works with no server, and its screens are accessible', async ({ ui, page, context, site }) => {
  await test.step('it loads only when asked', async () => {
    const requested = [];
    context.on('request', (request) => requested.push(request.url()));
    await page.goto(site.url);
    await expect(ui.timeline).toHaveAttribute('aria-rowcount', '1');
    expect(requested.filter((url) => /demo|editor/.test(url))).toEqual([]);
    await command(page, 'demo', 'Try the demo');
    await expect(ui.connections).toContainText('pricing-agent');
  });

  const resumeAgent = await takeOverPauses(page);
  await test.step('its agent’s question fits a low window', () => expectQuestionInLowWindow(ui, resumeAgent));
  await test.step('it is audited, and breaks no rule', () => audit(ui));
  await test.step('it holds stock once that is approved', () => holdStock(ui));
  await test.step('its app runs, and asks before it calls', () => runApp(ui));
  await test.step('its tools are reviewed', async () => {
    await ui.showOverview('Review');
    await expect(page.getByRole('rowheader').first()).toBeVisible();
    await inspect(page, 'Review', page.getByRole('tabpanel', { name: 'Review' }));
  });
  await test.step('its calls and its catalogs are compared', () => compare(ui));

  await test.step('Watch in a wide window', async () => {
    await page.setViewportSize({ width: 1440, height: 900 });
    await ui.filter.clear();
    await ui.showOverview('Statistics');
    await expect(page.getByRole('rowheader').first()).toBeVisible();
    await ui.pickLayout('Watch');
    await inspect(page, 'Watch in a wide window');
  });
});
