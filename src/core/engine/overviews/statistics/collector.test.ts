import { expect, it } from 'vitest';
import { rpc, Transcript } from '../../../../../e2e/support/transcripts/transcript';

const call = (id) => rpc({ id, method: 'tools/call', params: { name: 'probe' } });
const result = (id) => rpc({ id, result: { content: [] } });

/** A transcript's observations are 1 ms apart, besides its waits. */
async function methodsIn(wire) {
  const engine = await wire.read();
  const ask = () => engine.statistics({ by: 'method', offset: 0, limit: 9 });
  await expect.poll(async () => (await ask()).unread).toBe(0);
  return Object.fromEntries((await ask()).lines.map((line) => [line.name, line]));
}

it('blames a lost socket on the calls that waited, and not on one that was cancelled before', async () => {
  const wire = new Transcript();
  wire
    .channel('websocket')
    .client(call(1))
    .client(rpc({ method: 'notifications/cancelled', params: { requestId: 1 } }))
    .client(call(2))
    .end('network');
  expect((await methodsIn(wire))['tools/call']).toMatchObject({ count: 2, errors: 1 });
});

it('takes a server’s ping for a heartbeat, which is no first event and ends no gap', async () => {
  const wire = new Transcript();
  const reply = wire.request({ body: call(1) }).stream();
  reply.event(rpc({ id: 'p', method: 'ping' }));
  wire.wait(50);
  reply.event(result(1)).end();
  expect((await methodsIn(wire))['tools/call']).toMatchObject({ firstEvent: { p50: 53 }, gap: undefined });
});

it('counts and times each request of a batch', async () => {
  const wire = new Transcript();
  const reply = wire.request({ body: [call(1), rpc({ id: 2, method: 'ping' })] }).stream();
  reply.event(rpc({ id: 2, result: {} }));
  wire.wait(50);
  reply.event(result(1)).end();
  expect(await methodsIn(wire)).toMatchObject({
    ping: { count: 1, duration: { p50: 2 } },
    'tools/call': { count: 1, duration: { p50: 53 }, gap: undefined },
  });
});

it('times a request whose answer comes on another stream', async () => {
  const wire = new Transcript();
  const listening = wire.request().stream();
  wire
    .request({ body: call(1) })
    .head(202)
    .end();
  wire.wait(50);
  listening.event(result(1));
  expect((await methodsIn(wire))['tools/call']).toMatchObject({ count: 1, duration: { p50: 53 } });
});

it('counts each byte of a stream once, as payload or as framing', async () => {
  const data = JSON.stringify(result(1));
  const body = `\ufeff: hello\n\n\nid: 1\ndata:\n\nevent: message\r\n: inside\r\ndata: ${data}\r\n\r\n: bye\n`;
  const weigh = async (text) => {
    const wire = new Transcript();
    wire
      .request({ body: call(1) })
      .stream()
      .write(text)
      .end();
    return (await methodsIn(wire))['tools/call'];
  };
  const [bare, full] = [await weigh(''), await weigh(body)];
  expect(full.received - bare.received).toBe(Buffer.byteLength(body));
  expect(full.framing - bare.framing).toBe(Buffer.byteLength(body) - data.length);
});
