import { startA2aAgent, startMock, startModernMcp } from './servers';
import { expect, test } from './support/fixtures';
import { untilKept, untilStored } from './support/storage';
import { event, mcpMock, openStream, requestsFor, sendResult, textResult } from './support/wire';

const inputSchema = { type: 'object', properties: { id: { type: 'string' } } };
const tool = (name, description = '') => ({ name, description, inputSchema });
const TOOLS = [
  tool('delete_contact'),
  tool('delete_note', 'Call get_note first.'),
  tool('get_notes'),
  tool('get_note'),
  ...[1, 2, 3, 4, 5].map((number) => tool(`other_${number}`)),
];

/** A call of `other_1` makes `next` the list of tools, and says so. */
async function connectToTools({ app, serve }, next = TOOLS) {
  let tools = TOOLS;
  const handlers = {
    'tools/list': (received, res) => sendResult(res, received, { tools }),
    'tools/call': (received, res) => {
      if (received.body.params.name !== 'other_1') return sendResult(res, received, textResult('ok'));
      tools = next;
      const answer = event({ id: received.body.id, result: textResult('ok') });
      return openStream(res).end(event({ method: 'notifications/tools/list_changed' }) + answer);
    },
  };
  const server = await serve(startMock(mcpMock(handlers)));
  await app.connect(server.url);
  return () => requestsFor(server, 'tools/call').map(({ body }) => body.params.name);
}

const changeTools = (page) =>
  page.evaluate(async () => {
    const [{ id }] = await window.wirelens.connections();
    await window.wirelens.request(id, 'tools/call', { name: 'other_1' });
  });

const box = (app, name) => app.composer.getByRole('textbox', { name, exact: true });
const heading = (app) => app.composer.getByRole('heading');
const search = (page) => page.getByRole('searchbox', { name: 'Find tools' });

test.describe('the catalog', () => {
  test('Enter picks the best match, and the composer names it', async ({ app, page, serve }) => {
    const called = await connectToTools({ app, serve });
    await app.pick('delete_note');
    await search(page).fill('get_note');
    await search(page).press('Enter');
    await box(app, 'id').fill('7');
    await app.send();
    await expect.poll(called).toEqual(['get_note']);
    await search(page).clear();
    await expect(heading(app)).toHaveText('get_note');

    await search(page).fill('get_note');
    await search(page).press('ArrowDown');
    await search(page).press('ControlOrMeta+Enter');
    await expect(heading(app)).toHaveText('get_notes');
    await app.send();
    await expect.poll(called).toEqual(['get_note', 'get_notes']);
  });

  test('a tool that the search hides is not called', async ({ app, page, serve }) => {
    const called = await connectToTools({ app, serve });
    await app.pick('delete_contact');
    await search(page).fill('get_note');
    await app.send();
    await expect.poll(called).toEqual(['get_note']);

    await search(page).fill('nothing of the kind');
    await expect(app.button('Send')).toBeHidden();
    await search(page).clear();
    await expect(heading(app)).toHaveText('get_note');
  });

  test('no other tool takes the place of one that is withdrawn', async ({ app, page, serve }) => {
    await connectToTools({ app, serve }, TOOLS.slice(0, 3));
    await app.pick('get_note');
    await changeTools(page);
    await expect(page.getByRole('tab', { name: 'Tools 3' })).toBeVisible();
    await expect(app.button('Send')).toBeHidden();
    await expect(page.getByText('get_note is not in the list now')).toBeVisible();
  });

  test('the first tool stays selected when another is listed before it', async ({ app, page, serve }) => {
    const called = await connectToTools({ app, serve }, [tool('abort_all'), ...TOOLS]);
    await changeTools(page);
    await expect(page.getByRole('tab', { name: 'Tools 10' })).toBeVisible();
    await app.send();
    await expect.poll(called).toEqual(['other_1', 'delete_contact']);
  });
});

