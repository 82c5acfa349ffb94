import { startA2aAgent, startSessionMcp, startSocketMcp, startSseMcp } from '../servers';
import { expect, test } from '../support/fixtures';

test.use({ withoutMonaco: true });

const region = (page) => page.getByRole('region', { name: 'Statistics' });

async function setSideBySide({ app, page }) {
  await app.showOverview('Statistics');
  await app.button('Tool').click();
  await expect(region(page).getByRole('rowheader')).toHaveText([
    /^slow$/,
    /^Streamable HTTP/,
    /^HTTP\+SSE/,
    /^WebSocket/,
  ]);
  const column = (place) => region(page).locator(`[role=cell]:nth-child(${place})`);
  await expect(column(2)).toHaveText(['3', '1', '1', '1']);
  await expect(region(page).getByRole('table')).not.toContainText('—');
  const [, http, sse, socket] = (await column(10).allTextContents()).map(parseFloat);
  expect(socket).toBeLessThan(Math.min(http, sse));

  await page.setViewportSize({ width: 1024, height: 768 });
  for (const place of [2, 10]) await expect(column(place).last()).toBeInViewport({ ratio: 1 });
  await page.setViewportSize({ width: 1440, height: 900 });

  await region(page)
    .getByRole('button', { name: /WebSocket/ })
    .click();
  await expect(app.selectedRow).toContainText(/WS.*tools\/call/);

  await app.button('Connection').click();
  await app.button('Framing').click();
  await expect(region(page).getByRole('rowheader').last()).toContainText('WebSocket');
  await app.button('Definitions').click();
  await expect(region(page).getByRole('definition')).toHaveCount(9);
}

async function drawSequence({ app, page, serve }) {
  await page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
  await app.connectByScript((await serve(startA2aAgent())).url);
  await app.messageByScript('<b>a;b</b>');
  await app.expectState('completed');

  // This row belongs to no call, so there is no selection to draw.
  await app.row('Connected').last().click();
  await app.showOverview('Sequence');
  await expect(app.button('Everything')).toHaveAttribute('aria-pressed', 'true');
  const sequence = page.getByRole('region', { name: 'Sequence' });
  const arrows = sequence.getByRole('option');
  const { filter } = app;
  await filter.fill(
    'kind:request -method:*/list* -method:server/* -method:initialize method:* -conn:1 -conn:2',
  );
  await expect(arrows).toHaveText([/tools\/call/, /SendStreamingMessage.*<b>a;b<\/b>/]);
  // The button says so for only a moment, which a busy machine could miss.
  await app.button('Copy as Mermaid').evaluate((button) => {
    const noteCopy = () => (window.saidCopied ||= button.textContent === 'Copied');
    new MutationObserver(noteCopy).observe(button, { childList: true, characterData: true, subtree: true });
  });
  await app.button('Copy as Mermaid').click();
  await page.waitForFunction(() => window.saidCopied);
  expect((await page.evaluate(() => navigator.clipboard.readText())).trim().split(/\n\s*/)).toEqual([
    'sequenceDiagram',
    'participant C as Wirelens',
    expect.stringMatching(/^participant S3 as 3 \w/),
    expect.stringMatching(/^participant S4 as 4 \w/),
    'C->>S3: tools/call slow · steps=5 stepMs=5',
    expect.stringContaining('C->>S4: SendStreamingMessage · “#60;b#62;a#59;b#60;/b#62;”'),
  ]);

  await app.button('Selection').click();
  await expect(sequence).toContainText('Select a lane, a card or one of a call’s rows');
  await app.row('tools/call').click();
  await expect(arrows).toContainText(['tools/call', '5 ×notifications/progress', 'slow done']);
  await expect(sequence).not.toContainText('SendStreamingMessage');
  await expect(arrows.first()).toHaveAttribute('aria-selected', 'true');

  await filter.fill('');
  await arrows.filter({ hasText: 'SendStreamingMessage' }).click();
  await expect(app.selectedRow).toContainText('SendStreamingMessage');
  await page.keyboard.press('Home');
  await expect(sequence.getByRole('option', { selected: true })).toHaveAttribute('aria-posinset', '1');
  await expect(sequence.getByRole('option', { selected: true })).toBeInViewport();
}

test('Statistics and Sequence look across connections', async ({ app, page, serve }) => {
  for (const start of [startSessionMcp, startSseMcp, startSocketMcp]) {
    await app.connectByScript((await serve(start())).url);
    await app.callByScript('slow', { steps: 5, stepMs: 5 });
    await app.expectState('completed');
  }
  await test.step('Statistics sets one call over three transports side by side', () =>
    setSideBySide({ app, page }));
  await test.step('Sequence draws the filter, or the selection, and copies it as Mermaid', () =>
    drawSequence({ app, page, serve }));
});
