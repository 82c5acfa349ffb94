import { startA2aAgent, startMock, startSessionMcp } from '../servers';
import { expect, test } from '../support/fixtures';
import { lastingText, storedText, untilKept, untilStored } from '../support/storage';
import {
  answering,
  greeting,
  mcpMock,
  openStream,
  requestsFor,
  sendError,
  sendResult,
  textResult,
} from '../support/wire';
import { reconnect, reloadAsNewTab, showConnection } from './reconnect';

test.use({ withoutMonaco: true });

const planted = (place) => `planted-${place}-4f9a2c71e8`;
const SESSION = 'session-7d1e0c5b93a2';

/** A 2025 server whose task ends once its client has come back, and is known only in the first session. */
function startSessionTask() {
  const capabilities = { tools: {}, tasks: { requests: { tools: { call: {} } } } };
  const tools = [{ name: 'probe', inputSchema: { type: 'object' }, execution: { taskSupport: 'required' } }];
  const task = { taskId: 't1', status: 'working', pollInterval: 500 };
  let sessions = 0;
  const inSession = (answer) => (received, res) =>
    received.headers['mcp-session-id'] === SESSION
      ? answer(received, res)
      : sendError(res, received, -32602, 'No such task');
  return startMock(
    mcpMock({
      initialize(received, res) {
        res.setHeader('Mcp-Session-Id', sessions++ ? 'another-session-5c0a81' : SESSION);
        sendResult(res, received, greeting({ capabilities }));
      },
      'tools/list': answering({ tools }),
      'tools/call': answering({ task }),
      'tasks/get': inSession((received, res) =>
        sendResult(res, received, { ...task, status: sessions > 1 ? 'completed' : 'working' }),
      ),
      'tasks/result': inSession((received, res) =>
        sessions > 1 ? sendResult(res, received, textResult('picked up')) : openStream(res),
      ),
    }),
  );
}

test('a new tab has only the secrets that the user asked to keep', async ({ app, page, serve }) => {
  const server = await serve(startSessionMcp({ token: planted('bearer') }));
  const tasks = await serve(startSessionTask());
  await app.connectByScript(tasks.url);
  const task = app.cardOf(await app.callByScript('probe'));
  const agent = await serve(startA2aAgent());
  await app.bearerToken.fill(planted('bearer'));
  await app.button('Options').click();
  await page.getByRole('checkbox', { name: 'Keep the credentials' }).check();
  await page.keyboard.press('Escape');
  await app.connect(server.url);
  await app.connectByScript(agent.url);
  await app.field('Message').fill(`Fetch https://host/?api_key=${planted('draft')}`);
  for (const text of ['tasks/result', planted('bearer'), 'Fetch https://host/?api_key=MASKED-1'])
    await untilStored(page, text);
  await untilKept(page);
  await reloadAsNewTab(page);

  await test.step('the session id of a 2025 task is asked for', async () => {
    await page.getByRole('textbox', { name: /^Session id for/ }).fill(SESSION);
    expect(await lastingText(page)).not.toContain(SESSION);
  });

  await test.step('the draft comes back masked, and the composer says so', async () => {
    await showConnection(app, agent);
    await expect(app.field('Message')).toHaveValue('Fetch https://host/?api_key=MASKED-1');
    await expect(app.composer).toContainText('Type it again');

    // A second message in the composer would leave no room for the field.
    await reconnect(app, 3);
    await app.button('Send').click();
    await expect(app.button('Allow this text')).toBeVisible();
    await expect(app.composer).toContainText('nothing was sent');
    await expect(app.composer.getByText(/masked/)).toHaveCount(1);
  });

  await test.step('the task is picked up in that session, whose id keeps its stand-in', async () => {
    await app.expectState('completed', task);
    await expect(task).toContainText('picked up');
    expect(requestsFor(tasks, 'tools/call')).toHaveLength(1);
    const requests = (await app.exported('wirelens'))
      .split('\n')
      .filter((line) => /"request".*tasks\/(get|result)/.test(line));
    expect(new Set(requests.map((line) => /session-id","(.*?)"/i.exec(line)[1]))).toEqual(
      new Set(['MASKED-1']),
    );
  });

  await test.step('kept credentials work, are in no export, and are forgotten on disconnecting', async () => {
    const close = app.connections.getByRole('button', { name: /^Close/ }).last();
    await close.click();
    await expect(app.connections.getByRole('listitem')).toHaveCount(2);
    await app.callByScript('add', { a: 1, b: 2 });
    await app.expectState('completed');
    for (const format of ['wirelens', 'har', 'otlp'])
      expect(await app.exported(format)).not.toContain('planted');
    await close.click();
    await expect.poll(async () => (await storedText(page)).includes('planted')).toBe(false);
  });
});
