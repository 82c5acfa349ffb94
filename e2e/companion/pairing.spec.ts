import { readdirSync } from 'node:fs';
import { startMock, startModernMcp } from '../servers';
import { toolCall } from '../support/command-line';
import { listNoAssets } from '../support/companion-page';
import { expect, test } from '../support/fixtures';
import { SITE_FOLDER } from '../support/site';
import { untilStored } from '../support/storage';
import { answering, greeting, mcpMock, requestsFor, sendJson, sendResult, textResult } from '../support/wire';

/** A server with the sessions s1, s2…, whose one task works until `finish` is called. */
function taskServer() {
  const at = new Date().toISOString();
  const task = {
    taskId: 't1',
    status: 'working',
    createdAt: at,
    lastUpdatedAt: at,
    ttl: null,
    pollInterval: 300,
  };
  const capabilities = { tools: {}, tasks: { requests: { tools: { call: {} } } } };
  const tool = { name: 'research', inputSchema: { type: 'object' }, execution: { taskSupport: 'required' } };
  let sessions = 0;
  let finish;
  const finished = new Promise((resolve) => (finish = resolve)).then(() => (task.status = 'completed'));
  const handler = mcpMock({
    initialize: ({ body }, res) =>
      sendJson(res, { jsonrpc: '2.0', id: body.id, result: greeting({ capabilities }) }, 200, {
        'mcp-session-id': `s${++sessions}`,
      }),
    'tools/list': answering({ tools: [tool] }),
    'tools/call': answering({ task }),
    'tasks/get': answering(task),
    'tasks/result': (received, res) => finished.then(() => sendResult(res, received, textResult('found'))),
  });
  return { handler, finish };
}

test('a page works without its companion until it has the right token', async ({
  ui,
  page,
  cli,
  serve,
  companionPort,
}) => {
  const { handler, finish } = taskServer();
  const server = await serve(startMock(handler));
  const url = await cli(['--port', companionPort, server.url, '--header', 'X-Team: red']).pageUrl();

  await test.step('it says that a token is old, and runs the demo', async () => {
    await page.addInitScript(listNoAssets);
    await page.goto(url.replace(/token=.*/, 'token=old'));
    await expect(ui.alert).toContainText('from an earlier launch');
    await ui.button('Try the demo').click();
    await expect(ui.connections.getByRole('listitem')).toHaveText([/MCP/, /A2A/, /A2A/]);
    await expect(ui.connections.getByRole('button', { pressed: true })).toContainText('quote-tools');
    await expect(ui.composer).toBeVisible();
  });

  await test.step('`wirelens demo` answers it, and the command, on real ports', async () => {
    const demo = cli(['demo']);
    const [tools, agent] = [
      await demo.printed(/MCP server: (\S+)/),
      await demo.printed(/A2A agent:\s+(\S+)/),
    ];
    expect(await cli(['call', tools, ...toolCall('price_tiers')]).outcome()).toMatchObject({
      status: 0,
      stdout: expect.stringContaining('VLV-220'),
    });
    await ui.connect(agent);
    await ui.send();
    await ui.expectState('working');
    await ui.press('Cancel');
    await ui.expectState('canceled');
  });

  await test.step('it connects to what was named, with its headers, and goes on with its task after a reload', async () => {
    await ui.open(url);
    await ui.call('research');
    await untilStored(page, 'tasks/get');
    await page.reload();
    finish();
    await ui.expectState('completed');
    expect(server.received.findLast(({ body }) => body).headers['x-team']).toBe('red');
    expect(requestsFor(server, 'tasks/get').at(-1).headers['mcp-session-id']).toBe('s1');
  });
});

async function openViews(ui, page) {
  for (const format of ['wirelens', 'har', 'otlp']) expect(await ui.exported(format)).toContain('tools/call');
  await ui.row('tools/call slow').first().click();
  await expect(ui.detail.locator('[data-editor=monaco]')).toBeVisible();
  await page.getByRole('tab', { name: 'Sequence' }).click();
  await expect(page.getByRole('tabpanel', { name: 'Sequence' })).toContainText('tools/call');
  await expect(ui.notice('could not be loaded')).toBeHidden();
}

test.describe('a companion that stops', () => {
  test.use({ cachesSite: true });

  test('leaves its page working', async ({ ui, page, cli, companion, companionPort, serve }) => {
    await test.step('with every asset, though it stops as soon as it has paired', async () => {
      const brief = cli(['--port', companionPort]);
      const url = await brief.pageUrl();
      await Promise.all([page.waitForResponse('**/assets/'), page.goto(url)]);
      await brief.stop();
      const paths = readdirSync(`${SITE_FOLDER}/assets`).map((name) => `/assets/${name}`);
      async function missingOf(wanted) {
        const answers = await Promise.allSettled(wanted.map((path) => fetch(path)));
        return wanted.filter((_, index) => !answers[index].value?.ok);
      }
      for (const scope of [page, page.workers()[0]])
        expect(await scope.evaluate(missingOf, paths)).toEqual([]);
      await ui.button('Try the demo').click();
      await expect(ui.connections).toContainText('MCP');
    });

    await test.step('it is announced, and a new one on its port takes over with the rows kept', async () => {
      const server = await serve(startModernMcp({ cors: false }));
      const first = await companion(server.url, '--header', 'X-Team: red');
      await expect(ui.field('a')).toBeVisible();
      await expect(ui.connections).toContainText('modern-test-server');
      await ui.callByScript('slow', { stepMs: 60_000 });
      await ui.expectState('working');
      await expect
        .poll(() => requestsFor(server, 'tools/call'), 'a named header passes the relay')
        .toMatchObject([{ headers: { 'x-team': 'red' } }]);
      await first.stop();
      await expect(ui.button('Companion: stopped')).toBeVisible();
      await expect(ui.card).not.toHaveAttribute('data-state', 'working');
      await expect.poll(() => server.stopped).toHaveLength(1);
      await test.step('meanwhile, what loads on demand still opens', () => openViews(ui, page));

      await companion();
      await ui.call('add', { a: 1, b: 2 });
      await ui.expectState('completed');
      await expect(ui.cards).toHaveCount(2);
    });
  });
});
