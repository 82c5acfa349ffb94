import { startA2aAgent, startA2aV03Agent, startEverything, startFlood, startModernMcp } from '../servers';
import { expect, test } from '../support/fixtures';
import { Screen } from '../support/screen';
import { readDatabase, untilKept, untilStored } from '../support/storage';
import { requestsFor } from '../support/wire';

const AGENTS = {
  '1.0': () => startA2aAgent(),
  '1.0 over HTTP+JSON': () => startA2aAgent({ bindings: ['HTTP+JSON'] }),
  '0.3': () => startA2aV03Agent(),
};

for (const [name, start] of Object.entries(AGENTS)) {
  test(`picks up an A2A ${name} task after a reload in mid-stream`, async ({ app, page, serve }) => {
    const agent = await serve(start());
    await app.connect(agent.url);
    await app.message('slow 2000 50');
    await untilStored(page, 'chunk 5');
    const before = await app.rows();
    await page.reload();

    await expect(app.card).toContainText('chunk 5');
    const restored = await app.rows();
    const shared = Math.min(before.length, restored.length);
    expect(restored.slice(0, shared)).toEqual(before.slice(0, shared));
    const { output } = (await app.operations())[0];
    const sentBefore = agent.received.length;
    await expect(app.button('Reconnect')).toBeVisible();
    expect(agent.received).toHaveLength(sentBefore);

    await app.button('Reconnect').click();
    await expect
      .poll(async () => (await app.operations())[0].output.length)
      .toBeGreaterThan(output.length + 100);
    await app.press('Cancel');
    await app.expectState('canceled');
    const numbers = (await app.operations())[0].output.match(/\d+/g).map(Number);
    expect(numbers).toEqual(numbers.map((_, index) => index + 1));
    expect(agent.received.filter(({ text }) => text.includes('slow 2000'))).toHaveLength(1);
    await expect(app.connections.getByRole('listitem')).toHaveCount(1);
  });
}

test('answers the questions of an A2A task and a 2026 MCP task that were asked before a reload', async ({
  app,
  page,
  serve,
}) => {
  const [agent, server] = await Promise.all([serve(startA2aAgent()), serve(startModernMcp())]);
  await app.connect(agent.url);
  await app.message('ask');
  await app.expectState('input-required');
  await app.connect(server.url);
  await app.call('job', { steps: 0 });
  await app.expectState('input-required');
  await untilStored(page, 'input_required');
  await page.reload();

  await app.button('Reconnect').click();
  await app.card.getByRole('textbox', { name: 'value' }).fill('go');
  await app.press('Approve');
  await app.expectState('completed');
  await app.press('Approve', app.cards.last());
  await app.expectState('completed', app.cards.last());
  expect(requestsFor(server, 'tools/call')).toHaveLength(1);
});

