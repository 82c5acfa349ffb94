import { Message, Task } from '@a2a-js/sdk';
import { ClientFactory } from '@a2a-js/sdk/client';
import { ClientFactory as OlderClientFactory } from 'a2a-sdk-v03/client';
import { describe, expect, it } from 'vitest';
import { startA2aAgent, startA2aV03Agent } from '../../../../e2e/servers';
import { GRPC_TARGETS, TARGETS } from '../../../../e2e/servers/a2a/targets';
import { connectTo, say } from '../../../../e2e/support/in-process/a2a';
import { connected, startEngine } from '../../../../e2e/support/in-process/engine';
import { expectNoNewError, fileOf, mockOf } from '../../../../e2e/support/in-process/mock';
import { GRPC, grpcClient, http2Client } from '../../../../e2e/support/tap/grpc-clients';
import { tapped } from '../../../../e2e/support/tap/http-tap';

const SDKS = {
  '1.0': {
    Factory: ClientFactory,
    message: (text, ids) =>
      Message.fromJSON({ messageId: crypto.randomUUID(), role: 'ROLE_USER', parts: [{ text }], ...ids }),
    plain: (task) => Task.toJSON(task),
    taskIn: (event) => event.payload.value,
  },
  '0.3': {
    Factory: OlderClientFactory,
    message: (text, ids) => ({
      kind: 'message',
      messageId: crypto.randomUUID(),
      role: 'user',
      parts: [{ kind: 'text', text }],
      ...ids,
    }),
    plain: (task) => task,
    taskIn: (event) => event,
  },
};

/** The same session is recorded from the agent, and then held with its mock. */
async function work({ engine, connection, message, until }) {
  const send = (text) => message(connection, text);
  await until(await send('hello'), { state: 'completed' });
  await until(await send('slow 3 1'), { state: 'completed', output: expect.stringContaining('chunk 3') });
  for (const [text, reply] of [
    ['ask', 'yes'],
    ['ask', 'no'],
    ['auth', 'done'],
  ]) {
    const id = await send(text);
    await until(id, { state: expect.stringMatching(/required/) });
    engine.approve(id, say(reply));
    await until(id, { state: 'completed', output: expect.stringContaining(`: ${reply}`) });
  }
  const long = await send('slow 600 20');
  await until(long, { state: 'working' });
  engine.steer(long, say('go left'));
  await until(long, { actions: [{ outcome: 'delivered' }], output: expect.stringContaining('go left') });
  engine.cancel(long);
  await until(long, { state: 'canceled', actions: [{}, { outcome: 'confirmed' }] });
}

describe.each([...TARGETS, ...GRPC_TARGETS])(
  'a mock of an agent on A2A $name',
  ({ start, version, transport }) => {
    it('serves Wirelens and the official client', async () => {
      const real = await connectTo(start());
      await work(real);
      const { url, misses } = await mockOf(await fileOf(real.engine));
      const received = real.server.received.length;

      const own = startEngine();
      await work({ ...own, connection: await own.connect(url) });
      expect(own.view().identity).toMatchObject({ version, transport });
      expect(misses).toEqual([]);
      await expectNoNewError(own.engine, real.engine);
      // Neither SDK has a WebSocket client.
      if (transport === 'websocket') return;
      const sdk = SDKS[version];
      await useOfficialClient(
        sdk,
        await (transport === 'grpc' ? grpcClient(version, url) : new sdk.Factory().createFromUrl(url)),
      );
      expect(real.server.received).toHaveLength(received);
    });
  },
);

async function useOfficialClient({ message, plain, taskIn }, client) {
  const send = async (text, ids) => plain(await client.sendMessage({ message: message(text, ids) }));
  const state = (word) => ({ status: { state: expect.stringMatching(new RegExp(word, 'i')) } });

  // These were recorded as streams, and are asked for whole.
  const [first, second] = await Promise.all([send('ask'), send('ask', { contextId: 'mine' })]);
  expect([first, second]).toMatchObject([state('input.required'), { contextId: 'mine' }]);
  expect(first.id).not.toBe(second.id);
  await expect(send('maybe', { taskId: first.id })).rejects.toThrow(/text is "maybe", but was "(yes|no)"/);
  for (const [{ id }, reply] of [
    [first, 'no'],
    [second, 'yes'],
  ]) {
    const done = await send(reply, { taskId: id });
    expect(done).toMatchObject({
      id,
      ...state('completed'),
      artifacts: [{ parts: [{ text: `approved: ${reply}` }] }],
    });
    expect(plain(await client.getTask({ id }))).toMatchObject({ id, ...state('completed') });
  }
  expect((await send('slow 3 1')).artifacts[0].parts.map(({ text }) => text).join('')).toBe(
    'chunk 1\nchunk 2\nchunk 3\n',
  );

  // The recorded client steered before it canceled.
  const events = [];
  for await (const event of client.sendMessageStream({ message: message('slow 600 20') })) {
    if (events.push(taskIn(event)) > 1) continue;
    expect(plain(await client.cancelTask({ id: events[0].id }))).toMatchObject(state('cancel'));
  }
  expect(events.at(-1)).toMatchObject({
    taskId: events[0].id,
    status: { state: (await client.getTask({ id: events[0].id })).status.state },
  });
  await expect(client.getTask({ id: 'unknown' })).rejects.toThrow(/task/i);
}

