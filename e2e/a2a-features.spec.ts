import { startA2aAgent, startA2aV03Agent, startMock, TRACE_EXTENSION } from './servers';
import { expect, test } from './support/fixtures';
import {
  agentMock,
  event,
  openStream,
  requestsFor,
  sendError,
  sendJson,
  sendResult,
  task,
} from './support/wire';

const lastSent = (agent) => agent.received.findLast(({ body }) => body?.params?.message);

test('sends text, data and file parts with metadata, as previewed', async ({ app, serve }) => {
  const agent = await serve(startA2aAgent());
  const { composer } = app;
  await app.connect(agent.url);
  await composer.getByRole('textbox', { name: 'Message' }).fill('echo');
  await composer.getByRole('button', { name: 'Add a data part' }).click();
  const data = composer.getByRole('group', { name: 'data part' });
  await data.getByRole('textbox', { name: 'Data', exact: true }).fill('{"n":');
  await composer.getByRole('button', { name: 'Send' }).click();
  await expect(composer.getByRole('status')).toContainText('A data part must be JSON');
  await data.getByRole('textbox', { name: 'Data', exact: true }).fill('{"n":1.50}');
  await data.getByRole('textbox', { name: 'Metadata' }).fill('{"of":"part"}');
  await composer
    .locator('input[type=file]')
    .setInputFiles({ name: 'a.bin', mimeType: 'application/x-test', buffer: Buffer.from([0, 255]) });
  await expect(composer).toContainText('a.bin · 2 B');
  await composer.getByRole('tab', { name: 'Wire preview' }).click();
  await expect(composer).toContainText('"raw": "AP8="');
  await app.send();
  await app.expectState('completed');
  expect(lastSent(agent).text).toContain(
    '[{"text":"echo"},{"data":{"n":1.50},"metadata":{"of":"part"}},{"raw":"AP8=","filename":"a.bin","mediaType":"application/x-test"}]',
  );
  await expect(app.card.getByRole('link', { name: 'Save' })).toHaveAttribute('download', 'a.bin');
});

test('case 27: goes on in the same context, shows the ids, and starts a new one on request', async ({
  app,
  serve,
}) => {
  const agent = await serve(startA2aV03Agent());
  await app.connect(agent.url);
  await app.message('ask');
  await app.card.getByRole('textbox', { name: 'Reply' }).fill('blue');
  await app.page.keyboard.press('Enter');
  await app.expectState('completed');
  const { taskId, contextId } = lastSent(agent).body.params.message;
  await app.card.getByText('History').click();
  for (const text of [taskId, contextId, 'May I go ahead?']) await expect(app.card).toContainText(text);

  await app.composer.getByText(`Context ${contextId.slice(0, 8)}`).click();
  await app.composer.getByRole('combobox', { name: 'Mode' }).selectOption('block');
  await app.message('again');
  await app.expectState('completed');
  expect(lastSent(agent).body).toMatchObject({
    method: 'message/send',
    params: { message: { contextId }, configuration: { blocking: true } },
  });
  expect(lastSent(agent).text).not.toContain(taskId);

  await app.composer.getByRole('checkbox', { name: 'Start a new context' }).check();
  await app.message('afresh');
  await app.expectState('completed');
  expect(lastSent(agent).text).not.toContain('contextId');
});

test('picks an interface, asks for an extension, checks the signature and gets the extended card', async ({
  app,
  page,
  serve,
}) => {
  const agent = await serve(startA2aAgent());
  await page.getByRole('textbox', { name: 'Bearer token' }).fill('test-token');
  await app.connect(`${agent.url}/.well-known/agent-card.json`);
  await app.server.getByRole('button', { name: 'Settings' }).click();
  const settings = page.getByRole('dialog', { name: 'Settings' });
  await settings.getByRole('combobox', { name: 'Interface' }).selectOption({ index: 1 });
  await settings.getByRole('textbox', { name: 'Extensions' }).fill(TRACE_EXTENSION);
  await settings.getByRole('button', { name: 'Apply' }).click();
  await settings.getByRole('button', { name: 'signature' }).click();
  await expect(settings).toContainText('Valid, by key k1');
  await page.keyboard.press('Escape');

  await app.showShelf('More');
  await app.call('GetExtendedAgentCard');
  await app.expectState('completed');
  expect(agent.received.at(-1)).toMatchObject({
    path: '/rest/extendedAgentCard',
    headers: { 'a2a-extensions': TRACE_EXTENSION },
  });
  await app.showShelf('Skills');
  await app.pick('members-only');
});

