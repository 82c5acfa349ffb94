import { startHostileAgent, startHostileMcp } from '../servers';
import { expect, test } from '../support/fixtures';
import { expectInert, expectInertTabs } from './watch';

const tabs = (page, name) => page.getByRole('tablist', { name, exact: true });
const SHOWN = String.raw`\u202e\u001b]0;title\u0007\u009b2J`;

async function expectInertViews({ page }, server) {
  for (const [name, text] of [
    ['Sequence', SHOWN],
    ['Statistics', 'Errors'],
    ['Findings', 'Specification'],
    ['Audit', 'Security surface'],
  ]) {
    await tabs(page, 'Overview').getByRole('tab', { name }).click();
    await expect(page.getByRole('tabpanel', { name })).toContainText(text);
    await expectInert(page, server);
  }
}

async function expectInertRow(app, server, filter) {
  await app.page.getByRole('searchbox', { name: 'Filter' }).fill(filter);
  await expect(app.timeline).toHaveAttribute('aria-rowcount', '2');
  await app.timeline.getByRole('row').last().click();
  await expect(app.detail.locator('[data-editor=monaco]')).toContainText('jsonrpc');
  await expectInertTabs(tabs(app.page, 'Views of the row'), server);
}

async function savedName(page, link) {
  const [download] = await Promise.all([page.waitForEvent('download'), link.click()]);
  return download.suggestedFilename();
}

test('an MCP server’s catalog, output and errors', async ({ app, page, serve }) => {
  const server = await serve(startHostileMcp());
  await app.connect(server.url);
  await expectInertTabs(tabs(page, 'What the server offers'), server);
  await app.showShelf('Tools');
  await app.call('fail');
  await app.expectState('failed');
  await expectInert(page, server);

  await app.call('show', Object.fromEntries([['__proto__', 'a']]));
  await app.expectState('completed');
  expect(server.received.at(-1).text).toContain('"arguments":{"__proto__":"a"}');
  await expect(app.card).toContainText(SHOWN);
  await expect(app.card.locator('img')).toHaveJSProperty('naturalWidth', 40);
  await expect(app.card.getByRole('link', { name: 'gnp.exe' })).toHaveText(/\/\\u202egnp\.exe$/);
  expect(await savedName(page, app.card.getByRole('link', { name: 'Save' }).last())).toBe('_gnp.html');
  await expectInert(page, server);

  await expectInertRow(app, server, 'task:op2 kind:response');
  await app.showTab('Rendered');
  await expect(app.detail).toContainText('click (javascript:globalThis.ran=1)');
  await expect(app.detail).toContainText('<img data-hostile');
  await expectInert(page, server);
  await page.getByRole('searchbox', { name: 'Filter' }).fill('');
  await expectInertViews(app, server);
});

test('its questions, and its schema in the editor', async ({ app, page, serve }) => {
  const server = await serve(startHostileMcp());
  await app.connect(server.url);
  await app.call('ask');
  await app.card.getByRole('textbox', { name: 'constructor', exact: true }).fill('b');
  await expectInert(page, server);
  await app.press('Approve');
  await expect(app.card).toContainText('then approve: javascript:');
  await expectInert(page, server);
  await app.press('Approve');
  await app.expectState('completed');
  expect(Object.entries(server.received.at(-1).body.params.inputResponses)).toMatchObject([
    ['__proto__', { content: { constructor: 'b' } }],
    ['constructor', { action: 'accept' }],
  ]);

  await app.composer.getByRole('tab', { name: 'JSON' }).click();
  const editor = app.composer.locator('[data-editor=monaco]');
  await editor.click();
  await page.keyboard.press('ControlOrMeta+a');
  await page.keyboard.insertText(`{"smuggled":1,"remote":2,\n"choice":3}`);
  await expect(editor.locator('.squiggly-warning').first()).toBeAttached();
  await editor.getByText('"choice"').hover();
  await expect(page.locator('.monaco-hover:visible').first()).toContainText(
    `<img data-hostile src="${server.bait.url}/img"`,
  );
  await expectInert(page, server);
});

test('its refusal and its OAuth metadata', async ({ app, page, serve }) => {
  const server = await serve(startHostileMcp('/locked'));
  await app.tryToConnect(server.url);
  await expect(app.alert).toContainText('wants credentials');
  await expectInert(page, server);
  await app.button('Sign in').click();
  await expect(app.signInPanel.getByRole('img', { name: 'failed' })).toBeVisible();
  expect(server.received.at(-1).path).toBe('/register');
  await expect(app.signInPanel).toContainText('<img data-hostile');
  await expectInert(page, server);
});

test('an agent’s card, security schemes, parts and questions', async ({ app, page, serve }) => {
  const server = await serve(startHostileAgent());
  await app.connect(server.url);
  await expectInertTabs(tabs(page, 'What the server offers'), server);
  await app.showShelf('Skills');
  await app.message('go');
  await app.expectState('input-required');
  await expect(app.card.getByRole('link', { name: '[image: picture]' }).first()).toBeVisible();
  await expectInert(page, server);
  await app.press('Approve');
  await app.expectState('failed');
  expect(server.received.at(-1).body.params.message.taskId).toBe(server.text);
  await expectInertViews(app, server);
  await expectInertRow(app, server, 'state:failed');

  await app.button('Credentials').click();
  const scheme = app.signInPanel.getByRole('combobox', { name: 'Scheme' });
  for (const index of [3, 2, 1, 0]) {
    await scheme.selectOption({ index });
    await expectInert(page, server);
  }
  await app.signInPanel.getByRole('button', { name: 'Sign in' }).click();
  await expect(app.signInPanel).toContainText('Only plain http and https');
  await expectInert(page, server);
});