for (const way of ['remembered by the tab', 'kept', 'asked for']) {
  test(`picks up a 2025 task in its session, whose id is ${way}`, async ({ app, page, serve }) => {
    const server = await serve(startEverything());
    const keeps = way === 'kept';
    if (keeps) {
      await app.button('Options').click();
      await page.getByRole('checkbox', { name: 'Keep the credentials' }).check();
      await page.keyboard.press('Escape');
    }
    await app.connect(server.url);
    await app.call('simulate-research-query', { topic: 'valves' });
    await untilStored(page, 'tasks/get');
    // As in a new tab.
    if (way !== 'remembered by the tab')
      await page.addInitScript(() => sessionStorage.removeItem('wirelens true values'));
    await page.reload();

    const session = requestsFor(server, 'tools/call')[0].headers['mcp-session-id'];
    await expect(app.button('Reconnect')).toBeVisible();
    expect(JSON.stringify(await readDatabase(page)).includes(session)).toBe(keeps);
    const field = page.getByRole('textbox', { name: /^Session id for/ });
    await (way === 'asked for' ? field.fill(session) : expect(field).toBeHidden());
    await app.button('Reconnect').click();
    await expect(app.card).toContainText('Research Report: valves');
    await app.expectState('completed');
    expect(requestsFor(server, 'tools/call')).toHaveLength(1);

    const requests = (await app.exported('wirelens'))
      .split('\n')
      .filter((line) => /"request".*tasks\/get/.test(line));
    expect(new Set(requests.map((line) => /session-id","(.*?)"/i.exec(line)[1]))).toEqual(
      new Set(['MASKED-1']),
    );
  });
}

test('never sends a plain call again, and says what became of it', async ({ app, page, serve }) => {
  const server = await serve(startModernMcp());
  await app.connect(server.url);
  await app.call('slow', { steps: 600, stepMs: 100 });
  await untilStored(page, 'notifications/progress');
  await page.reload();
  await app.button('Reconnect').click();
  await expect(app.row('not sent again')).toBeVisible();
  await app.expectState('unknown');
  await app.call('add', { a: 1, b: 2 });
  await app.expectState('completed');
  expect(requestsFor(server, 'tools/call').map(({ body }) => body.params.name)).toEqual(['slow', 'add']);
});

test('case 38: keeps drafts, recent and saved inputs for each tool, until they are cleared', async ({
  app,
  page,
  serve,
}) => {
  const server = await serve(startModernMcp());
  const field = (name) => app.composer.getByRole('textbox', { name, exact: true });
  await app.connect(server.url);
  await app.call('add', { a: 40, b: 2 });
  await field('a').fill('7');
  await app.button('Saved').click();
  await page.getByRole('textbox', { name: 'Name' }).fill('lucky');
  await app.button('Save').click();
  await page.keyboard.press('Escape');
  await field('a').fill('9');
  await app.pick('regional');
  await field('region').fill('unsent');
  await untilStored(page, 'unsent');
  await untilKept(page);
  await page.reload();

  await expect(page.getByRole('textbox', { name: 'Endpoint' })).toHaveValue(server.url);
  await expect(field('region')).toHaveValue('unsent');
  await expect(app.card).toContainText('42');
  await app.pick('add');
  await expect(field('a')).toHaveValue('9');
  for (const [list, value] of Object.entries({ Recent: '40', Saved: '7' })) {
    await app.button('Saved').click();
    await page.getByRole('list', { name: list }).getByRole('button').first().click();
    await expect(field('a')).toHaveValue(value);
  }
  await app.button('Saved').click();
  await app.button('Clear these and the form').click();
  await expect(page.getByRole('list', { name: 'Recent' }).getByRole('listitem')).toHaveCount(0);
  await expect(field('a')).toHaveValue('');
});

for (const ending of ['closed', 'killed']) {
  test(`a tab that is ${ending} in mid-write leaves a capture without a gap`, async ({
    context,
    site,
    serve,
  }) => {
    const server = await serve(startFlood());
    const first = new Screen(await context.newPage());
    await first.page.goto(site.url);
    await first.connect(server.url);
    await first.call('flood', { count: 200_000, perSecond: 2000 });
    await untilStored(first.page, 'seq=2000 ');
    if (ending === 'killed') {
      const session = await context.newCDPSession(first.page);
      void session.send('Page.crash').catch(() => {});
      await first.page.waitForEvent('crash');
    }
    await first.page.close();

    const second = new Screen(await context.newPage());
    // The browser lets go of the first tab's lock in its own time.
    await expect(async () => {
      await second.page.goto(site.url);
      await second.page.evaluate(() => sessionStorage.clear());
      expect(await second.operations()).toHaveLength(1);
    }).toPass();
    const { total, rows } = await second.page.evaluate(async () => {
      const filter = 'method:notifications/message';
      const counted = await window.wirelens.rows({ filter, limit: 0 });
      return window.wirelens.rows({ filter, offset: counted.total - 1 });
    });
    expect(total).toBeGreaterThanOrEqual(2000);
    expect(rows[0].text).toContain(`seq=${total} `);
  });
}
