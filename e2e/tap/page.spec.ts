/** A tap as its page shows it. src/cli/tap/official-clients.test.ts has the other transports, versions and actions. */
import { Readable } from 'node:stream';
import { Message, TaskState } from '@a2a-js/sdk';
import { ClientFactory } from '@a2a-js/sdk/client';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { WINDOW_BYTES } from '../../src/core/relay/messages';
import { startA2aAgent, startFlood, startMock, stdioMcp } from '../servers';
import { BIN } from '../support/cli';
import { dashes } from '../support/command-line';
import { expect, test } from '../support/fixtures';
import { untilKept } from '../support/storage';
import { add } from './official-client';

/** The official client, which has started a tap in the place of its server. */
async function clientOfStdioTap(port) {
  const transport = new StdioClientTransport({
    command: process.execPath,
    args: [BIN, 'tap', '--port', port, ...dashes(stdioMcp())],
    stderr: 'pipe',
  });
  let stderr = '';
  transport.stderr.on('data', (text) => (stderr += text));
  const client = new Client({ name: 'someone-else', version: '1' });
  await client.connect(transport);
  await expect.poll(() => stderr).toContain('Wirelens is at');
  return { client, pageUrl: /Wirelens is at (\S+)/.exec(stderr)[1], close: () => client.close() };
}

test('shows an MCP client’s calls: from before the page was opened, live, and once it has left', async ({
  ui,
  page,
  serve,
  companionPort,
}) => {
  const { client, pageUrl } = await serve(clientOfStdioTap(companionPort));
  await client.listTools();

  let calls = 0;
  const cardOf = (call) => ui.cards.filter({ hasText: `${777_000 + call}` });
  const untilShown = () =>
    expect(page.getByRole('region', { name: 'Tasks' }).getByText(`${calls} ended`)).toBeVisible();
  async function makeCalls(times) {
    for (let left = times; left > 0; left--) await add(client, 777_000, ++calls);
  }

  await makeCalls(1);
  await ui.open(pageUrl);
  await expect(ui.server).toContainText('stdio');
  await ui.expectState('completed', cardOf(1));
  await ui.pick('slow');

  await test.step('they are exported, and drawn in Sequence', async () => {
    for (const format of ['wirelens', 'har', 'otlp'])
      expect(await ui.exported(format)).toContain('tools/call');
    await ui.showOverview('Sequence');
    await expect(page.getByRole('tabpanel', { name: 'Sequence' })).toContainText('tools/call');
    await ui.showOverview('Lanes');
  });

  await test.step('a reload keeps one copy, and another capture offers the way back', async () => {
    await untilKept(page);
    await page.reload();
    await expect(ui.connections).toContainText('tap');
    await untilKept(page);
    await ui.button('Captures').click();
    await expect(ui.captures).toHaveCount(1);
    await ui.button('New capture').click();
    await ui.button('Show the tap').click();
    await expect(cardOf(1)).toBeVisible();
  });

  await test.step('new calls are shown at the top, and do not move the cards being read', async () => {
    await makeCalls(39);
    await untilShown();
    await expect(cardOf(40)).toBeInViewport();
    const beingRead = cardOf(34);
    await beingRead.evaluate((card) => card.scrollIntoView({ block: 'start' }));
    await expect(cardOf(40)).not.toBeInViewport();
    const { y } = await beingRead.boundingBox();
    // The first comes near enough to be rendered and measured. Most of the later ones do not.
    for (const times of [1, 30]) {
      await makeCalls(times);
      await untilShown();
      await expect.poll(async () => Math.abs((await beingRead.boundingBox()).y - y)).toBeLessThan(2);
    }
  });

  await test.step('the tap ends with its client, and its rows stay', async () => {
    await client.close();
    await expect(ui.row('process exited')).toBeVisible();
    await expect(ui.button('Companion: stopped')).toBeVisible();
    await expect(ui.notice('The tap has ended')).toBeVisible();
    await expect(ui.row('the tap has ended')).toContainText('Its rows stay.');
    await expect(ui.row(`${777_000 + calls}`)).toBeVisible();
  });
});

test('the user cancels the task of an A2A client, whose tap has joined a companion that has restarted', async ({
  ui,
  page,
  cli,
  serve,
  companion,
  companionPort,
}) => {
  const [first, agent] = [await companion(), await serve(startA2aAgent())];
  const tap = cli(['tap', agent.url, '--name', 'pricing', '--header', 'X-Key: the-key']);
  expect(await tap.pageUrl()).toBe(await first.pageUrl());
  const client = await new ClientFactory().createFromUrl(await tap.tapUrl());
  const parts = [{ text: 'slow 600 60000' }];
  const message = Message.fromJSON({ messageId: 'm1', role: 'ROLE_USER', parts });
  const events = Readable.from(client.sendMessageStream({ message })).toArray();

  await ui.expectState('working');
  await expect(ui.connections).toContainText(/pricing.*A2A 1\.0/);
  await first.stop('SIGKILL');
  await expect(ui.notice('The companion has stopped')).toBeVisible();
  cli(['--port', companionPort]);
  await expect(ui.button('Companion: paired')).toBeVisible();
  await expect(ui.connections).toContainText('tap');
  await expect.poll(() => tap.stderr).toContain(`:${companionPort}/`);

  await expect(ui.card.getByRole('button', { name: 'Steer' })).toBeVisible();
  await ui.press('Cancel');
  await ui.expectState('canceled');
  expect((await events).at(-1).payload.value.status.state).toBe(TaskState.TASK_STATE_CANCELED);
  expect(agent.received.at(-1).headers['x-key']).toBe('the-key');
  const sent = await page.evaluate(() =>
    window.wirelens.rows({ filter: 'kind:request method:SendStreamingMessage' }),
  );
  expect(sent.total).toBe(1);
});

/** Blocks the thread for as long as the request is not answered. */
function freezeOn(url) {
  const request = new XMLHttpRequest();
  request.open('GET', url, false);
  request.send();
}

test('a page that is frozen, and then closed, does not disturb a flood', async ({
  ui,
  page,
  tapOn,
  serve,
}) => {
  const tap = await tapOn(startFlood());
  async function flood(bytes) {
    const params = { name: 'flood', arguments: { count: 100, bytes } };
    const body = JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params });
    return (await (await fetch(await tap.tapUrl(), { method: 'POST', body })).text()).slice(-200);
  }
  await ui.open(await tap.pageUrl());
  await expect(ui.row('the tap is listening')).toBeVisible();

  const silent = await serve(startMock(() => {}));
  const [worker] = page.workers();
  worker.evaluate(freezeOn, silent.url).catch(() => 'It ends with the page.');
  await expect.poll(() => silent.received).toHaveLength(1);
  // It overfills the relay's window, which then stays full for the second.
  expect(await flood(Math.ceil((1.5 * WINDOW_BYTES) / 100))).toContain('flood done 100');
  await page.goto('about:blank');
  expect(await flood(2000)).toContain('flood done 100');

  await ui.open(await tap.pageUrl());
  const notifications = () =>
    page.evaluate(() => window.wirelens.rows({ filter: 'kind:notification', limit: 0 }));
  await expect.poll(notifications).toMatchObject({ total: 200 });
});
