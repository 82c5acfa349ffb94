import { startA2aAgent, startModernMcp } from '../servers';
import { expect, test } from '../support/fixtures';

test.use({ withoutMonaco: true });

test('draws the filter across connections, or the selection, and copies it as Mermaid', async ({
  app,
  page,
  context,
  serve,
}) => {
  await context.grantPermissions(['clipboard-read', 'clipboard-write']);
  await app.connectByScript((await serve(startModernMcp())).url);
  await app.callByScript('slow', { steps: 5, stepMs: 5 });
  await app.expectState('completed');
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
  await filter.fill('kind:request -method:*/list* -method:server/* method:*');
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
    expect.stringMatching(/^participant S1 as 1 \w/),
    expect.stringMatching(/^participant S2 as 2 \w/),
    'C->>S1: tools/call slow · steps=5 stepMs=5',
    expect.stringContaining('C->>S2: SendStreamingMessage · “#60;b#62;a#59;b#60;/b#62;”'),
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
});
