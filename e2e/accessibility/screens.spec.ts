import { startA2aAgent, startFullMcp, startMock } from '../servers';
import { expect, test } from '../support/fixtures';
import { inspect, inspectPopup } from '../support/inspect';
import { untilKept } from '../support/storage';
import { agentMock, answering, mcpMock, sendResult, task } from '../support/wire';
import { expectNoMotion, expectWaiting } from './attention';

test.use({ viewport: { width: 1024, height: 768 }, actionTimeout: 15_000 });
// Each visits many states.
test.setTimeout(120_000);

const tab = (page, name) => page.getByRole('tab', { name: new RegExp(`^${name}`) });

const pane = (page, name) => page.getByRole('region', { name, exact: true });
const catalog = (page) => page.getByRole('listbox', { name: 'Catalog' });
const overview = (page, name) => page.getByRole('tabpanel', { name });

async function inspectFaultyServers({ app, page, serve }) {
  const properties = {
    text: { type: 'string', minLength: 3, description: 'At least three letters.' },
    count: { type: ['integer', 'null'] },
    flag: { type: 'boolean' },
    size: { enum: ['S', 'M'] },
    colours: { type: 'array', uniqueItems: true, items: { enum: ['red', 'green'] } },
    tags: { type: 'array', items: { type: 'string' } },
    owner: { type: 'object', properties: { name: { type: 'string' } } },
    either: { oneOf: [{ type: 'string' }, { type: 'number' }] },
    anything: {},
  };
  const tools = [{ name: 'probe', title: null, inputSchema: { type: 'object', properties } }];
  const handlers = { 'tools/list': answering({ tools }), 'tools/call': () => {} };
  const states = ['SUBMITTED', 'REJECTED', 'UNSPECIFIED'];
  const SendMessage = (got, res) =>
    sendResult(res, got, { task: task(states.pop(), { id: `t${states.length}` }) });
  const GetTask = () => {};
  await app.connectByScript(
    (await serve(startMock(agentMock({ SendMessage, GetTask }, { capabilities: {} })))).url,
  );
  for (const state of ['unknown', 'rejected', 'submitted']) {
    await app.messageByScript(state);
    await app.expectState(state);
  }

  const server = await serve(startMock(mcpMock(handlers)));
  await app.connectByScript(`${server.url}/mcp`);
  await app.showCatalog('Tools');
  await tab(app.composer, 'Form').click();
  await app.field('text').fill('a');
  await tab(page, 'Findings').click();
  await app.button('Mute mcp-tool-shape').locator('..').getByRole('button', { name: 'Show the row' }).click();
  await expect(app.detail.locator('.view-line [class*="_error_"]').first()).toBeVisible();
  await inspect(page, 'Findings and a form');
}

test('MCP servers: the composer, questions, the detail and faults', async ({ app, page, serve }) => {
  await app.connectByScript((await serve(startFullMcp())).url);
  await app.callByScript('visit');
  await app.expectState('input-required');
  await app.callByScript('sample');
  await app.expectState('input-required');
  await app.showCatalog('Prompts');
  await app.pick('greet');
  await app.field('name').fill('A');
  await expect(app.button('Alan')).toBeVisible();
  await inspect(page, 'questions and a prompt');

  await app.callByScript('media');
  await app.expectState('completed');
  await app.row('tools/call').last().click();
  await app.showCatalog('Resources');
  await app.pick('greeting');
  await tab(app.composer, 'JSON').click();
  await expect(page.locator('[data-editor="monaco"]')).toHaveCount(2);
  await expectNoMotion(page);
  const result = pane(page, 'Result');
  const parts = [catalog(page), app.composer, result, app.card, app.selectedRow, app.detail];
  await inspect(page, 'JSON in the composer and the detail', ...parts);

  await tab(app.composer, 'Wire preview').click();
  await app.showTab('Rendered');
  await expect(app.composer).toContainText('POST');
  await inspect(page, 'wire preview and Rendered', app.composer, app.detail);

  await app.showCatalog('Tools');
  await page.getByRole('searchbox', { name: 'Find tools' }).fill('step');
  await tab(app.composer, 'Schema').click();
  await app.requestByScript('tools/list');
  await expect(result.getByRole('grid')).toBeVisible();
  await result.getByRole('searchbox').fill('media');
  await expect(result.locator('mark[data-current]')).toBeVisible();
  await inspect(page, 'a search, Schema and a table', catalog(page), app.composer, result);

  await app.showCatalog('More');
  await app.pick('Raw request');
  await app.showTab('Raw');
  await expect(app.field('Body')).toBeVisible();
  await tab(result, 'Tree').click();
  await expect(result.getByRole('treeitem', { selected: true })).toContainText('media');
  await inspect(page, 'raw request, Raw and a tree', app.composer, app.detail, result);

  await app.showTab('Headers');
  await inspectPopup(page, 'Settings', 'Settings', /roots/i, app.detail);
  await app.showTab('Timing');
  await inspectPopup(page, 'Saved', 'Saved and recent', 'kept in this browser', app.detail);
  await app.button('Reuse').click();
  await expect(page.getByRole('menu')).toBeVisible();
  await inspect(page, 'menu', page.getByRole('menu'));

  await page.keyboard.press('Escape');
  await app.showTab('JSON');
  await inspectFaultyServers({ app, page, serve });
});

