import { startA2aAgent, startModernMcp } from './servers';
import { expect, test } from './support/fixtures';
import { requestsFor } from './support/wire';

let agent;
test.beforeEach(async ({ app, serve }) => {
  agent = await serve(startA2aAgent());
  await app.connect(agent.url);
});

const reply = (app) => app.card.getByRole('textbox', { name: 'Reply' });

test('reads the card and its skills, and sends a message', async ({ app, page }) => {
  await expect(app.connections).toContainText('A2A 1.0');
  await app.pick('hello');
  await app.send();
  await expect(app.card).toContainText('hello from A2A 1.0');
  expect(agent.received.map(({ headers }) => headers['a2a-version'])).toEqual(['1.0', '1.0']);
  await page.getByRole('button', { name: 'Show the card' }).click();
  await expect(app.detail).toContainText('supportedInterfaces');
});

test('steers a working task while its stream stays open, then cancels it', async ({ app }) => {
  await app.message('slow 600 100');
  await expect(app.card).toContainText('chunk 2');
  await reply(app).fill('go left');
  await app.press('Steer');
  await expect(app.card).toContainText('Steer delivered');
  await expect(app.card).toContainText('steered: go left');
  await expect(reply(app)).toHaveValue('');
  const { params } = requestsFor(agent, 'SendMessage')[0].body;
  expect(params).toMatchObject({
    message: { parts: [{ text: 'go left' }] },
    configuration: { returnImmediately: true },
  });

  await app.press('Cancel');
  await app.expectState('canceled');
  await expect(app.card).toContainText('Cancel confirmed');
  expect(requestsFor(agent, 'CancelTask')[0].body.params).toEqual({ id: params.message.taskId });
  expect(requestsFor(agent, 'SendStreamingMessage')).toMatchObject([{ aborted: false }]);

  await app.row(/YOU\s*Cancel/).click();
  await expect(app.detail).toContainText(/Sent\s*CancelTask.*Came back/);
});

test('tells a refused cancel', async ({ app }) => {
  await app.message('stubborn 600 100');
  await app.expectState('working');
  await app.press('Cancel');
  await expect(app.card).toContainText(/Cancel refused .*-32002/);
  await app.expectState('working');
});

test('tells an ignored cancel', async ({ app }) => {
  await app.message('deaf 600 100');
  await app.expectState('working');
  await app.press('Cancel');
  await expect(app.card).toContainText('Cancel requested');
  await expect(app.card).toContainText('Cancel ignored');
  await app.expectState('working');
});

for (const [button, typed, sent] of [
  ['Approve', '', 'yes'],
  ['Decline', '', 'no'],
  ['Approve', 'only 10', 'only 10'],
]) {
  test(`${button} with “${typed}” answers input-required with “${sent}”`, async ({ app }) => {
    await app.message('ask');
    await app.expectState('input-required');
    await expect(app.card).toContainText('May I go ahead?');
    await reply(app).fill(typed);
    await app.press(button);
    await app.expectState('completed');
    await expect(app.card).toContainText(`approved: ${sent}`);
    const { message } = agent.received.findLast(({ body }) => body?.params.message).body.params;
    expect(message).toMatchObject({
      taskId: expect.any(String),
      contextId: expect.any(String),
      parts: [{ text: sent }],
    });
  });
}

test('answers auth-required, and the task goes on in its first stream', async ({ app }) => {
  await app.message('auth');
  await app.expectState('auth-required');
  await app.press('Approve');
  await app.expectState('completed');
  await expect(app.card).toContainText('authorized: yes');
  expect(requestsFor(agent, 'SendStreamingMessage')).toHaveLength(1);
});

test('shares one timeline with an MCP server', async ({ app, serve }) => {
  await app.message('slow 600 300');
  await app.connect((await serve(startModernMcp())).url);
  await app.call('slow', { steps: 600, stepMs: 300 });
  await expect(app.row('notifications/progress').last()).toBeInViewport();
  await expect(app.row('artifactUpdate').last()).toBeInViewport();
  await app.press('Cancel', app.cards.last());
  await app.expectState('canceled', app.cards.last());
  await app.expectState('working');
});
