import { Readable } from 'node:stream';
import { Message } from '@a2a-js/sdk';
import { ClientFactory } from '@a2a-js/sdk/client';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { expect, it } from 'vitest';
import { startA2aAgent, startModernMcp, startSessionMcp } from '../../../e2e/servers';
import { wirelens } from '../../../e2e/support/in-process/command';
import { serve } from '../../../e2e/support/in-process/engine';
import { savedFrom } from '../../../e2e/support/in-process/recording';
import { tapped } from '../../../e2e/support/tap/http-tap';
import { requestsFor } from '../../../e2e/support/wire';

async function mcpClient({ url }, options = {}) {
  const client = new Client(
    { name: 'someone-else', version: '1' },
    { capabilities: { elicitation: { form: {} } }, ...options },
  );
  await client.connect(new StreamableHTTPClientTransport(url));
  return client;
}

it.each([
  ['2025', startSessionMcp, {}],
  ['2026', startModernMcp, { versionNegotiation: { mode: 'auto' } }],
])('repeats the answers and the cancel of the official MCP client in %s', async (_, start, options) => {
  const tap = await tapped(start());
  const client = await mcpClient(tap, options);
  const answers = [{ action: 'accept', content: { value: 'Oslo' } }, { action: 'cancel' }];
  client.setRequestHandler('elicitation/create', () => answers.shift());
  const stop = new AbortController();
  const slow = { name: 'slow', arguments: { steps: 500, stepMs: 10 } };
  await client.callTool(slow, { signal: stop.signal, onprogress: () => stop.abort() }).catch(() => {});
  const watching = tap.watch();
  await expect.poll(() => watching.operations()[0]?.state).toBe('canceled');
  while (answers.length > 0) await client.callTool({ name: 'confirm', arguments: {} });
  await client.close();

  const { file, har } = await savedFrom(await tap.read());
  const fresh = await serve(start());
  for (const capture of [file, await har()])
    expect((await wirelens('test', capture, fresh.url)).stdout).toMatch(/\n3 passed in /);
});

it('repeats the conversation of the official A2A client', async () => {
  const tap = await tapped(startA2aAgent());
  const client = await new ClientFactory().createFromUrl(tap.url.origin);
  const saying = (text, more = {}) => ({
    message: Message.fromJSON({
      messageId: crypto.randomUUID(),
      role: 'ROLE_USER',
      parts: [{ text }],
      ...more,
    }),
  });
  const { id, contextId } = await client.sendMessage(saying('ask'));
  await client.sendMessage(saying('yes', { taskId: id, contextId }));
  const events = Readable.from(client.sendMessageStream(saying('slow 500 10', { contextId })))[
    Symbol.asyncIterator
  ]();
  await client.cancelTask({ id: (await events.next()).value.payload.value.id });
  await Readable.from(events).toArray();

  const { file } = await savedFrom(await tap.read());
  expect((await wirelens('test', file, (await serve(startA2aAgent())).url)).stdout).toMatch(/\n2 passed in /);
});

it('skips a call that a fault answered, and runs one that it only delayed', async () => {
  const tap = await tapped(startSessionMcp(), [
    'tool:slow kind:request => error -32000',
    'tool:add kind:request => delay 1',
  ]);
  const client = await mcpClient(tap);
  await client.callTool({ name: 'slow', arguments: {} }).catch(() => {});
  await client.callTool({ name: 'add', arguments: { a: 1, b: 2 } });
  await client.close();

  const fresh = await serve(startSessionMcp());
  const { stdout } = await wirelens('test', (await savedFrom(await tap.read())).file, fresh.url);
  expect(stdout).toMatch(/^- slow\n +Wirelens intervened in it.*\n✓ add a=1 b=2 .*\n\n1 passed, 1 skipped/);
  expect(requestsFor(fresh, 'tools/call')).toHaveLength(1);
});