test('explains an agent that speaks only gRPC', async ({ app, serve }) => {
  const card = {
    name: 'g',
    supportedInterfaces: [{ url: 'agent.invalid:443', protocolBinding: 'GRPC', protocolVersion: '1.0' }],
  };
  await app.tryToConnect((await serve(startMock((_, res) => sendJson(res, card)))).url);
  await expect(app.alert).toContainText('speaks only gRPC');
});

test('case 24: offers the other dialect when the card is wrong', async ({ app, serve }) => {
  const older = { kind: 'task', id: 't1', contextId: 'c1', status: { state: 'completed' } };
  const handlers = {
    SendMessage: (got, res) => sendError(res, got, -32601, 'Method not found'),
    'message/send': (got, res) => sendResult(res, got, older),
  };
  await app.connect((await serve(startMock(agentMock(handlers, { capabilities: {} })))).url);
  await app.message('hi');
  await app.card.getByRole('button', { name: 'Retry in A2A 0.3' }).click();
  await app.expectState('completed');
  await expect(app.connections).toContainText('A2A 0.3');
});

test('case 28: a refused steer keeps its text, and offers ways on', async ({ app, serve }) => {
  const handlers = {
    SendStreamingMessage: ({ body }, res) =>
      openStream(res).write(event({ id: body.id, result: { task: task('WORKING') } })),
    SendMessage: (got, res) => sendError(res, got, -32004, 'Busy'),
  };
  await app.connect((await serve(startMock(agentMock(handlers)))).url);
  await app.message('work');
  const reply = app.card.getByRole('textbox', { name: 'Reply' });
  await reply.fill('go left');
  await app.press('Steer');
  await expect(app.card).toContainText('refused');
  await expect(reply).toHaveValue('go left');
  await expect(app.card.getByRole('button', { name: 'Cancel and resend' })).toBeVisible();
  await app.card.getByRole('button', { name: 'Queue it' }).click();
  await expect(app.row('goes out once the task asks or ends')).toBeVisible();
});

test('case 29: a pending function call is answered with editable data, never with a word', async ({
  app,
  serve,
}) => {
  const call = {
    data: { id: 'call-7', name: 'pay', args: { amount: 5 } },
    metadata: { adk_type: 'function_call', adk_is_long_running: true },
  };
  const waiting = task('', {
    status: {
      state: 'TASK_STATE_INPUT_REQUIRED',
      message: { messageId: 'q', role: 'ROLE_AGENT', parts: [call] },
    },
  });
  const SendMessage = (got, res) =>
    sendResult(res, got, { task: got.body.params.message.taskId ? task('COMPLETED') : waiting });
  const agent = await serve(startMock(agentMock({ SendMessage }, { capabilities: {} })));
  await app.connect(agent.url);
  await app.message('pay');
  await expect(app.card).toContainText('"amount": 5');
  const approval = app.card.getByRole('textbox', { name: 'Data for Approve' });
  await approval.fill((await approval.inputValue()).replace('true', 'true,"limit":4'));
  await app.press('Approve');
  await app.expectState('completed');
  expect(requestsFor(agent, 'SendMessage')[1].body.params.message.parts).toEqual([
    {
      data: { id: 'call-7', name: 'pay', response: { confirmed: true, limit: 4 } },
      metadata: { adk_type: 'function_response' },
    },
  ]);
});
