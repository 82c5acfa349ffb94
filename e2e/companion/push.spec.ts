import { startA2aAgent, startA2aV03Agent, startMock } from '../servers';
import { expect, test } from '../support/fixtures';
import { agentMock, sendResult, task } from '../support/wire';

async function askForPushes({ composer }) {
  await composer.getByText('more options').click();
  await composer.getByRole('checkbox', { name: 'Ask for push notifications' }).check();
}

for (const [version, start] of Object.entries({ '1.0': startA2aAgent, '0.3': startA2aV03Agent })) {
  test(`the companion receives what the official A2A ${version} agent pushes`, async ({
    ui,
    page,
    companion,
    serve,
  }) => {
    await companion();
    await ui.connect((await serve(start())).url);
    await askForPushes(ui);
    await ui.message('slow 2 50');
    await ui.expectState('completed');
    await ui.row(/PUSH.*completed/).click();
    await ui.showTab('Headers');
    await expect(ui.detail).toContainText(/x-a2a-notification-token/i);
    expect(await page.evaluate(() => window.wirelens.findings())).toEqual([]);
  });
}

test('case 32: pushes of either shape join their task, and a missing token is flagged', async ({
  ui,
  page,
  companion,
  serve,
}) => {
  const SendMessage = async (received, res) => {
    sendResult(res, received, { task: task('WORKING') });
    await ui.expectState('working');
    const { url } = received.body.params.configuration.taskPushNotificationConfig;
    const status = { state: 'TASK_STATE_WORKING' };
    for (const body of [task('WORKING'), { statusUpdate: { taskId: 't1', contextId: 'c1', status } }])
      await fetch(url, { method: 'POST', body: JSON.stringify(body) });
  };
  const GetTask = (received, res) => sendResult(res, received, task('WORKING'));
  await companion();
  await ui.connect((await serve(startMock(agentMock({ SendMessage, GetTask }, { capabilities: {} })))).url);
  await askForPushes(ui);
  await ui.message('work');
  await expect
    .poll(async () => (await ui.rows('task:t1 kind:event')).map(({ method }) => method))
    .toEqual(['task', 'statusUpdate']);
  expect(await page.evaluate(() => window.wirelens.findings())).toMatchObject([
    { rule: 'a2a-push-body', count: 1 },
    { rule: 'a2a-push-token-missing', count: 2 },
  ]);
});

test('case 32: says so when nothing was pushed', async ({ ui, companion, serve }) => {
  const SendMessage = (received, res) => sendResult(res, received, { task: task('COMPLETED') });
  await companion();
  await ui.connect((await serve(startMock(agentMock({ SendMessage }, { capabilities: {} })))).url);
  await askForPushes(ui);
  await ui.message('work');
  await expect(ui.row('no push arrived')).toBeVisible();
});

test('case 32: a page alone says that it cannot receive them, and sends nothing', async ({ app, serve }) => {
  const agent = await serve(startA2aAgent());
  await app.connect(agent.url);
  await askForPushes(app);
  await app.composer.getByRole('button', { name: 'Send' }).click();
  await expect(app.composer.getByRole('status')).toContainText('A page alone cannot receive webhooks');
  expect(agent.received.filter(({ httpMethod }) => httpMethod === 'POST')).toEqual([]);
});
