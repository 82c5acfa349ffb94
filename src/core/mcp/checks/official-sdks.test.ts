import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { Client as OlderClient } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport as OlderTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { describe, expect, it, onTestFinished } from 'vitest';
import {
  everythingStdio,
  startEverything,
  startFullMcp,
  startModernMcp,
  startSessionMcp,
  startSocketMcp,
  startSseMcp,
  stdioMcp,
} from '../../../../e2e/servers';
import { connected, connectedToProcess } from '../../../../e2e/support/in-process';
import { MODERN } from '../../../../e2e/support/scenes';
import { tapped } from '../../../../e2e/support/tapped';
import { json } from '../../../../e2e/support/wire';
import { WORK } from './work';

const IDS = WORK.flatMap(({ rules }) => rules.map(({ id }) => id));
const INFO = { name: 'someone-else', version: '1' };
const QUICK = { steps: 3, stepMs: 1 };
const ENDLESS = { steps: 600, stepMs: 20 };

const faultsOf = (engine) =>
  engine
    .findings()
    .filter(({ rule }) => IDS.includes(rule))
    .map(({ rule, message }) => `${rule}: ${message}`);

async function approve({ engine, card, until }, id, answer = { value: 'go' }) {
  await expect.poll(() => card(id).question).toBeDefined();
  engine.approve(id, json(answer));
  await until(id, { state: 'completed' });
}

async function cancel({ engine, card, until }, id, sign) {
  await expect.poll(() => card(id)[sign]).toBeDefined();
  engine.cancel(id);
  await until(id, { state: 'canceled' });
}

describe('with Wirelens as the client', () => {
  it.each([
    ['2026 over HTTP', () => connected(startModernMcp())],
    ['2026 over stdio', () => connectedToProcess(stdioMcp({ version: MODERN }))],
    ['a session', () => connected(startSessionMcp({ resumable: true }))],
    ['HTTP+SSE', () => connected(startSseMcp())],
    ['a socket', () => connected(startSocketMcp())],
  ])('progress, cancels and questions draw nothing: %s', async (_, open) => {
    const app = await open();
    const [first, second] = [await app.run('slow', QUICK), await app.run('slow', ENDLESS)];
    await cancel(app, second, 'progress');
    await app.until(first, { state: 'completed' });
    const hasTool = (wanted) => app.engine.catalog(app.connection).tools.some(({ name }) => name === wanted);
    if (hasTool('confirm')) {
      await cancel(app, await app.run('confirm'), 'question');
      await approve(app, await app.run('confirm'));
    }
    if (hasTool('hang_up')) await app.until(await app.run('hang_up', QUICK), { state: 'completed' });
    expect(faultsOf(app.engine)).toEqual([]);
  });

  it.each([MODERN, '2025-11-25'])(
    'logs, changes and every kind of input draw nothing: %s',
    async (version) => {
      const app = await connected(startFullMcp({ version }));
      await app.until(await app.run('log'), { state: 'completed' });
      await app.engine.set(app.connection, 'Log level', 'debug');
      for (const name of ['log', 'roots', 'touch', 'grow'])
        await app.until(await app.run(name), { state: 'completed' });
      await approve(app, await app.run('sample'), { text: 'Paris' });
      await approve(app, await app.run('visit'));
      await expect.poll(() => app.rows('method:notifications/tools/list_changed')).not.toEqual([]);
      expect(await app.rows('method:notifications/message')).not.toEqual([]);
      expect(faultsOf(app.engine)).toEqual([]);
    },
  );

  it('tasks of the extension draw nothing', async () => {
    const app = await connected(startModernMcp());
    const [asking, cancelled] = [await app.run('job', QUICK), await app.run('job', ENDLESS)];
    await cancel(app, cancelled, 'taskId');
    await approve(app, asking);
    expect(faultsOf(app.engine)).toEqual([]);
  });

  it('the reference server’s tasks, progress and logs draw nothing', async () => {
    const apps = await Promise.all([connected(startEverything()), connectedToProcess(everythingStdio())]);
    await Promise.all(
      apps.map(async (app) => {
        await expect
          .poll(() => app.engine.catalog(app.connection).tools.map(({ name }) => name))
          .toContain('simulate-research-query');
        const asking = await app.run('simulate-research-query', { topic: 'python', ambiguous: true });
        await cancel(app, await app.run('simulate-research-query', { topic: 'owls' }), 'taskId');
        await app.until(await app.run('toggle-simulated-logging'), { state: 'completed' });
        await app.until(await app.run('trigger-long-running-operation', { duration: 0.1, steps: 4 }), {
          state: 'completed',
        });
        await approve(app, asking, { interpretation: 'snake' });
        expect(faultsOf(app.engine)).toEqual([]);
      }),
    );
  });
});

describe('with the official clients, through the tap', () => {
  async function join(client, transport) {
    await client.connect(transport);
    onTestFinished(() => client.close());
    return client;
  }

  it.each([MODERN, '2025-11-25'])('two clients of SDK 2 at once draw nothing: %s', async (version) => {
    const tap = await tapped(startFullMcp({ version }));
    async function work() {
      const options = { capabilities: { elicitation: { form: {} } }, versionNegotiation: { mode: 'auto' } };
      const client = new Client(INFO, options);
      client.setRequestHandler('elicitation/create', () => ({ action: 'accept', content: { value: 'go' } }));
      await join(client, new StreamableHTTPClientTransport(tap.url));
      if (version === MODERN) await client.listen({ toolsListChanged: true });
      await client.callTool({ name: 'slow', arguments: QUICK }, { onprogress() {} });
      const stop = new AbortController();
      const stopped = client.callTool(
        { name: 'slow', arguments: ENDLESS },
        { signal: stop.signal, onprogress: () => stop.abort() },
      );
      await expect(stopped).rejects.toThrow();
      for (const name of ['confirm', 'log', 'grow']) await client.callTool({ name, arguments: {} });
    }
    await Promise.all([work(), work()]);
    const engine = await tap.read();
    expect(engine.connections()).toMatchObject([{ identity: { version } }]);
    expect(faultsOf(engine)).toEqual([]);
  });

  it('a task of SDK 1 draws nothing', async () => {
    const tap = await tapped(startEverything());
    const client = await join(new OlderClient(INFO), new OlderTransport(tap.url));
    await client.listTools();
    const research = { name: 'simulate-research-query', arguments: { topic: 'owls' } };
    const types = [];
    for await (const { type } of client.experimental.tasks.callToolStream(research, undefined, {
      task: {},
      onprogress() {},
    }))
      types.push(type);
    expect(types).toEqual(expect.arrayContaining(['taskCreated', 'result']));
    expect(faultsOf(await tap.read())).toEqual([]);
  });
});
