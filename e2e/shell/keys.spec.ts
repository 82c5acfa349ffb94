import { startA2aAgent, startFlood, startModernMcp } from '../servers';
import { expect, test } from '../support/fixtures';
import { untilKept } from '../support/storage';
import { command, palette } from './palette';

test.use({ withoutMonaco: true });

const clipboard = (page) => page.evaluate(() => navigator.clipboard.readText());

test.beforeEach(async ({ app, context }) => {
  await context.grantPermissions(['clipboard-read', 'clipboard-write']);
  await expect(app.page.getByRole('button', { name: /^Commands/ })).toBeVisible();
});

test('the main job needs no pointer', async ({ app, page, serve }) => {
  const { url } = await serve(startFlood({ tools: 2000 }));

  await test.step('an empty page takes an address at once, and Escape leaves a field', async () => {
    await expect(app.endpoint).toBeFocused();
    await page.keyboard.type('localhost?');
    await page.keyboard.press('Escape');
    await page.keyboard.press('t');
    await expect(app.timeline).toBeFocused();
    await expect(app.endpoint).toHaveValue('localhost?');
    await page.keyboard.press('e');
    await expect(app.endpoint).toBeFocused();
  });

  await test.step('keys work on a layout without Latin letters', async () => {
    await app.timeline.focus();
    await app.timeline.dispatchEvent('keydown', { key: 'у', code: 'KeyE' });
    await expect(app.endpoint).toBeFocused();
  });

  await test.step('connects', async () => {
    await page.keyboard.press('ControlOrMeta+a');
    await page.keyboard.insertText(url);
    await command(page, 'Connect');
    await expect(app.composer).toBeVisible();
    await expect(app.endpoint).toBeFocused();
  });

  await test.step('picks one tool of 2,000, and calls it', async () => {
    await command(page, '1987', 'tool_01987');
    await expect(page.getByRole('option', { name: /^tool_01987/, selected: true })).toBeInViewport();
    await expect(app.field('query')).toBeFocused();
    await page.keyboard.type('sample');
    await command(page, 'Send');
    await expect(app.card).toContainText('tool_01987 done');
  });

  await test.step('reads, copies and resends the call', async () => {
    await command(page, 'timeline', 'Go to the timeline');
    await page.keyboard.press('End');
    await expect(app.detail.getByRole('tab', { name: 'JSON' })).toBeVisible();
    await page.keyboard.press('v');
    await expect(app.detail.getByRole('tab', { selected: true })).toHaveText('Rendered');
    await command(page, 'curl', 'Copy as curl');
    await expect.poll(() => clipboard(page)).toContain('"query":"sample"');
    await page.keyboard.press('Alt+r');
    await expect(app.cards).toHaveCount(2);
    await page.keyboard.press('ControlOrMeta+Enter');
    await expect(app.cards).toHaveCount(3);
    await expect(app.timeline).toBeFocused();
  });
});

test('a command is unavailable while its button is', async ({ app, page, serve }) => {
  const status = page.getByRole('contentinfo');
  await expect(app.button('Export')).toBeDisabled();
  await page.keyboard.press('ControlOrMeta+k');
  await page.keyboard.type('export');
  await expect(palette(page)).toContainText('No available command matches. Not available now: Export…');
  await page.keyboard.press('Escape');

  await app.connect((await serve(startA2aAgent())).url);
  await command(page, 'capture export', 'Export…');
  await expect(app.button('Download')).toBeVisible();
  await page.keyboard.press('Escape');

  await test.step('the palette leads into popovers, and lists what a banner offers', async () => {
    await command(page, 'HAR', 'Export as HAR…');
    await expect(page.getByRole('combobox', { name: 'Format' })).toHaveValue('har');
    await page.keyboard.press('Escape');
    await untilKept(page);
    await command(page, 'delete', 'Delete the capture…');
    await expect(app.button('Delete')).toBeFocused();
    await page.keyboard.press('Enter');
    await expect(app.notice('Deleted')).toBeVisible();
    await command(page, 'undo', 'Undo the deletion');
    await expect(app.row('Connected')).toBeVisible();
    await command(page, 'rename', 'Rename the capture…');
    await expect(app.captures.getByRole('textbox', { name: 'Name' })).toBeFocused();
    await page.keyboard.press('Escape');
  });

  // A GET has no payload.
  await app.button('Every row').click();
  await app.row('agent card').first().click();
  await expect(app.button('Reuse')).toBeVisible();
  await expect(app.button('Copy')).toBeHidden();
  await page.keyboard.press('Alt+p');
  await expect(status).toContainText('“Copy the payload” is not available now.');
});