test.describe('one call for one gesture', () => {
  async function secondClick(page, button) {
    await button.hover();
    await page.mouse.down({ clickCount: 2 });
    await page.mouse.up({ clickCount: 2 });
  }

  test('a double click sends once, and two clicks twice', async ({ app, page, serve }) => {
    await connectToTools({ app, serve });
    await app.button('Send').dblclick();
    await app.expectState('completed');
    await secondClick(page, app.button('Send'));
    await app.button('Send').click();
    await app.button('Send').click();
    await expect(app.card).toHaveAttribute('data-operation', /op[3-9]/);
    expect(await app.operations()).toHaveLength(3);
  });

  test('a second click does not press what has come under the pointer', async ({ app, page, serve }) => {
    await app.connect((await serve(startA2aAgent())).url);
    await app.message('ask');
    await secondClick(page, app.button('Approve'));
    await app.press('Decline');
    await expect(app.card).toContainText('approved: no');

    await app.button('Add a data part').click();
    await secondClick(page, app.button('Add a data part'));
    await expect(box(app, 'Data')).toHaveCount(2);
  });

  test('a held Enter sends once, and still adds lines to a text', async ({ app, page, serve }) => {
    async function hold(field, modifier?) {
      await field.focus();
      if (modifier) await page.keyboard.down(modifier);
      for (let count = 0; count < 3; count++) await page.keyboard.down('Enter');
      await page.keyboard.up('Enter');
      if (modifier) await page.keyboard.up(modifier);
    }
    await connectToTools({ app, serve });
    await hold(box(app, 'id'));
    await hold(box(app, 'id'), 'Control');
    await hold(app.button('Send'));
    await expect(app.card).toHaveAttribute('data-operation', /op[3-9]/);
    expect(await app.operations()).toHaveLength(3);
    await expect(box(app, 'id')).toHaveValue('');

    await app.showShelf('More');
    await box(app, 'Body').clear();
    await hold(box(app, 'Body'));
    await expect(box(app, 'Body')).toHaveValue('\n\n\n');
  });
});

test.describe('credentials stay with their origin', () => {
  const endpoint = (page) => page.getByRole('textbox', { name: 'Endpoint' });
  const question = (app) => app.notice('to get them too?');

  let first, second;
  test.beforeEach(async ({ serve }) => {
    [first, second] = [await serve(startModernMcp()), await serve(startMock(mcpMock()))];
  });

  test('after a reload, also where the address was changed before it', async ({ app, page }) => {
    await app.setOptions({ 'Extra headers': 'X-Team: red' });
    await app.connect(first.url);
    await endpoint(page).fill(second.url);
    await untilStored(page, second.url);
    await untilKept(page);
    await page.reload();
    await expect(endpoint(page)).toHaveValue(second.url);
    await app.button('Connect').click();
    await expect(question(app)).toContainText(new URL(first.url).origin);
    expect(second.received).toEqual([]);
    await app.button('Use them').click();
    await expect.poll(() => second.received[0]?.headers['x-team']).toBe('red');
  });

  test('when they were pasted with an address, and never sent', async ({ app, page, context }) => {
    await context.grantPermissions(['clipboard-read', 'clipboard-write']);
    const command = `curl ${first.url} -H 'Authorization: Bearer letmein'`;
    await page.evaluate((text) => navigator.clipboard.writeText(text), command);
    await endpoint(page).press('ControlOrMeta+v');
    await app.tryToConnect(second.url);
    await expect(question(app)).toBeVisible();

    await page.getByLabel('Bearer token').clear();
    await endpoint(page).clear();
    await page.evaluate((text) => navigator.clipboard.writeText(text), `${first.url}?token=opensesame`);
    await endpoint(page).press('ControlOrMeta+v');
    await expect(endpoint(page)).toHaveValue(`${first.url}?token=opensesame`);
    await app.tryToConnect(`${second.url}?token=opensesame`);
    await expect(question(app)).toBeVisible();
    expect(second.received).toEqual([]);
  });

  test('when a link replaces the address that they were typed for', async ({ app, page }) => {
    await endpoint(page).fill(first.url);
    await page.getByLabel('Bearer token').fill('letmein');
    await page.evaluate((address) => (location.hash = `connect=${address}`), second.url);
    await expect(endpoint(page)).toHaveValue(second.url);
    await app.button('Connect').click();
    await expect(question(app)).toBeVisible();
    expect(second.received).toEqual([]);
  });

  test('when they are in the address, and its host is edited', async ({ app }) => {
    await app.connect(`${first.url}?api_key=letmein&team=red`);
    await app.tryToConnect(`${second.url}/?api_key=letmein&team=red`);
    await app.button('Clear them').click();
    await expect.poll(() => second.received.map(({ path }) => path)).toContain('/?team=red');
    expect(JSON.stringify(second.received)).not.toContain('letmein');
  });
});
