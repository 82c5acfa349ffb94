import { startA2aAgent, startFlood, startModernMcp } from './servers';
import { expect, test } from './support/fixtures';
import { requestsFor } from './support/wire';

const palette = (page) => page.getByRole('dialog', { name: 'Commands' });
const endpoint = (page) => page.getByRole('textbox', { name: 'Endpoint' });

test.beforeEach(({ app }) => expect(app.page.getByRole('button', { name: /^Commands/ })).toBeVisible());

async function command(page, words, title = words) {
  await page.keyboard.press('ControlOrMeta+k');
  await page.keyboard.type(words);
  await expect(palette(page).getByRole('option', { selected: true })).toContainText(title);
  await page.keyboard.press('Enter');
  await expect(palette(page)).toBeHidden();
}

test('connects, picks one tool of 2,000, sends, copies and resends with no pointer', async ({
  app,
  page,
  context,
  serve,
}) => {
  await context.grantPermissions(['clipboard-read', 'clipboard-write']);
  const { url } = await serve(startFlood({ tools: 2000 }));
  await expect(endpoint(page)).toBeFocused();
  await page.keyboard.type(url);
  await command(page, 'Connect');
  await expect(app.composer).toBeVisible();
  await expect(endpoint(page)).toBeFocused();

  await command(page, '1987', 'tool_01987');
  await expect(page.getByRole('option', { name: /^tool_01987/, selected: true })).toBeInViewport();
  await expect(app.composer.getByRole('textbox', { name: 'query' })).toBeFocused();
  await page.keyboard.type('sample');
  await command(page, 'Send');
  await expect(app.card).toContainText('tool_01987 done');

  await command(page, 'timeline', 'Go to the timeline');
  await page.keyboard.press('End');
  await expect(app.detail.getByRole('tab', { name: 'JSON' })).toBeVisible();
  await page.keyboard.press('v');
  await expect(app.detail.getByRole('tab', { selected: true })).toHaveText('Rendered');
  await command(page, 'curl', 'Copy as curl');
  await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toContain('"query":"sample"');
  await page.keyboard.press('Alt+r');
  await expect(app.cards).toHaveCount(2);
  await page.keyboard.press('ControlOrMeta+Enter');
  await expect(app.cards).toHaveCount(3);
  await expect(app.timeline).toBeFocused();
});

test('acts on the selected task, or else the waiting one, or else the newest', async ({
  app,
  page,
  serve,
}) => {
  const agent = await serve(startA2aAgent());
  await app.connect(agent.url);
  for (const text of ['slow 600 60000 first', 'ask', 'ask', 'slow 600 60000']) await app.message(text);
  const card = (number) => page.locator(`[data-operation="op${number}"]`);
  await app.expectState('input-required', card(3));
  await app.expectState('input-required', card(2));

  await page.keyboard.press('Alt+n');
  await expect(card(3)).toContainText('approved: no');
  await app.expectState('completed', card(3));
  await command(page, 'approve', 'Approve “');
  await expect(card(2)).toContainText('approved: yes');
  await app.expectState('completed', card(2));
  await page.keyboard.press('Alt+y');
  await expect(page.getByRole('contentinfo')).toContainText('has no Approve now');

  await page.keyboard.press('Alt+s');
  await expect(card(4).getByRole('textbox', { name: 'Reply' })).toBeFocused();
  await page.keyboard.type('go left');
  await page.keyboard.press('ControlOrMeta+Enter');
  await expect(card(4)).toContainText('steered: go left');

  await page.getByRole('searchbox', { name: 'Filter' }).fill('task:op1 kind:request');
  await app.row('first').click();
  await page.keyboard.press('Alt+c');
  await app.expectState('canceled', card(1));
  await app.expectState('working', card(4));
  expect(requestsFor(agent, 'CancelTask')).toHaveLength(1);
});

test('steers an MCP call by its arguments', async ({ app, page, serve }) => {
  const server = await serve(startModernMcp());
  await app.connect(server.url);
  await app.call('slow', { steps: 600 });
  await app.expectState('working');
  await page.keyboard.press('Alt+s');
  const steps = app.card.getByRole('textbox', { name: 'steps', exact: true });
  await expect(steps).toBeFocused();
  await steps.fill('1');
  await page.keyboard.press('ControlOrMeta+Enter');
  await expect(app.card).toContainText('slow done');
});

