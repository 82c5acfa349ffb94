import { describe, expect, it } from 'vitest';
import { startA2aAgent } from '../../../../../e2e/servers/a2a/agent';
import { startMock } from '../../../../../e2e/servers/http/mock';
import { connectTo, say } from '../../../../../e2e/support/in-process/a2a';
import { serve, startEngine } from '../../../../../e2e/support/in-process/engine';
import {
  agentMock,
  event,
  openStream,
  requestsFor,
  sendError,
  sendResult,
  task,
} from '../../../../../e2e/support/wire';

async function send(starting, text) {
  const server = await serve(starting);
  const app = startEngine();
  const id = await app.message(await app.connect(server.url), text);
  return { ...app, server, id };
}

const streamOf =
  (...results) =>
  ({ body }, res) =>
    openStream(res).write(results.map((result) => event({ id: body.id, result })).join(''));

describe('a task', () => {
  it.each([
    ['hello', ['submitted', 'completed'], 'hello from A2A 1.0'],
    ['slow 3 1', ['submitted', 'working', 'completed'], 'chunk 1\nchunk 2\nchunk 3\n'],
    ['crash', ['submitted', 'working', 'failed'], expect.stringContaining('scripted crash')],
  ])('“%s” goes through %j', async (text, states, output) => {
    const { until, id } = await send(startA2aAgent(), text);
    await until(id, { states, output });
  });

  it('is polled when its agent cannot stream', async () => {
    const { engine, soon, send: start, server } = await connectTo(startA2aAgent({ streaming: false }));
    const id = await start('ask');
    await soon(id, { state: 'input-required' });
    engine.approve(id);
    await soon(id, { state: 'completed', output: expect.stringContaining('approved: yes') });
    expect(requestsFor(server, 'SendStreamingMessage')).toEqual([]);
  });

  it('is followed to its end when a steer kills its stream', async () => {
    const { engine, until, id, server } = await send(startA2aAgent(), 'slow 6 100');
    await until(id, { output: expect.stringContaining('chunk 1') });
    engine.steer(id, say('raw-task'));
    await until(id, { state: 'completed', output: expect.stringContaining('chunk 6') });
    expect(requestsFor(server, 'GetTask')).not.toEqual([]);
    expect(requestsFor(server, 'SendMessage')).toHaveLength(1);
  });

  it('is not called finished just because its stream and its agent are gone', async () => {
    const { until, id, clock, operation } = await send(
      startMock(
        agentMock({
          SendStreamingMessage: ({ body }, res) =>
            openStream(res).end(event({ id: body.id, result: { task: task('WORKING') } })),
          GetTask: (got, res) => sendError(res, got, -32001, 'Task not found'),
        }),
      ),
      'go',
    );
    await expect.poll(() => (clock.skip(1000), operation(id).state)).toBe('unknown');
    await until(id, { output: expect.stringContaining('Task not found') });
  });

  it('keeps the digits of a data part, and sends one back', async () => {
    const question =
      '{"task":{"id":"t1","status":{"state":"TASK_STATE_INPUT_REQUIRED","message":{"parts":[{"data":{"n":9007199254740993}}]}}}}';
    const { engine, until, id, server } = await send(
      startMock(
        agentMock({
          SendStreamingMessage: ({ body }, res) =>
            openStream(res).end(`data: {"id":${body.id},"result":${question}}\n\n`),
        }),
      ),
      'go',
    );
    await until(id, { state: 'input-required', output: '{"n":9007199254740993}' });
    await expect.poll(() => engine.totals().openRequests).toBe(0);
    engine.approve(id, { type: 'json', text: '{"ok":true}' });
    await expect
      .poll(() => server.received.at(-1).body?.params.message.parts)
      .toEqual([{ data: { ok: true } }]);
  });

  it('stays as it was when a steer is refused', async () => {
    const { engine, until, id } = await send(
      startMock(
        agentMock({
          SendStreamingMessage: streamOf({ task: task('WORKING') }),
          SendMessage: (got, res) => sendError(res, got, -32004, 'Busy'),
        }),
      ),
      'go',
    );
    await until(id, { state: 'working' });
    engine.steer(id, say('faster'));
    await until(id, { state: 'working', actions: [{ kind: 'steer', outcome: 'refused' }] });
  });
});

describe('a cancel', () => {
  it('is ignored if it draws no answer, until the agent confirms it after all', async () => {
    let confirm;
    const { engine, until, id, clock } = await send(
      startMock(
        agentMock({
          SendStreamingMessage: streamOf({ task: task('WORKING') }),
          CancelTask: (got, res) => (confirm = () => sendResult(res, got, task('CANCELED'))),
        }),
      ),
      'go',
    );
    await until(id, { state: 'working' });
    engine.cancel(id);
    await expect.poll(() => confirm).toBeDefined();
    clock.skip(5000);
    await until(id, { state: 'working', actions: [{ outcome: 'ignored' }] });
    confirm();
    await until(id, { state: 'canceled', actions: [{ outcome: 'confirmed' }] });
  });

  it('waits for the task’s id when it comes before the first event', async () => {
    const { engine, until, id } = await send(startA2aAgent(), 'slow');
    engine.cancel(id);
    await until(id, { state: 'canceled', actions: [{ outcome: 'confirmed' }] });
  });
});

describe('a card that names another origin', () => {
  const naming = (url, tenant?) => ({
    supportedInterfaces: [{ url, protocolBinding: 'JSONRPC', protocolVersion: '1.0', tenant }],
  });
  const done = { SendStreamingMessage: streamOf({ task: task('COMPLETED') }) };

  it.each(['http://0.0.0.0:1/rpc', 'http://[::]:1/rpc', 'http://container:8080/rpc'])(
    'is not followed to %s',
    async (url) => {
      const server = await serve(startMock(agentMock(done, naming(url, 'acme'))));
      const { engine, connect } = startEngine();
      const request = engine.preview(await connect(server.url), 'GetTask', '{}');
      expect(request.url).toBe(`${server.url}/rpc`);
      expect(new TextDecoder().decode(request.body)).toContain('"tenant":"acme"');
      expect(engine.connections()[0].notices[0].text).toContain(url);
    },
  );

  it('is dialled from outside a browser only with the user’s consent', async () => {
    const elsewhere = await serve(startMock(agentMock(done)));
    const server = await serve(startMock(agentMock({}, naming(`${elsewhere.url}/rpc`))));
    const { engine, connect, message, until } = startEngine();
    const connection = await connect(server.url, [['X-Key', 'secret']]);
    await until(await message(connection, 'one'), { state: 'failed' });
    expect(elsewhere.received).toEqual([]);
    engine.choose(connection, 'address', `Trust ${new URL(elsewhere.url).host}`);
    await until(await message(connection, 'two'), { state: 'completed' });
    expect(elsewhere.received.map(({ headers }) => headers['x-key'])).toEqual(['secret']);
  });
});
