import { startA2aAgent, startFlood, startMock } from '../servers';
import { appMock } from '../servers/mcp/app-mock';
import { bench, longestTask, timeToEnd, timeToShow, untilCaughtUp } from './bench';

for (const tools of [2000, 20_000]) {
  bench(`${tools.toLocaleString('en-US')} tools`, async ({ app, page, serve, figure }) => {
    const { url } = await serve(startFlood({ tools }));
    const last = `tool_${String(tools - 1).padStart(5, '0')}`;
    const search = page.getByRole('searchbox', { name: 'Find tools' });
    const task = await longestTask(page, async () => {
      const connect = () => page.evaluate((address) => window.wirelens.connect(address), url);
      const start = performance.now();
      figure('Connect to catalog', await timeToShow(page, connect, '[role=tab]', `Tools ${tools}`), ' ms');
      await page.evaluate(() => window.wirelens.findings());
      await untilCaughtUp(page);
      figure('Until all is checked and stored', performance.now() - start, ' ms');
      const find = () => search.fill(`number ${tools - 1}`);
      figure('Finding one by its description', await timeToShow(page, find, '[role=option]', last), ' ms');
      await app.call(last);
      await app.expectState('completed');
      await page.keyboard.press('ControlOrMeta+k');
      const type = () => page.keyboard.insertText(last);
      figure('Finding it in the palette', await timeToShow(page, type, '#command-0', last), ' ms');
    });
    figure('Longest task, with calling it', task, ' ms', 100);
  });
}

bench('A conversation of 300 turns', async ({ app, page, serve, figure }) => {
  const connection = await app.connectByScript((await serve(startA2aAgent())).url);
  const say = (text) => page.evaluate((said) => window.wirelens.message(...said), [connection, text]);
  for (let turn = 1; turn <= 300; turn++) await say(`Turn **${turn}**\n\n- one\n- two`);
  await timeToEnd(page, () => {}, 300);
  const task = await longestTask(page, async () => {
    const time = await timeToShow(page, () => say('once more'), '[role=log]', 'echo: once more');
    figure('One more message, to its answer', time, ' ms');
  });
  figure('Longest task', task, ' ms', 100);
});

async function callThrough(url, id) {
  const params = { name: 'tool_00002', arguments: { query: `order ${id}` } };
  const body = JSON.stringify({ jsonrpc: '2.0', id, method: 'tools/call', params });
  await (await fetch(url, { method: 'POST', headers: { 'Content-Type': 'application/json' }, body })).text();
}

bench('A watched tap with 5,000 calls', async ({ ui, page, tapOn, figure }) => {
  const tap = await tapOn(startFlood({ tools: 3 }));
  const url = await tap.tapUrl();
  await ui.open(await tap.pageUrl());
  let id = 0;
  async function client() {
    while (id < 5000) await callThrough(url, ++id);
  }
  const task = await longestTask(page, async () => {
    await Promise.all(Array.from({ length: 8 }, client));
    figure('Last answer to screen', await timeToEnd(page, () => {}, 5000), ' ms');
  });
  figure('Longest task', task, ' ms', 100);
});

bench('200 held messages', async ({ ui, page, tapOn, figure }) => {
  const tap = await tapOn(startFlood({ tools: 3 }));
  const url = await tap.tapUrl();
  await ui.open(await tap.pageUrl());
  async function timeToRelease(releaseAll) {
    const calls = [];
    const hold = () => calls.push(...Array.from({ length: 200 }, (_, id) => callThrough(url, id)));
    await timeToShow(page, hold, '[aria-label=Held] header', '200 messages');
    const start = performance.now();
    await Promise.all([page.evaluate(releaseAll), ...calls]);
    return (performance.now() - start) / 1000;
  }
  await page.evaluate(() => window.wirelens.intercept('kind:request', 'hold'));
  const inTurn = async () => {
    for (const { id } of await window.wirelens.held()) await window.wirelens.release(id);
  };
  const atOnce = async () =>
    Promise.all((await window.wirelens.held()).map(({ id }) => window.wirelens.release(id)));
  figure('Releasing them one by one', await timeToRelease(inTurn), ' s');
  figure('Releasing them at once', await timeToRelease(atOnce), ' s');
});

/** Runs in an app's frame. */
async function pingTheHost(count) {
  const send = (message) => parent.postMessage({ jsonrpc: '2.0', ...message }, '*');
  const ask = (id, method, params) =>
    new Promise((resolve) => {
      window.onmessage = ({ data }) => data.id === id && resolve();
      send({ id, method, params });
    });
  const appInfo = { name: 'pinger', version: '1' };
  await ask(0, 'ui/initialize', { protocolVersion: '2026-01-26', appInfo, appCapabilities: {} });
  send({ method: 'ui/notifications/initialized' });
  const start = performance.now();
  for (let id = 1; id <= count; id++) await ask(id, 'ping');
  document.body.innerHTML = `<output>${performance.now() - start}</output>`;
}

bench('An app that sends 100 pings', async ({ app, ui, serve, figure }) => {
  const { url } = await serve(
    startMock(appMock({ text: `<body><script>(${String(pingTheHost)})(100)</script>` })),
  );
  await app.connect(`${url}/mcp`);
  await app.call('show');
  await ui.button('Run app').click();
  figure('One after another', Number(await ui.mcpApp.getByRole('status').textContent()), ' ms');
});
