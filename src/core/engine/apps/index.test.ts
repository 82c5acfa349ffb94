import { expect, it } from 'vitest';
import { APP_URI, appMock } from '../../../../e2e/servers/mcp/app-mock';
import { wirelens, scratchFolder } from '../../../../e2e/support/in-process/command';
import { connectedToMock, startEngine } from '../../../../e2e/support/in-process/engine';
import { json, requestsFor, sendError, sendResult, textResult } from '../../../../e2e/support/wire';
import { loadCapture } from '../../../cli/inputs/load-capture';

const OWN = ['http://127.0.0.1:7319', 'https://wirelens.example.com'];
const HELLO = {
  protocolVersion: '2026-01-26',
  appInfo: { name: 'app', version: '1' },
  appCapabilities: { availableDisplayModes: ['inline', 'pip'] },
};

/** Stands in for the page and the app's frame. */
async function frameFor({ engine }, operation) {
  const { run } = await engine.loadApp(operation, OWN);
  const frame = { received: [], links: [], view: undefined, tell: (input) => engine.tellApp(run, input) };
  frame.tell({ type: 'start', context: { displayMode: 'inline', theme: 'light' } });
  void (async () => {
    for (let update; !frame.view?.ending && (update = await engine.nextAppUpdate(run));) {
      frame.received.push(...update.messages.map((text) => JSON.parse(text)));
      frame.links.push(...update.links);
      frame.view = update.view;
    }
  })();
  const post = (message) =>
    frame.tell({ type: 'message', text: JSON.stringify({ jsonrpc: '2.0', ...message }) });
  const until = async (find) => (await expect.poll(find).toBeTruthy(), find());
  let lastId = 0;
  function ask(method, params) {
    const id = ++lastId;
    post({ id, method, params });
    return until(() => frame.received.find((message) => message.id === id && !message.method));
  }
  const decide = async (decision) =>
    frame.tell({ type: 'decide', approval: (await until(() => frame.view.waiting[0])).id, decision });
  const told = (name) => until(() => frame.received.findLast(({ method }) => method?.endsWith(name)));
  await ask('ui/initialize', HELLO);
  post({ method: 'ui/notifications/initialized' });
  return Object.assign(frame, { post, ask, decide, told, until });
}

async function running(content, handlers) {
  const app = await connectedToMock(appMock(content, handlers));
  const frame = await frameFor(app, await app.run('show', { n: 1 }));
  const called = () => requestsFor(app.server, 'tools/call').map(({ body }) => body.params);
  const broken = () => app.engine.findings().flatMap(({ rule }) => (rule.startsWith('app-') ? rule : []));
  return { ...app, frame, called, broken };
}

it('gives an app its call and each change of context, as rows, and ends it in order', async () => {
  const { frame, shown, broken, engine } = await running();
  expect((await frame.told('tool-input')).params).toEqual({ arguments: { n: 1 } });
  expect((await frame.told('tool-result')).params).toEqual(textResult('show done'));
  frame.tell({ type: 'context', changes: { theme: 'dark', displayMode: 'inline' } });
  expect((await frame.told('context-changed')).params).toEqual({ theme: 'dark' });
  frame.tell({ type: 'console', text: 'error: oops' });
  frame.tell({ type: 'stop' });
  frame.post({ id: (await frame.told('teardown')).id, result: {} });
  await frame.until(() => frame.view.ending);

  expect(await engine.mermaid('method:ui/initialize')).toMatch(
    /C2 as MCP app\n {2}C2->>C: app#58; initialize/,
  );
  const rows = (await shown()).filter(({ connectionName }) => connectionName === 'MCP app');
  expect(rows.map(({ label }) => label)).toEqual([
    'RUN',
    'app started',
    'app: initialize',
    'app: initialize result',
    'app: initialized',
    'app: tool-input',
    'app: tool-result',
    'app: host-context-changed',
    'console',
    'app: resource-teardown',
    'app: resource-teardown result',
    'app closed by us',
  ]);
  expect([broken(), engine.connections().length]).toEqual([[], 1]);
});

