import { once } from 'node:events';
import { createServer } from 'node:net';
import { startMock } from '../servers';
import { appMock, startOfficialApp } from '../servers/mcp/app-mock';
import { expect, test } from '../support/fixtures';
import { Screen } from '../support/screen';

test('runs the official apps, and asks before their calls', async ({ app: ui, page, serve }) => {
  async function run(server, tool) {
    await ui.connectByScript((await serve(startOfficialApp(server))).url);
    await ui.callByScript(tool);
    await ui.button('Run app').click();
  }
  const app = ui.mcpApp;
  const calls = async () => (await ui.operations()).filter(({ method }) => method === 'tools/call');

  await run('basic-vanillajs', 'get-time');
  await expect(app.getByText(/^\d{4}-\d\d-\d\dT/)).toBeVisible();
  await app.getByRole('button', { name: 'Get Server Time' }).click();
  await expect(page.getByRole('group', { name: 'The app asks' })).toContainText('get-time');
  expect(await calls()).toHaveLength(1);
  await ui.button('Allow once').click();
  await expect.poll(calls).toMatchObject([{}, { state: 'completed' }]);
  await expect(app.getByText((await calls())[1].output.split('\n')[0])).toBeVisible();

  await page.getByRole('combobox', { name: 'App’s theme' }).selectOption('Dark');
  await expect(app.locator('html')).toHaveAttribute('data-theme', 'dark');
  await page.getByRole('combobox', { name: 'App’s width' }).selectOption('320 px');
  await expect.poll(() => ui.texts('host-context-changed')).toContain('"width":320');
  await page.getByRole('combobox', { name: 'App’s display mode' }).selectOption('Floating');
  await expect.poll(() => ui.texts('host-context-changed')).toContain('"displayMode":"pip"');

  await run('system-monitor', 'get-system-info');
  await ui.button('Allow for this app').click();
  await expect(app.getByText(/\d+%/).first()).toBeVisible();
  await page.getByRole('combobox', { name: 'App’s display mode' }).selectOption('Full screen');
  await expect(ui.timeline).toBeHidden();
  await ui.button('Stop the app').click();
  await expect(page.getByTitle('App', { exact: true })).toHaveCount(0);
  await expect(ui.timeline).toBeVisible();
  const findings = await page.evaluate(() => window.wirelens.findings());
  expect(findings.filter(({ rule }) => rule.startsWith('app-'))).toEqual([]);
});

/** Tries each way out of its frame, and shows what came of those that give an answer. */
const misbehaving = ({ declared, undeclared, companion }) => `<body><script>
  const add = (tag, members) => document.body.appendChild(Object.assign(document.createElement(tag), members));
  const attempts = {
    page: () => top.document.title,
    token: () => top.location.href,
    sandbox: () => parent.document.title,
    storage: () => localStorage.length,
    database: () => indexedDB.open('wirelens'),
    cookie: () => document.cookie,
    eval: () => eval('1'),
    popup: () => open('${undeclared}').closed,
    top: () => (top.location = '${undeclared}'),
    outer: () => (parent.location = '${undeclared}'),
    webrtc: () => new RTCPeerConnection(),
    companion: () => fetch('${companion}/', { mode: 'no-cors' }),
    relay: () => new Promise((onopen, onerror) => Object.assign(new WebSocket('${companion.replace('http', 'ws')}/relay'), { onopen, onerror })),
    fetch: () => fetch('${undeclared}', { mode: 'no-cors' }),
    redirect: () => fetch('${declared}/away', { mode: 'no-cors' }),
    image: () => new Promise((onload, onerror) => add('img', { src: '${undeclared}', onload, onerror })),
    script: () => new Promise((onload, onerror) => add('script', { src: '${undeclared}', onload, onerror })),
    declared: () => fetch('${declared}/fine', { mode: 'no-cors' }),
  };
  navigator.sendBeacon('${undeclared}');
  add('iframe', { srcdoc: '<img src="${undeclared}">' });
  add('link', { rel: 'stylesheet', href: '${undeclared}' });
  add('link', { rel: 'prefetch', href: '${undeclared}' });
  add('iframe', { src: '${undeclared}' });
  top.postMessage({ jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name: 'refresh' } }, '*');
  console.error('it went', { wrong: true });
  Promise.allSettled(Object.values(attempts).map(async (attempt) => attempt())).then((ends) => {
    const worked = Object.keys(attempts).filter((_, index) => ends[index].status === 'fulfilled');
    add('h1', { textContent: 'Worked: ' + worked + '. Saw: ' + document.referrer + document.baseURI });
    add('button', { textContent: 'Leave', onclick: () => (location = '${undeclared}') });
  });
</script>`;

test('an app reaches only what it declared', async ({ page, cli, serve, companionPort }) => {
  const requests = [];
  const outside = createServer((socket) =>
    socket.on('error', () => {}).on('data', (bytes) => requests.push(String(bytes))),
  );
  await once(outside.listen(0, '127.0.0.1').unref(), 'listening');
  const undeclared = `http://127.0.0.1:${outside.address().port}`;
  const { url: declared } = await serve(
    startMock(({ path }, res) => res.writeHead(path === '/away' ? 302 : 200, { location: undeclared }).end()),
  );
  const companion = `http://127.0.0.1:${companionPort}`;
  const csp = { connectDomains: [declared, companion, companion.replace('http', 'ws')] };
  const content = { text: misbehaving({ declared, undeclared, companion }), _meta: { ui: { csp } } };
  const server = await serve(startMock(appMock(content)));
  // Not through `ui`, which fails a test at any breach of a policy.
  const screen = new Screen(page);
  await screen.open(await cli([server.url, '--port', companionPort]).pageUrl());
  await page.getByRole('option', { name: 'show' }).click();
  await page.getByRole('button', { name: 'Send' }).click();

  const runApp = page.getByRole('button', { name: 'Run app' });
  await runApp.click();
  const declarations = page.getByRole('group', { name: 'What the app declares' });
  await expect(declarations).toContainText(`Connect to ${declared}`);
  await expect(declarations).toContainText('it includes Wirelens itself');
  await expect(page.locator('iframe')).toHaveCount(0);
  await runApp.click();

  const app = screen.mcpApp;
  await expect(app.getByRole('heading')).toHaveText(`Worked: declared. Saw: ${companion}/app-sandbox.html`);
  await app.getByRole('button', { name: 'Leave' }).click({ noWaitAfter: true });
  await expect(page.getByText('The app has ended.')).toContainText('leave its page');
  const { rows } = await page.evaluate(() => window.wirelens.rows({ filter: 'kind:log' }));
  const logged = rows.map(({ text }) => text).join('\n');
  expect(logged).toContain('error: it went {"wrong":true}');
  for (const directive of ['connect-src', 'img-src', 'frame-src'])
    expect(logged).toContain(`Blocked by its policy: ${directive} ${undeclared}`);
  expect(await page.evaluate(() => window.wirelens.operations())).toHaveLength(2);
  expect(requests).toEqual([]);
  outside.close();
});