async function listKeysOverEveryView(app, page) {
  await app.filter.fill('method:tools/call kind:request ');
  await expect(app.timeline).toHaveAttribute('aria-rowcount', '3');
  await app.row('tools/call').first().click();
  await page.keyboard.press('c');
  await app.row('tools/call').last().click();
  await expect(page.getByRole('region', { name: 'Compare' })).toContainText('They differ');

  const list = page.getByRole('dialog', { name: 'Keys' });
  const view = page.locator('[data-pane=overview] [role=tabpanel]');
  const lists = [];
  for (const tab of await app.overviewTabs.getByRole('tab').all()) {
    await tab.click();
    // A view brings its commands once its code has loaded.
    await expect(view).not.toBeEmpty();
    await page.keyboard.press('?');
    await expect(list).toContainText('Cancel the current task');
    const keys = await list.getByRole('definition').allTextContents();
    expect(keys).toEqual([...new Set(keys)]);
    const groups = list.locator('section', {
      has: page.getByRole('heading', { name: /^(Lanes|Sequence|Statistics|Compare)$/ }),
    });
    const lines = await groups.locator('dl > div, p').allTextContents();
    lists.push(lines.flatMap((line) => line.replace('In the palette: ', '').split(' · ')).sort());
    await page.keyboard.press('Escape');
    await expect(tab).toBeFocused();
  }
  for (const other of lists) expect(other).toEqual(lists[0]);
  await page.getByRole('button', { name: /^Keys/ }).click();
  await expect(list).toContainText('Next difference');
  await page.keyboard.press('Escape');
  await app.overviewTabs.getByRole('tab').first().click();
  await page.keyboard.press('q');
  await app.filter.clear();
}

test('keys and commands reach every pane', async ({ app, page, serve }) => {
  await app.connectByScript((await serve(startModernMcp())).url);

  await test.step('a field keeps its keys', async () => {
    await app.endpoint.fill('');
    await page.keyboard.type('capt?');
    await page.keyboard.press('ControlOrMeta+Enter');
    await expect(app.endpoint).toHaveValue('capt?');
    await command(page, 'Composer: JSON');
    await expect(app.field('Arguments as JSON')).toBeVisible();
    expect(await app.operations()).toEqual([]);
    await app.timeline.focus();
  });

  await test.step('steers an MCP call by its arguments', async () => {
    await app.callByScript('slow', { steps: 600, stepMs: 60_000 });
    await app.expectState('working');
    await page.keyboard.press('Alt+s');
    await expect(app.cardField('steps')).toBeFocused();
    await app.cardField('steps').fill('0');
    await page.keyboard.press('ControlOrMeta+Enter');
    await expect(app.card).toContainText('slow done');
  });

  await test.step('finds the commands of a view that is not shown, and shows it', async () => {
    await command(page, 'by connection', 'Statistics by connection');
    await expect(page.getByRole('table', { name: 'By connection' })).toBeVisible();
    await command(page, 'mermaid', 'Copy the sequence as Mermaid');
    await expect(app.button('Copied')).toBeVisible();
    expect(await clipboard(page)).toContain('C->>S1: tools/list');
  });

  await test.step('lists the same keys over every view, and none twice', () =>
    listKeysOverEveryView(app, page));

  await test.step('the audit shows its probes before it sends any', async () => {
    await command(page, 'Run the audit');
    await expect(page.getByRole('list', { name: 'Probes' }).getByRole('listitem').first()).toBeVisible();
    await page.keyboard.press('Enter');
    await command(page, 'probes', 'Send the probes');
    await expect(app.button('Audit again…')).toBeVisible();
  });

  await test.step('exports, starts anew and opens a file', async () => {
    await app.timeline.press('Shift+E');
    const saving = page.waitForEvent('download');
    await app.button('Download').press('Enter');
    const path = await (await saving).path();
    await page.keyboard.press('Escape');
    await expect(app.timeline).toBeFocused();

    // Early, since a key press does not wait for Playwright to start intercepting.
    const choosing = page.waitForEvent('filechooser');
    await command(page, 'New capture');
    await expect(app.timeline).toHaveAttribute('aria-rowcount', '1');
    await page.keyboard.press('ControlOrMeta+o');
    await (await choosing).setFiles(path);
    await expect(app.connections).toContainText('recorded');
  });
});
