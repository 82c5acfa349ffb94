/** What the screen makes of a server that is wrong. The engine's own tests have each case's variants. */
import { startFlood, startMock, startSessionMcp } from './servers';
import { expect, test } from './support/fixtures';
import { event, mcpMock, openStream, requestsFor, sendResult, textResult } from './support/wire';

test('case 1: a page follows a redirect, and offers the final address', async ({ app, serve }) => {
  const server = await serve(
    startMock((got, res) =>
      got.path === '/mcp' ? res.writeHead(307, { location: '/mcp/' }).end() : mcpMock()(got, res),
    ),
  );
  await app.connect(`${server.url}/mcp`);
  await expect(app.server).toContainText(`redirects to ${server.url}/mcp/`);
});

test('case 1: a page lets no header of the user’s follow a redirect to another origin', async ({
  app,
  serve,
}) => {
  const other = await serve(startMock(mcpMock()));
  const server = await serve(
    startMock((_, res) => res.writeHead(307, { location: `${other.url}/mcp` }).end()),
  );
  await app.setOptions({ 'Extra headers': 'X-Api-Key: secret' });
  await app.tryToConnect(`${server.url}/mcp`);
  await expect(app.alert).toContainText('redirects');
  expect(other.received.filter(({ headers }) => headers['x-api-key'])).toEqual([]);
});

test('case 7: an unterminated answer is shown, and can be accepted', async ({ app, serve }) => {
  const result = {
    protocolVersion: '2025-11-25',
    capabilities: {},
    serverInfo: { name: 'hasty', version: '1' },
  };
  const initialize = ({ body }, res) => openStream(res).write(event({ id: body.id, result }).slice(0, -1));
  await app.tryToConnect(`${(await serve(startMock(mcpMock({ initialize })))).url}/mcp`);
  await expect(app.alert).toContainText('strict clients hang or drop it');
  await app.alert.getByRole('button', { name: 'Accept such events' }).click();
  await expect(app.connections).toContainText('hasty');
});

test('case 8: a server that stops is announced, and one click goes on after its restart', async ({
  app,
  serve,
}) => {
  const first = await serve(startSessionMcp());
  await app.connect(first.url);
  await app.call('add', { a: 1, b: 2 });
  await app.expectState('completed');
  await first.close();
  await expect(app.alert).toContainText(/Nothing (is|seems to be) listening/);
  await expect(app.alert.getByRole('button', { name: 'Reconnect' })).toBeVisible();

  const second = await serve(startSessionMcp({ port: Number(new URL(first.url).port) }));
  await app.send();
  await app.expectState('completed');
  await expect(app.alert).toHaveCount(0);
  expect(requestsFor(second, 'tools/call')).toMatchObject([
    { body: { params: { arguments: { a: 1, b: 2 } } } },
  ]);
});

test('case 17: malformed tools are all listed, with findings by JSON path', async ({ app, page, serve }) => {
  const inputSchema = { type: 'object' };
  const tools = [
    { name: 'nulls', inputSchema, title: null, annotations: null },
    { name: 'bent', inputSchema, outputSchema: 'yes' },
  ];
  await app.connect(
    (await serve(startMock(mcpMock({ 'tools/list': (got, res) => sendResult(res, got, { tools }) })))).url,
  );
  await app.pick('bent');
  await app.timeline.getByRole('img', { name: '3 findings' }).click();
  for (const path of ['tools[0].title', 'tools[0].annotations', 'tools[1].outputSchema'])
    await expect(app.detail).toContainText(path);
  expect(await page.evaluate(() => window.wirelens.findings())).toMatchObject([
    { rule: 'mcp-tool-shape', count: 3 },
  ]);
});

test('case 34: a silent call shows its idle time, and its late result is kept', async ({ app, serve }) => {
  let answer;
  await app.connect(
    (
      await serve(
        startMock(
          mcpMock({ 'tools/call': (got, res) => (answer = () => sendResult(res, got, textResult('late'))) }),
        ),
      )
    ).url,
  );
  await app.call('probe');
  await expect(app.card).toContainText('Silent for');
  answer();
  await expect(app.card).toContainText('late');
});

test('case 35: a withdrawn form is marked as expired, and keeps what was typed', async ({ app, serve }) => {
  let stream;
  const params = {
    message: 'Why?',
    requestedSchema: { type: 'object', properties: { reason: { type: 'string' } } },
  };
  const ask = (_, res) =>
    (stream = openStream(res)).write(event({ id: 'q', method: 'elicitation/create', params }));
  await app.connect((await serve(startMock(mcpMock({ 'tools/call': ask })))).url);
  await app.call('probe');
  await app.card.getByRole('textbox', { name: 'reason' }).fill('a long story');
  stream.write(event({ method: 'notifications/cancelled', params: { requestId: 'q' } }));
  await expect(app.card).toContainText('Expired');
  await expect(app.card.getByRole('textbox', { name: 'reason' })).toHaveValue('a long story');
  await expect(app.card.getByRole('button', { name: 'Approve' })).toHaveCount(0);
});

test('a card’s buttons stay in sight in a low window', async ({ app, page, serve }) => {
  await page.setViewportSize({ width: 1366, height: 560 });
  await app.connect((await serve(startSessionMcp())).url);
  await app.call('confirm');
  await app.row('elicitation/create').click();
  await expect(app.card.getByRole('button', { name: 'Approve' })).toBeInViewport({ ratio: 1 });
});

test('the timeline goes on following when a banner above it comes and goes', async ({ app, page, serve }) => {
  await app.connect((await serve(startFlood())).url);
  await app.call('flood', { count: 100 });
  await app.tryToConnect('not an address');
  await app.alert.getByRole('button', { name: 'Dismiss' }).click();
  await app.send();
  await expect(page.getByRole('button', { name: 'Following' })).toBeVisible();
});
