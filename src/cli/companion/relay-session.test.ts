import { gzipSync } from 'node:zlib';
import { expect, it } from 'vitest';
import { startFlood, startMock } from '../../../e2e/servers';
import { connected } from '../../../e2e/support/in-process/engine';
import { startRelay } from '../../../e2e/support/in-process/relay';
import { mcpMock, requestsFor } from '../../../e2e/support/wire';

const relayed = async (starting) =>
  connected(starting, { relay: await startRelay(), pins: { route: 'relay' } });

it('passes bytes unchanged, and makes a compressed answer readable', async () => {
  const answer = (id) => `{ "jsonrpc":"2.0", "id":${id},\r\n"result":{"n":9007199254740993,"n":"é😀"}}`;
  const echo = ({ body }, res) =>
    res
      .writeHead(200, { 'content-type': 'application/json', 'content-encoding': 'gzip' })
      .end(gzipSync(answer(body.id)));
  const { engine, connection, server, until, rows, view } = await relayed(startMock(mcpMock({ echo })));
  await until(await engine.request(connection, 'echo', '{"n":1.10,"é":"😀"}'), { state: 'completed' });
  expect(view().route).toBe('relay');
  const [request] = requestsFor(server, 'echo');
  expect(request.text).toContain('"n":1.10,"é":"😀"');
  expect((await rows('method:echo')).map(({ text }) => text)).toEqual([
    request.text,
    answer(request.body.id),
  ]);
});

it('carries a flood whole, through many windows', async () => {
  const { engine, run, until } = await relayed(startFlood());
  await until(await run('flood', { count: 50_000 }), { output: 'flood done 50000' });
  expect((await engine.rows({ filter: 'method:notifications/message', limit: 0 })).total).toBe(50_000);
});