test('no single key sends or destroys anything', async ({ app, page, serve }) => {
  const agent = await serve(startA2aAgent());
  await app.connect(agent.url);
  await app.message('ask');
  await app.expectState('input-required');
  await app.row('SendStreamingMessage').first().click();
  const sent = agent.received.length;
  for (let code = 0x20; code < 0x7f; code++) {
    const key = String.fromCharCode(code);
    await app.timeline.focus();
    await page.keyboard.press(/[A-Z]/.test(key) ? `Shift+${key}` : key);
    await page.keyboard.press('Escape');
  }
  await page.keyboard.press('Escape');
  await app.expectState('input-required');
  // Whatever a key had sent would have arrived before this.
  await app.press('Approve');
  await app.expectState('completed');
  expect(agent.received).toHaveLength(sent + 1);
});

test('fields and Monaco keep their keys, and the focus comes back', async ({ app, page, serve }) => {
  await app.connect((await serve(startModernMcp())).url);
  await endpoint(page).fill('');
  await page.keyboard.type('capt?');
  await page.keyboard.press('ControlOrMeta+Enter');
  await expect(endpoint(page)).toHaveValue('capt?');

  await command(page, 'Composer: JSON');
  const editor = app.composer.locator('.monaco-editor');
  await editor.click();
  await page.keyboard.press('ControlOrMeta+a');
  await page.keyboard.type('?tw');
  await page.keyboard.press('ControlOrMeta+k');
  await expect(palette(page)).toBeVisible();
  await page.keyboard.press('Escape');
  await page.keyboard.type('e');
  await expect(editor).toContainText('?twe');
  await page.keyboard.press('F6');
  await expect(
    page.getByRole('tablist', { name: 'Overview' }).getByRole('tab', { selected: true }),
  ).toBeFocused();
  expect(await app.operations()).toEqual([]);
});

test('keys work on a layout without Latin letters', async ({ app, page }) => {
  await app.timeline.focus();
  await app.timeline.dispatchEvent('keydown', { key: 'у', code: 'KeyE' });
  await expect(endpoint(page)).toBeFocused();
});

test('lists the same keys over every view, and none twice', async ({ app, page }) => {
  await command(page, 'demo', 'Try the demo');
  await expect(app.connections).toContainText('pricing-agent');
  await app.call('price_tiers');
  await app.row('tools/list').first().click();
  await page.keyboard.press('c');
  await app.row('tools/call').first().click();
  await expect(page.getByRole('region', { name: 'Compare' })).toContainText('They differ');

  const list = page.getByRole('dialog', { name: 'Keys' });
  const lists = [];
  for (const tab of await page.getByRole('tablist', { name: 'Overview' }).getByRole('tab').all()) {
    await tab.click();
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
});

test('finds the commands of a view that is not shown, and shows it', async ({
  app,
  page,
  context,
  serve,
}) => {
  await context.grantPermissions(['clipboard-read', 'clipboard-write']);
  await app.connect((await serve(startModernMcp())).url);
  await command(page, 'by connection', 'Statistics by connection');
  await expect(page.getByRole('table', { name: 'By connection' })).toBeVisible();
  await command(page, 'mermaid', 'Copy the sequence as Mermaid');
  await expect(app.button('Copied')).toBeVisible();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toContain('C->>S1: tools/list');
});

test('a bad filter that is typed key by key leaves the rows alone', async ({ app, page, serve }) => {
  await app.connect((await serve(startModernMcp())).url);
  const filter = page.getByRole('searchbox', { name: 'Filter' });
  await filter.pressSequentially('method:tools/list knd');
  await expect(page.getByText('No row matches')).toBeVisible();
  await filter.pressSequentially(':request');
  await expect(filter).toHaveAccessibleDescription(/^Column 19: “knd:” is not a field/);
  await expect(app.timeline).toHaveAttribute('aria-rowcount', '3');
  await expect(filter).toHaveValue('method:tools/list knd:request');
});

test('the audit shows its probes before it sends any', async ({ app, page, serve }) => {
  const server = await serve(startModernMcp());
  await app.connect(server.url);
  await command(page, 'Run the audit');
  await expect(page.getByRole('list', { name: 'Probes' }).getByRole('listitem').first()).toBeVisible();
  await page.keyboard.press('Enter');
  await command(page, 'probes', 'Send the probes');
  await expect(app.button('Audit again…')).toBeVisible();
});

test('exports, starts anew and opens a file', async ({ app, page, serve }) => {
  await app.connect((await serve(startModernMcp())).url);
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

test('an empty page takes an address at once, and Escape leaves a field', async ({ app, page }) => {
  await expect(endpoint(page)).toBeFocused();
  await page.keyboard.type('localhost?');
  await page.keyboard.press('Escape');
  await page.keyboard.press('t');
  await expect(app.timeline).toBeFocused();
  await expect(endpoint(page)).toHaveValue('localhost?');
  await page.keyboard.press('e');
  await expect(endpoint(page)).toBeFocused();
});
