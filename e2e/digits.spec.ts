import { startMock } from './servers';
import { expect, test } from './support/fixtures';
import { mcpMock } from './support/wire';

test('a form shows and sends a schema’s 64-bit numbers digit for digit', async ({ app, serve }) => {
  const properties =
    '{"id":{"type":"integer","default":1234567890123456789,"maximum":9223372036854775807},"shard":{"const":9007199254740993}}';
  const tools = `[{"name":"probe","inputSchema":{"type":"object","properties":${properties},"required":["id","shard"]}}]`;
  const list = ({ body }, res) =>
    res
      .writeHead(200, { 'content-type': 'application/json' })
      .end(`{"jsonrpc":"2.0","id":${body.id},"result":{"tools":${tools}}}`);
  await app.connect(`${(await serve(startMock(mcpMock({ 'tools/list': list })))).url}/mcp`);
  await app.call('probe');
  expect(await app.texts('method:tools/call dir:out')).toContain(
    '{"id":1234567890123456789,"shard":9007199254740993}',
  );
  await expect(app.composer).toContainText('≤ 9223372036854775807');
});