it('streams a task that was recorded by polling, over another binding', async () => {
  const real = await connected(startA2aAgent({ streaming: false }));
  real.clock.hurry(250, 500, 1000);
  await real.until(await real.message(real.connection, 'slow 3 20'), { state: 'completed' });
  const { url } = await mockOf(await fileOf(real.engine));
  const card = await (await fetch(`${url}/.well-known/agent-card.json`)).json();
  expect(card.supportedInterfaces.map((one) => one.url)).toEqual([`${url}/rpc`, `${url}/rest`]);
  expect(Object.keys(card).join()).not.toMatch(/signatures|security/);

  const body = JSON.stringify({
    message: { messageId: 'm', role: 'ROLE_USER', parts: [{ text: 'slow 3 20' }] },
  });
  const post = (route) => fetch(`${url}/rest/message:${route}`, { method: 'POST', body });
  expect(await (await post('send')).json()).toMatchObject({
    task: { status: { state: 'TASK_STATE_COMPLETED' }, history: [{ messageId: 'm' }] },
  });
  expect(await (await post('stream')).text()).toMatch(/chunk 3[^]*TASK_STATE_COMPLETED/);
});

it('serves over gRPC what was recorded over JSON-RPC, and in a page the reverse', async () => {
  const real = await connectTo(startA2aAgent({ bindings: ['JSONRPC'], grpc: { scheme: 'http://' } }), {
    pins: { transport: 'json-rpc' },
  });
  await real.until(await real.message(real.connection, 'one'), { state: 'completed' });
  const file = await fileOf(real.engine);
  const listedAt = async (url) =>
    (await (await fetch(`${url}/.well-known/agent-card.json`)).json()).supportedInterfaces.map(
      (one) => `${one.protocolBinding} ${one.url}`,
    );

  const { url } = await mockOf(file);
  expect(await listedAt(url)).toEqual([`GRPC ${url}`, `JSONRPC ${url}/rpc`]);
  const own = startEngine();
  const connection = await own.connect(url, [], { transport: 'grpc' });
  await own.until(await own.message(connection, 'one'), { state: 'completed', output: 'echo: one' });
  const ask = http2Client(url);
  const statusOf = async (...request) => (await ask(...request).ended).head['grpc-status'];
  expect(await statusOf('/grpc.health.v1.Health/Check', Buffer.alloc(5))).toBe('12');
  expect(await statusOf('/lf.a2a.v1.A2AService/GetTask', '{"id":"1"}')).toBe('3');
  expect(await statusOf('/lf.a2a.v1.A2AService/GetTask', '{}', { ...GRPC, ':authority': 'a.example' })).toBe(
    '7',
  );

  const inPage = await mockOf(file, { isInPage: true });
  expect(await listedAt(inPage.url)).toEqual([`HTTP+JSON ${inPage.url}/`, `JSONRPC ${inPage.url}/rpc`]);
});

it.each([
  ['HTTP+JSON', { bindings: ['HTTP+JSON'] }, (url) => new OlderClientFactory().createFromUrl(url)],
  ['gRPC', { bindings: [], grpc: {} }, (url) => grpcClient('0.3', url)],
])('tells a tapped client over %s what the agent told it, errors included', async (_, options, clientAt) => {
  const { message } = SDKS['0.3'];
  async function session(url) {
    const client = await clientAt(url);
    const task = await client.sendMessage({
      message: message('slow 3 20'),
      configuration: { blocking: false },
    });
    const heard = [task];
    for await (const event of client.resubscribeTask({ id: task.id })) heard.push(event);
    heard.push(await client.sendMessage({ message: message('again', { contextId: task.contextId }) }));
    heard.push(await client.cancelTask({ id: task.id }).catch(String));
    return JSON.stringify(heard).replace(/\w{8}-[\w-]{27}/g, 'id');
  }
  const tap = await tapped(startA2aV03Agent(options));
  const real = await session(tap.url.href);
  expect(real).toMatch(/chunk 3.*echo: again.*Error/);
  expect(await session((await mockOf(await fileOf(await tap.read()))).url)).toBe(real);
});