test.describe(() => {
  // The editor is the same on every screen, and the first test inspects it.
  test.use({ withoutMonaco: true });

  test('an agent: cards in each state, tasks that are announced, the overviews, and a recording', async ({
    app,
    page,
    serve,
  }) => {
    await app.connectByScript((await serve(startA2aAgent())).url);
    for (const [text, state] of [
      ['crash', 'failed'],
      ['echo', 'completed'],
      ['slow 2 60000', 'working'],
    ]) {
      await app.messageByScript(text);
      await app.expectState(state);
    }
    await app.press('Cancel');
    await app.expectState('canceled');
    await app.cards.last().getByRole('button', { name: 'Unfold' }).click();
    await app.row('working').last().click();
    await tab(page, 'Lanes').click();
    await expect(page.getByRole('listbox', { name: 'Operations' })).toBeVisible();
    await expect(app.detail).toContainText('statusUpdate');
    await inspect(page, 'ended cards and Lanes');

    await expectWaiting(page);
    await app.messageByScript('slow 2 60000');
    const auth = app.cardOf(await app.messageByScript('auth'));
    await expectWaiting(page, /^“auth” needs an answer/);
    await app.messageByScript('ask');
    await expectWaiting(page, /“auth”/, '“ask” needs an answer. May I go ahead?');
    await app.expectState('input-required');
    await app.button('Add a data part').click();
    await app.composer.getByText('more options').click();
    await tab(page, 'Sequence').click();
    await expect(page.getByRole('listbox', { name: 'Arrows' }).getByRole('option').first()).toBeAttached();
    await inspect(
      page,
      'unfinished cards, the conversation, message parts and Sequence',
      pane(page, 'Conversation'),
      pane(page, 'Tasks'),
      app.composer,
      overview(page, 'Sequence'),
    );

    await app.press('Approve');
    await app.expectState('completed');
    await expectWaiting(page, /“auth”/);
    await app.unfold();
    await tab(page, 'Statistics').click();
    await app.button('Group by operation').click();
    await expect(page.getByRole('rowheader').first()).toBeVisible();
    await inspect(
      page,
      'an unfolded card, groups and Statistics',
      app.card,
      app.timeline,
      overview(page, 'Statistics'),
    );

    await app.button('Definitions').click();
    await inspectPopup(page, 'Export', 'Export', 'may be secret', overview(page, 'Statistics'));
    await untilKept(page);
    await page.reload();
    await expect(app.button('Reconnect')).toBeVisible();
    await app.filter.fill('kind:action');
    await app.row('Cancel').first().click();
    await expect(app.detail).toContainText('Outcome');
    await inspect(page, 'a recording');
    await inspectPopup(page, 'Captures', 'Captures', 'Shown');

    // Nobody can answer a recording.
    await app.expectState('auth-required', auth);
    await expect(page).toHaveTitle('Wirelens');
    await app.button('Reconnect').click();
    await expect(page).toHaveTitle('(1) Needs an answer · Wirelens');
    await app.press('Approve', auth);
    await app.expectState('completed', auth);
    await expect(auth).toContainText('authorized: yes');
    await expectWaiting(page);
  });
});
