import { startEverything } from './servers';
import { expect, test } from './support/fixtures';
import { requestsFor } from './support/wire';

let server;
test.beforeEach(async ({ app, serve }) => {
  server = await serve(startEverything());
  await app.connect(server.url);
});

test('cancels a long operation, and shows that server-everything goes on', async ({ app }) => {
  await app.call('trigger-long-running-operation', { duration: 50, steps: 500 });
  await expect(app.card.getByRole('progressbar')).toBeVisible();
  await app.press('Cancel');
  await app.expectState('canceled');
  await expect(app.card).toContainText('Cancel ignored The server went on sending');
  await expect.poll(() => requestsFor(server, 'tools/call')[0].aborted).toBe(true);
  expect(requestsFor(server, 'notifications/cancelled')[0].body.params.requestId).toBe(
    requestsFor(server, 'tools/call')[0].body.id,
  );
});

test('steers a long operation', async ({ app }) => {
  await app.call('trigger-long-running-operation', { duration: 50, steps: 500 });
  await app.card.getByRole('textbox', { name: 'duration' }).fill('0.1');
  await app.card.getByRole('textbox', { name: 'steps' }).fill('1');
  await app.press('Steer');
  await app.expectState('completed');
  await expect.poll(() => requestsFor(server, 'notifications/cancelled')).toHaveLength(1);
  expect(requestsFor(server, 'tools/call')[1].body.params.arguments).toEqual({ duration: 0.1, steps: 1 });
});

test('approves an elicitation with a form from its schema', async ({ app }) => {
  await app.call('trigger-elicitation-request');
  await app.card.getByRole('textbox', { name: 'name', exact: true }).fill('Tester');
  await app.card.getByRole('combobox', { name: 'check' }).selectOption('false');
  await app.press('Approve');
  await app.expectState('completed');
  const answer = server.received.find(({ body }) => body?.result?.action);
  expect(answer.body.result).toMatchObject({
    action: 'accept',
    content: { name: 'Tester', check: false, integer: 42 },
  });
});

test('runs a tool that must be a task, through its question to its result', async ({ app }) => {
  await app.pick('simulate-research-query');
  await app.composer.getByRole('combobox', { name: 'ambiguous' }).selectOption('true');
  await app.call('simulate-research-query', { topic: 'valves' });
  await app.expectState('input-required');
  await app.card.getByRole('combobox').selectOption({ index: 1 });
  await app.press('Approve');
  await app.expectState('completed');
  await expect(app.card).toContainText('Research Report: valves');
  expect(requestsFor(server, 'tasks/result')).toHaveLength(1);
});

test('shows an image, and reads a resource and a prompt', async ({ app, page }) => {
  await app.call('get-tiny-image');
  await expect(app.card.getByRole('img')).toHaveJSProperty('naturalWidth', 20);
  await page.getByRole('tab', { name: 'Resources' }).click();
  await app.call('architecture.md');
  await expect(app.card).toContainText(/# .*Architecture/);
  await page.getByRole('tab', { name: 'Prompts' }).click();
  await app.call('args-prompt', { city: 'Oslo' });
  await expect(app.card).toContainText('Oslo');
});
