import { describe, expect, it } from 'vitest';
import { startA2aAgent, startMock } from '../../../../e2e/servers';
import { serve, startEngine } from '../../../../e2e/support/in-process/engine';
import { agentMock, mcpMock, sendJson, sendResult } from '../../../../e2e/support/wire';

async function connectTo(handler, path = '/mcp') {
  const server = await serve(startMock(handler));
  const app = startEngine();
  return { ...app, server, connecting: app.engine.connect(server.url + path) };
}

describe('detection', () => {
  it.each(['', '/rpc', '/.well-known/agent-card.json'])('finds an agent at %j', async (path) => {
    const agent = await serve(startA2aAgent());
    const { connection } = await startEngine().engine.connect(agent.url + path);
    expect(connection.identity).toMatchObject({ protocol: 'a2a', version: '1.0' });
  });

  it('does not take a neighbouring agent for an MCP endpoint that wants credentials', async () => {
    const { connecting } = await connectTo((got, res) =>
      got.path === '/.well-known/agent-card.json'
        ? agentMock()(got, res)
        : res.writeHead(got.path === '/mcp' ? 401 : 404).end(),
    );
    expect((await connecting).diagnosis).toMatchObject({
      title: 'The server wants credentials',
      status: '401 Unauthorized',
    });
  });

  it('names the revisions of a server that has none of ours', async () => {
    const error = { code: -32022, message: 'No', data: { supported: ['2027-01-01'] } };
    const { connecting } = await connectTo((_, res) => sendJson(res, { jsonrpc: '2.0', id: 1, error }, 400));
    expect((await connecting).diagnosis.cause).toContain('The server speaks 2027-01-01');
  });

  it('names the interfaces of an agent that has none of ours', async () => {
    const card = {
      supportedInterfaces: [{ url: 'amqp://agent', protocolBinding: 'AMQP', protocolVersion: '1.0' }],
    };
    const { connecting } = await connectTo(agentMock({}, card), '');
    expect((await connecting).diagnosis.cause).toContain('1.0 over AMQP');
  });

  it('gives up on silence, and says how long it waited', async () => {
    const { connecting, server, clock } = await connectTo(() => {});
    await expect.poll(() => server.received).toHaveLength(1);
    clock.skip(20_000);
    expect((await connecting).diagnosis).toMatchObject({
      title: 'The server did not answer',
      cause: expect.stringContaining('20.0 s'),
    });
  });

  it('can be stopped', async () => {
    const { connecting, server, engine } = await connectTo(() => {});
    await expect.poll(() => server.received).toHaveLength(1);
    void engine.disconnect('c1');
    expect(await connecting).toMatchObject({ wasStopped: true });
    await expect.poll(() => server.received).toMatchObject([{ aborted: true }]);
  });
});

describe('the catalog', () => {
  it('lists malformed tools too, and stops at a cursor that repeats', async () => {
    const page = { tools: [null, { name: 'odd', title: null, inputSchema: 7 }], nextCursor: '' };
    const { connecting, engine } = await connectTo(
      mcpMock({ 'tools/list': (got, res) => sendResult(res, got, page) }),
    );
    const { tools } = await engine.wholeCatalog((await connecting).connection.id);
    expect(tools.map(({ name }) => name)).toEqual(['(no name)', 'odd', '(no name)', 'odd']);
    expect(engine.connections()[0]).toMatchObject({
      phase: 'connected',
      diagnosis: { cause: expect.stringContaining('same cursor twice') },
    });
  });
});
