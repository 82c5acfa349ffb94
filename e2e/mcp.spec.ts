import { startModernMcp, startSessionMcp } from './servers';
import { expect, test } from './support/fixtures';
import { requestsFor } from './support/wire';

test.describe('MCP 2026-07-28', () => {
  let server;
  test.beforeEach(async ({ app, serve }) => {
    server = await serve(startModernMcp());
    await app.connect(server.url);
  });

  test('calls a tool from its form, with no handshake', async ({ app }) => {
    await expect(app.connections).toContainText('MCP 2026-07-28');
    await app.call('add', { a: 2, b: 3 });
    await app.expectState('completed');
    await expect(app.row('result').last()).toContainText('5');
    expect(server.received.map(({ body }) => body.method)).toEqual([
      'server/discover',
      'tools/list',
      'subscriptions/listen',
      'tools/call',
    ]);
    expect(server.received[3].headers).toMatchObject({
      'mcp-protocol-version': '2026-07-28',
      'mcp-method': 'tools/call',
      'mcp-name': 'add',
    });
  });

  test('cancels by closing the stream, and calls that unconfirmed', async ({ app }) => {
    await app.call('slow', { steps: 500, stepMs: 50 });
    await expect(app.card.getByRole('progressbar')).toBeVisible();
    await app.press('Cancel');
    await app.expectState('canceled');
    await expect(app.card).toContainText('Unconfirmed');
    await expect.poll(() => server.stopped).toEqual([{ tool: 'slow' }]);
    expect(requestsFor(server, 'notifications/cancelled')).toEqual([]);

    await app.row('closes the response stream').click();
    await expect(app.detail.getByRole('button', { name: 'stream closed by us' })).toBeVisible();
  });

  test('approves an input round with what its form holds', async ({ app }) => {
    await app.call('confirm');
    await expect(app.card).toContainText('Approve this step?');
    await app.card.getByRole('textbox', { name: 'value' }).fill('ship');
    await app.press('Approve');
    await expect(app.card).toContainText('approved: ship');
    const [first, second] = requestsFor(server, 'tools/call').map(({ body }) => body);
    expect(second.id).not.toBe(first.id);
    expect(second.params).toMatchObject({
      requestState: 'round-1',
      inputResponses: { approval: { action: 'accept', content: { value: 'ship' } } },
    });
    await expect(app.cards).toHaveCount(1);
  });

  test('declines an input round', async ({ app }) => {
    await app.call('confirm');
    await app.press('Decline');
    await expect(app.card).toContainText('not approved: decline');
    expect(server.received.at(-1).body.params.inputResponses).toEqual({ approval: { action: 'decline' } });
  });

  test('steers by cancelling and calling again, as one operation', async ({ app, page }) => {
    await app.call('slow', { steps: 500, stepMs: 50 });
    await expect(app.card).toContainText('cancel and call again with edited arguments');
    await expect(app.card.getByRole('progressbar')).toBeVisible();
    await app.card.getByRole('textbox', { name: 'steps' }).fill('2');
    await app.press('Steer');
    await expect(app.card).toContainText('slow done');
    expect(requestsFor(server, 'tools/call')).toMatchObject([
      { aborted: true },
      { aborted: false, body: { params: { arguments: { steps: 2, stepMs: 50 } } } },
    ]);
    expect(await page.evaluate(() => window.wirelens.operations())).toMatchObject([
      { states: ['submitted', 'working', 'completed'] },
    ]);
  });
});

for (const version of ['2025-03-26', '2025-06-18', '2025-11-25']) {
  for (const json of [false, true]) {
    test(`MCP ${version} with ${json ? 'JSON' : 'SSE'} replies: lists every page, calls and cancels`, async ({
      app,
      serve,
    }) => {
      const server = await serve(startSessionMcp({ version, json, pageSize: 1 }));
      await app.connect(server.url);
      await expect(app.connections).toContainText(`MCP ${version}`);
      await expect(app.page.getByRole('listbox', { name: 'Catalog' }).getByRole('option')).toHaveCount(4);
      await app.call('add', { a: 20, b: 22 });
      await expect(app.card).toContainText('42');

      await app.call('slow');
      await expect.poll(() => requestsFor(server, 'tools/call')).toHaveLength(2);
      await app.press('Cancel');
      await app.expectState('canceled');
      await expect.poll(() => server.stopped).toEqual([{ tool: 'slow' }]);
      const [cancel] = requestsFor(server, 'notifications/cancelled');
      expect(cancel.body.params.requestId).toBe(requestsFor(server, 'tools/call')[1].body.id);
      expect(cancel.headers['mcp-session-id']).toBeTruthy();
      expect(cancel.headers['mcp-protocol-version']).toBe(version === '2025-03-26' ? undefined : version);
    });
  }
}

for (const tool of ['confirm', 'confirm_aside']) {
  test(`answers the elicitation/create of ${tool} in its card`, async ({ app, serve }) => {
    const server = await serve(startSessionMcp());
    await app.connect(server.url);
    await expect.poll(() => server.received.map(({ httpMethod }) => httpMethod)).toContain('GET');
    await app.call(tool);
    await app.expectState('input-required');
    await app.card.getByRole('textbox', { name: 'value' }).fill('ship');
    await app.press('Approve');
    await expect(app.card).toContainText('approved: ship');
    expect(server.received.at(-1).body).toEqual({
      jsonrpc: '2.0',
      id: 0,
      result: { action: 'accept', content: { value: 'ship' } },
    });
    await expect(app.cards).toHaveCount(1);
  });
}

test('a cancel gets through with more calls running than the browser has connections', async ({
  app,
  serve,
}) => {
  const server = await serve(startSessionMcp());
  await app.connect(server.url);
  // Quiet calls, so that no progress pushes the notes out of view.
  for (let i = 0; i < 7; i++) await app.call('slow', { steps: 600, stepMs: 60_000 });
  await expect(app.row('one is kept for Cancel')).toHaveCount(3);
  await app.press('Cancel', app.cards.last());
  await expect.poll(() => server.stopped).toEqual([{ tool: 'slow' }]);
  await expect.poll(() => requestsFor(server, 'tools/call')).toHaveLength(5);
});
