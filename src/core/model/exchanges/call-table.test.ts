import { expect, it } from 'vitest';
import { heard } from '../../../../e2e/support/transcripts/mcp-payloads';

it('tells apart ids that differ only past the digits of a double, and shows an error’s own code', async () => {
  const engine = await heard((wire) =>
    wire
      .channel('stdio')
      .client('{"jsonrpc":"2.0","id":9007199254740993,"method":"prompts/list"}')
      .client('{"jsonrpc":"2.0","id":9007199254740992,"method":"resources/list"}')
      .server('{"jsonrpc":"2.0","id":9007199254740993,"error":{"code":9007199254740995,"message":"No"}}'),
  );
  expect((await engine.rowWindow('method:prompts/list kind:response', 0, 9)).rows).toMatchObject([
    { summary: 'No (9007199254740995)' },
  ]);
});
