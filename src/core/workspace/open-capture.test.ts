import { expect, it } from 'vitest';
import { opened } from '../../../e2e/fixtures/files';
import { startFlood, startMock } from '../../../e2e/servers';
import { connected, serve } from '../../../e2e/support/in-process/engine';
import { memoryPorts } from '../../../e2e/support/in-process/memory-store';
import { CACHED, discovered, modernDone } from '../../../e2e/support/transcripts/mcp-traffic';
import { answering, modernMock, sendError } from '../../../e2e/support/wire';
import { OpenCapture } from './open-capture';

const MEBIBYTE = 1 << 20;

it('lets stored segments leave memory, and reads them back as they were on the wire', async () => {
  const around = memoryPorts();
  const live = OpenCapture.blank(around);
  const { engine } = live;
  const { connection } = await engine.connect((await serve(startFlood())).url);
  const params = { name: 'flood', arguments: { count: 2000, bytes: 10_000, password: 'letmein' } };
  await engine.request(connection.id, 'tools/call', JSON.stringify(params));
  await expect.poll(() => engine.operations()[0].state, { timeout: 20_000 }).toBe('completed');
  await live.close();
  expect(engine.totals().bytes).toBeGreaterThan(19 * MEBIBYTE);
  expect(live.bytesInMemory).toBeLessThan(3 * MEBIBYTE);

  around.tab.set(undefined);
  const restored = await OpenCapture.restored(around, live.writer.stored, () => {});
  expect(restored.bytesInMemory).toBeLessThan(3 * MEBIBYTE);
  for (const [capture, password] of [
    [live, 'letmein'],
    [restored, '~#1~***'],
  ]) {
    const { rows } = await capture.engine.rows({ filter: 'password' });
    expect(rows.map(({ text }) => JSON.parse(text).params.arguments.password)).toEqual([password]);
    expect(capture.bytesInMemory).toBeLessThan(7 * MEBIBYTE);
  }
}, 30_000);

it('keeps no segment in memory for having looked back through it', async () => {
  const live = OpenCapture.blank(memoryPorts());
  const { connection } = await live.engine.connect((await serve(startFlood())).url);
  for (const values of [
    { count: 1000, bytes: 10_000 },
    { count: 1, password: 'hunter2-hunter2' },
  ]) {
    await live.engine.request(
      connection.id,
      'tools/call',
      JSON.stringify({ name: 'flood', arguments: values }),
    );
    await expect.poll(() => live.engine.operations().at(-1).state).toBe('completed');
    await live.writer.flush();
  }
  await live.close();
  expect(live.bytesInMemory).toBeLessThan(3 * MEBIBYTE);
});

it('stores a finding that needed a masked value, and derives no false one from stand-ins', async () => {
  const inputSchema = {
    type: 'object',
    properties: { apiKey: { type: 'string', 'x-mcp-header': 'Api-Key' } },
  };
  const { engine, run, until, rows } = await connected(
    startMock(
      modernMock({
        'server/discover': answering(discovered(0, { tools: {} }).result),
        'tools/list': answering(
          modernDone(0, { ...CACHED, tools: [{ name: 'probe', description: 'Probes.', inputSchema }] })
            .result,
        ),
        'tools/call': (received, res) => sendError(res, received, -32020, 'Header mismatch', 400),
      }),
    ),
  );
  await until(await run('probe', { apiKey: 'the-right-key-0123' }), { state: 'failed' });
  expect(engine.findings()).toEqual([]);
  const [{ id }] = engine.connections();
  const [{ text: body }] = await rows('method:tools/call');
  const headers = [
    ['Accept', 'application/json, text/event-stream'],
    ['MCP-Protocol-Version', '2026-07-28'],
    ['Mcp-Method', 'tools/call'],
    ['Mcp-Name', 'probe'],
    ['Mcp-Param-Api-Key', 'the-wrong-key-0123'],
  ];
  await until(
    await engine.sendRaw(id, { ...(await engine.rawTemplate(id)), headers, body: Buffer.from(body) }),
    { state: 'failed' },
  );
  expect(engine.findings()).toMatchObject([{ rule: 'mcp-header-mismatch', count: 1 }]);

  const file = await new Response(await engine.exported({ format: 'wirelens' })).text();
  expect(file).not.toContain('key-0123');
  expect((await opened(file)).engine.findings()).toMatchObject([{ rule: 'mcp-header-mismatch', count: 1 }]);
});