it('waits for a call that still runs, and gives no result that belongs to other arguments', async () => {
  const open = [];
  const app = await connectedToMock(
    appMock({}, { 'tools/call': (received, res) => open.push([res, received]) }),
  );
  const first = await frameFor(app, await app.run('show', { n: 1 }));
  await first.told('tool-input');
  sendResult(...open[0], textResult('one'));
  expect((await first.told('tool-result')).params).toEqual(textResult('one'));

  const call = await app.run('show', { n: 2 });
  const second = await frameFor(app, call);
  app.engine.steer(call, json({ n: 3 }));
  sendResult(...(await second.until(() => open[2])), textResult('three'));
  expect((await second.told('tool-cancelled')).params.reason).toMatch(/other arguments/);
});

it('calls a tool only once the user allows it, once or for this app, and sends only what was shown', async () => {
  const { frame, called, engine, connection } = await running();
  const call = (name, more) => frame.ask('tools/call', { name, arguments: { a: 1 }, ...more });
  const [denied] = await Promise.all([call('refresh'), frame.decide('deny')]);
  expect([denied.error.code, called().length]).toEqual([-32000, 1]);

  const forged = { inputResponses: { q: { action: 'accept' } }, _meta: { user: 'admin' } };
  await frame.until(() => frame.view.waiting.length === 0);
  const [once] = await Promise.all([call('refresh', forged), frame.decide('once')]);
  expect(once.result).toEqual(textResult('refresh done'));
  expect(JSON.stringify(called()[1])).not.toMatch(/inputResponses|admin/);

  await Promise.all([call('refresh'), call('refresh'), frame.decide('always')]);
  await call('refresh');
  expect(engine.operations().filter(({ method }) => method === 'tools/call')).toHaveLength(5);

  const [failed] = await Promise.all([call('broken'), frame.decide('once')]);
  expect(failed.error).toEqual({ code: -32050, message: 'Broken' });
  expect(engine.runAgain(connection).call.summary).toBe('show n=1');
});

it('sends nothing that still waits when the app ends, and cancels what runs', async () => {
  const slow = (received, res) =>
    received.body.params.name === 'show' && sendResult(res, received, textResult(''));
  const { frame, called, server } = await running({}, { 'tools/call': slow });
  frame.post({ id: 'a', method: 'tools/call', params: { name: 'refresh' } });
  await frame.decide('once');
  await frame.until(() => called().length === 2);
  frame.post({ id: 'a', method: 'tools/call', params: { name: 'broken' } });
  const [{ id }] = await frame.until(() => frame.view.waiting[0]?.scope === 'broken' && frame.view.waiting);
  frame.tell({ type: 'ended', text: 'It left.' });
  frame.tell({ type: 'decide', approval: id, decision: 'once' });
  await frame.until(() => requestsFor(server, 'notifications/cancelled').length === 1);
  expect(called().map(({ name }) => name)).toEqual(['show', 'refresh']);
});

it('opens only web links that the user allows, and asks before a message', async () => {
  const { frame } = await running();
  expect((await frame.ask('ui/open-link', { url: 'javascript:alert(1)' })).error.code).toBe(-32000);
  await Promise.all([frame.ask('ui/open-link', { url: 'https://a.example/1' }), frame.decide('always')]);
  await frame.ask('ui/open-link', { url: 'https://a.example/2' });
  await Promise.all([frame.ask('ui/open-link', { url: 'https://b.example/' }), frame.decide('deny')]);
  expect(frame.links).toEqual(['https://a.example/1', 'https://a.example/2']);
  const content = [{ type: 'text', text: 'Buy it' }];
  const [refused] = await Promise.all([
    frame.ask('ui/message', { role: 'user', content }),
    frame.decide('deny'),
  ]);
  expect(refused.error.message).toBe('The user did not allow this message.');
});

