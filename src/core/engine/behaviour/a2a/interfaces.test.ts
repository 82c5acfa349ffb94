import { describe, expect, it } from 'vitest';
import { startA2aAgent } from '../../../../../e2e/servers/a2a/agent';
import { startA2aV03Agent } from '../../../../../e2e/servers/a2a/v03/agent';
import { startMock } from '../../../../../e2e/servers/http/mock';
import { connectTo, connectToMock, say, snapshot, streams } from '../../../../../e2e/support/in-process/a2a';
import { serve, startEngine } from '../../../../../e2e/support/in-process/engine';
import { agentMock, sendJson } from '../../../../../e2e/support/wire';

const everyBinding = () => startA2aAgent({ bindings: ['WEBSOCKET', 'HTTP+JSON', 'JSONRPC'], compat: true });
const naming = (url, more = {}) => ({
  supportedInterfaces: [{ url, protocolBinding: 'JSONRPC', protocolVersion: '1.0', ...more }],
});
const done = { SendStreamingMessage: streams({ task: snapshot('COMPLETED') }) };
const lastCall = ({ received }) => received.findLast(({ body }) => body);

describe('a card with several interfaces', () => {
  it.each([
    [{}, '', '/rest/message:stream', undefined],
    [{}, '/rpc', '/rpc', 'SendStreamingMessage'],
    [{}, '/.well-known/agent-card.json', '/rest/message:stream', undefined],
    [{ transport: 'json-rpc' }, '', '/rpc', 'SendStreamingMessage'],
    [{ transport: 'websocket' }, '', '/ws?A2A-Version=1.0', 'SendStreamingMessage'],
    [{ version: '0.3' }, '', '/rest/v1/message:stream', undefined],
    [{ version: '0.3', transport: 'json-rpc' }, '', '/rpc', 'message/stream'],
  ])('with pins %j and path “%s” is spoken to at %s', async (pins, path, endpoint, method) => {
    const { engine, send, until, server } = await connectTo(everyBinding(), { pins, path });
    await until(await send('hi'), { state: 'completed', output: 'echo: hi' });
    expect([lastCall(server).path, lastCall(server).body.method]).toEqual([endpoint, method]);
    // To a client of 1.0, the SDK serves this card's security scheme in its in-memory form.
    expect(engine.findings().map(({ path }) => path)).toEqual(pins.version ? [] : ['securitySchemes.bearer']);
  });

  it('lets the user change among them, even within a task', async () => {
    const { engine, connection, send, until, server, quiet } = await connectTo(everyBinding());
    const { options } = engine.settings(connection)[0].control;
    expect(options[0]).toContain('WebSocket (draft) 1.0');
    const used = [];
    for (const option of options) {
      const id = await send('ask');
      await until(id, { state: 'input-required' });
      // While the first stream is open, an answer opens no other.
      await quiet();
      await engine.set(connection, 'Interface', option);
      engine.approve(id);
      await until(id, { state: 'completed' });
      const { version, transport } = engine.connections()[0].identity;
      used.push(`${version} ${transport} ${lastCall(server).path}`);
    }
    expect(used).toEqual([
      '1.0 websocket /ws?A2A-Version=1.0',
      '1.0 http+json /rest/message:stream',
      '1.0 json-rpc /rpc',
      '0.3 http+json /rest/v1/message:stream',
      '0.3 json-rpc /rpc',
    ]);
  });

  it('lists a 0.3 card’s preferred interface first and once, and refuses what it does not list', async () => {
    const { engine, connection } = await connectTo(startA2aV03Agent({ bindings: ['HTTP+JSON', 'JSONRPC'] }));
    expect(engine.settings(connection)[0].control.options).toEqual([
      expect.stringContaining('HTTP+JSON 0.3'),
      expect.stringContaining('JSON-RPC 0.3'),
    ]);
    await expect(engine.set(connection, 'Interface', 'gRPC')).rejects.toThrow('not one of');
    await expect(engine.set(connection, 'Version', '2.0')).rejects.toThrow('not one of');
  });

  it('tells apart two that differ only in their tenant', async () => {
    const supportedInterfaces = ['a', 'b'].flatMap(
      (tenant) => naming('/rpc', { tenant }).supportedInterfaces,
    );
    const { engine, connection, send, until, server } = await connectToMock(done, { supportedInterfaces });
    await engine.set(connection, 'Interface', engine.settings(connection)[0].control.options[1]);
    await until(await send('go'), { state: 'completed' });
    expect(lastCall(server).body.params.tenant).toBe('b');
  });
});

