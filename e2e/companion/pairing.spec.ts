import { readdirSync } from 'node:fs';
import { startEverything, startModernMcp, unusedAddress } from '../servers';
import { toolCall } from '../support/command-line';
import { expect, test } from '../support/fixtures';
import { SITE_FOLDER } from '../support/site';
import { untilStored } from '../support/storage';

async function pair(ui, printed) {
  await ui.button('Companion: not paired').click();
  await ui.page.getByRole('textbox', { name: 'The address that it prints' }).fill(printed);
  await ui.button('Pair').click();
}

test('connects to what was named, with its headers, and goes on with its task after a reload', async ({
  companion,
  ui,
  serve,
}) => {
  const server = await serve(startEverything());
  await companion(server.url, '--header', 'X-Team: red');
  await ui.call('simulate-research-query', { topic: 'valves' });
  await untilStored(ui.page, 'tasks/get');
  await ui.page.reload();
  await ui.expectState('completed');
  expect(server.received.findLast(({ body }) => body).headers['x-team']).toBe('red');
});

test('a hosted page pairs only with a companion that names its origin', async ({
  app,
  page,
  site,
  cli,
  serve,
}) => {
  await test.step('any other refuses it, even with the token, and the page says what to do', async () => {
    await pair(app, await cli([]).pageUrl());
    await expect(page.getByText('it was not started with --page-origin')).toBeVisible();
    await page.keyboard.press('Escape');
    await app.pickRoute('Relay');
    await app.tryToConnect(await unusedAddress());
    await expect(app.alert).toContainText('no companion is paired');
  });

  await test.step('once paired, it stays so over a reload', async () => {
    await pair(app, await cli(['--page-origin', site.url]).pageUrl());
    await expect(app.button('Companion: paired')).toBeVisible();
    await page.reload();
    await app.connectByScript((await serve(startModernMcp({ cors: false }))).url);
    await expect(app.server).toContainText('Relay');
  });
});

test('an old token leaves the page working, and says so', async ({ ui, page, cli }) => {
  await page.goto((await cli([]).pageUrl()).replace(/token=.*/, 'token=old'));
  await expect(ui.alert).toContainText('from an earlier launch');
  await ui.button('Try the demo').click();
  await expect(ui.composer).toBeVisible();
});

test('`wirelens demo` answers on real ports, to the command and to a page', async ({ app, cli }) => {
  const demo = cli(['demo']);
  const [tools, agent] = [await demo.printed(/MCP server: (\S+)/), await demo.printed(/A2A agent:\s+(\S+)/)];
  expect(await cli(['call', tools, ...toolCall('price_tiers')]).outcome()).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('VLV-220'),
  });
  await app.connectByScript(agent);
  await app.send();
  await app.expectState('working');
  await app.press('Cancel');
  await app.expectState('canceled');
});

test.describe('a companion that stops', () => {
  test.use({ cachesSite: true });

  test('is announced, and a new one on its port takes over with the rows kept', async ({
    ui,
    page,
    cli,
    companion,
    serve,
  }) => {
    const server = await serve(startModernMcp({ cors: false }));
    const first = await companion(server.url, '--header', 'X-Team: red');
    await ui.call('slow');
    await ui.expectState('working');
    expect(server.received.at(-1).headers['x-team'], 'a named header passes the relay').toBe('red');
    await first.stop();
    await expect(ui.button('Companion: stopped')).toBeVisible();
    await expect(ui.card).not.toHaveAttribute('data-state', 'working');
    await expect.poll(() => server.stopped).toHaveLength(1);

    await ui.open(await cli(['--port', new URL(page.url()).port]).pageUrl());
    await ui.call('add', { a: 1, b: 2 });
    await ui.expectState('completed');
    await expect(ui.cards).toHaveCount(2);
  });

  test('as soon as it has paired leaves the page every asset', async ({ ui, page, cli }) => {
    const companion = cli(['--port', '0']);
    const url = await companion.pageUrl();
    await Promise.all([page.waitForResponse('**/assets/'), page.goto(url)]);
    await companion.stop();
    const paths = readdirSync(`${SITE_FOLDER}/assets`).map((name) => `/assets/${name}`);
    async function missingOf(wanted) {
      const answers = await Promise.allSettled(wanted.map((path) => fetch(path)));
      return wanted.filter((_, index) => !answers[index].value?.ok);
    }
    for (const scope of [page, page.workers()[0]]) expect(await scope.evaluate(missingOf, paths)).toEqual([]);
    await ui.button('Try the demo').click();
    await expect(ui.connections).toContainText('MCP');
  });
});