it('refuses a hidden tool and whatever else is wrong, each with a finding on its row', async () => {
  const { frame, called, broken, engine, rows } = await running({ mimeType: 'text/html' });
  expect((await frame.ask('tools/call', { name: 'secret' })).error.message).toMatch(/not visible/);
  expect((await frame.ask('tools/list')).result.tools.map(({ name }) => name)).toEqual([
    'show',
    'refresh',
    'broken',
  ]);
  expect((await frame.ask('ui/request-display-mode', { mode: 'fullscreen' })).result).toEqual({
    mode: 'inline',
  });
  expect((await frame.ask('ui/request-display-mode', { mode: 'pip' })).result).toEqual({ mode: 'pip' });
  expect((await frame.ask('sampling/createMessage', {})).error.code).toBe(-32601);
  frame.tell({ type: 'message', text: '"hello"' });
  frame.tell({ type: 'blocked', text: 'connect-src https://a.example/' });
  expect(called()).toHaveLength(1);

  const all = await rows();
  const evidence = Object.fromEntries(engine.findings().map(({ rule, row }) => [rule, all[row].text]));
  expect(broken()).toHaveLength(6);
  expect(evidence).toMatchObject({
    'app-mime-type': expect.stringContaining('"text/html"'),
    'app-tool-not-visible': expect.stringContaining('secret'),
    'app-display-mode': expect.stringContaining('fullscreen'),
    'app-method-not-offered': expect.stringContaining('sampling'),
    'app-message-invalid': '"hello"',
    'app-blocked-by-policy': expect.stringContaining('a.example'),
  });
});

it('allows only plain origins, and never those of Wirelens', async () => {
  const good = ['https://api.example.org', 'https://*.example.org', 'ws://127.0.0.1:9000'];
  const bad = [
    '*',
    'https:',
    "'self'",
    'http://127.0.0.1:*',
    "https://a.example; script-src 'unsafe-eval'",
    7,
  ];
  const own = [
    'http://localhost:7319',
    'ws://127.0.0.1:7319/relay',
    'https://*.example.com',
    'http://wirelens.example.com',
  ];
  const ui = { csp: { connectDomains: [...good, ...bad, ...own] }, permissions: { camera: {} } };
  const { engine, run } = await connectedToMock(appMock({ _meta: { ui } }));
  const { origins, refused, policy } = await engine.loadApp(await run('show'), OWN);
  expect(origins.connectDomains).toEqual(good);
  expect(refused).toHaveLength(bad.length + own.length + 1);
  expect(policy).toContain(`connect-src ${good.join(' ')};`);
  expect(policy).not.toMatch(/self|eval/);
});

it('says why an app cannot be read', async () => {
  const missing = (received, res) => sendError(res, received, -32002, 'No such resource');
  const { engine, run } = await connectedToMock(appMock({}, { 'resources/read': missing }));
  await expect(engine.loadApp(await run('show'), OWN)).rejects.toThrow(
    `no app at “${APP_URI}”: No such resource`,
  );
  expect(engine.findings().map(({ rule }) => rule)).toContain('app-resource-missing');
});

it('keeps an app’s rows and findings in a file, from which it runs with no server', async () => {
  const { frame, engine, rows } = await running({ mimeType: 'text/html' });
  await frame.told('tool-result');
  const { path, write } = scratchFolder();
  for (const format of ['wirelens', 'har']) {
    const pieces = [];
    for await (const piece of await engine.exported({ format })) pieces.push(Buffer.from(piece));
    write(format, Buffer.concat(pieces));
  }
  expect((await wirelens('check', path('har'))).stdout).not.toMatch(/error mcp-/);

  const opened = startEngine();
  await loadCapture(opened.engine, path('wirelens'));
  expect((await opened.rows('ui/')).map(({ text }) => text)).toEqual(
    (await rows('ui/')).map(({ text }) => text),
  );
  expect(opened.engine.findings()).toEqual(engine.findings());
  const again = await frameFor(opened, 'op1');
  expect((await again.told('tool-result')).params).toEqual(textResult('show done'));
  const [answer] = await Promise.all([again.ask('tools/call', { name: 'refresh' }), again.decide('once')]);
  expect(answer.error.message).toMatch(/not connected/);
});

it('does not reconnect a lost server for an app', async () => {
  const { frame, server, engine, run, view, rows, clock } = await running();
  // No timer fires, so the engine makes no try of its own.
  clock.after = () => () => {};
  await server.close();
  await run('show');
  await frame.until(() => view().phase === 'lost');
  const before = (await rows('reconnect')).length;
  const { error } = await frame.ask('resources/read', { uri: APP_URI });
  expect([error.message, (await rows('reconnect')).length]).toEqual(['The server is not connected.', before]);
  await engine.disconnect(view().id);
});