it.each([
  ['no URL', { supportedInterfaces: null }, {}, 'offers no interface'],
  ['a version to come', naming('/rpc', { protocolVersion: '2.0' }), {}, 'offers no interface'],
  ['a URL that is no web address', naming('file:///rpc'), {}, 'offers no interface'],
  ['nothing that fits the pins', {}, { transport: 'http+json' }, 'offers no http+json interface'],
])('explains a card with %s', async (_, card, pins, title) => {
  const server = await serve(startMock(agentMock({}, card)));
  const { diagnosis } = await startEngine().engine.connect(server.url, [], pins);
  expect(diagnosis).toMatchObject({
    title: expect.stringContaining(title),
    cause: expect.stringContaining('Its card lists'),
  });
  expect(server.received.map(({ httpMethod }) => httpMethod)).toEqual(['GET']);
});

describe('a card’s address', () => {
  it.each([
    ['http://0.0.0.0:8000/rpc', naming],
    ['http://[::]:8000/rpc', naming],
    ['http://agent:8000/rpc', naming],
    ['http://0.0.0.0:8000/rpc', (url) => ({ supportedInterfaces: null, url, protocolVersion: '1.0' })],
  ])('%s is warned of and never dialled', async (url, cardFor) => {
    const { engine, connection, send, until, server, notes } = await connectToMock(done, cardFor(url));
    expect(engine.connections()[0].notices).toMatchObject([
      { text: expect.stringContaining(`names ${url}. Requests go to ${server.url}.`) },
    ]);
    expect(await notes()).toContain(url);
    // Checked before anything is sent, so that a fault here dials nothing.
    expect(engine.previewMessage(connection, { parts: [say('go')] }).url).toBe(`${server.url}/rpc`);
    await until(await send('go'), { state: 'completed' });
    expect(lastCall(server).path).toBe('/rpc');
  });

  it('on another origin gets no credentials unasked, and the card’s origin is on offer', async () => {
    const elsewhere = await serve(startMock(agentMock(done)));
    const { engine, connection, send, until, server } = await connectToMock(
      done,
      naming(`${elsewhere.url}/rpc`),
      { headers: [['X-Key', 'secret']] },
    );
    expect(JSON.stringify(engine.previewMessage(connection, { parts: [say('go')] }).headers)).not.toContain(
      'secret',
    );
    engine.choose(connection, 'address', `Use ${new URL(server.url).host}`);
    await until(await send('go'), { state: 'completed' });
    expect(lastCall(server).headers['x-key']).toBe('secret');
    expect(elsewhere.received).toEqual([]);
  });

  it('is found at the origin’s old path, when it names the address that was given', async () => {
    const card = { url: '/a2a', skills: [], protocol_version: '0.2.5' };
    const mock = startMock(({ path }, res) =>
      path === '/.well-known/agent.json' ? sendJson(res, card) : res.writeHead(404).end(),
    );
    const { engine } = await connectTo(mock, { path: '/a2a' });
    expect(engine.connections()[0].identity).toMatchObject({ protocol: 'a2a', version: '0.3' });
  });

  it.each([404, 405])('is done without when A2A is pinned and every GET gets %i', async (status) => {
    const mock = startMock((got, res) =>
      got.body ? agentMock(done)(got, res) : res.writeHead(status).end(),
    );
    const { send, until, server } = await connectTo(mock, { path: '/agent', pins: { protocol: 'a2a' } });
    await until(await send('go'), { state: 'completed' });
    expect(lastCall(server).path).toBe('/agent');
  });
});

it('asks unbidden for an extension that the card requires', async () => {
  const extensions = [{ uri: 'urn:needed', required: true }, { uri: 'urn:optional' }];
  const { send, until, server } = await connectToMock(done, {
    capabilities: { streaming: true, extensions },
  });
  await until(await send('go'), { state: 'completed' });
  expect(lastCall(server).headers['a2a-extensions']).toBe('urn:needed');
});
