/** Work that was under way when the page was reloaded. */
import { inspect } from 'node:util';
import { expect, it } from 'vitest';
import { startEverything, startModernMcp } from '../../../e2e/servers';
import { GRPC_TARGETS, TARGETS } from '../../../e2e/servers/a2a/targets';
import { tabOn } from '../../../e2e/support/in-process/tab';
import { requestsFor } from '../../../e2e/support/wire';
import { textDraft } from '../net/client/message-draft';

it.each([...TARGETS.filter(({ transport }) => transport !== 'websocket'), ...GRPC_TARGETS])(
  'picks up an A2A task of $name in mid-stream, with no chunk lost or repeated',
  async ({ start }) => {
    const tab = await tabOn(start());
    const operation = await tab.engine().message(tab.id, textDraft('slow 2000 10'));
    await expect.poll(() => tab.last().output).toContain('chunk 5');
    const before = (await tab.engine().rows()).rows;
    const requests = () => [
      ...tab.server.received.map(({ text }) => text),
      ...(tab.server.grpc?.calls ?? []).map(({ request }) => inspect(request, { depth: 9 })),
    ];
    const sent = requests().length;
    await tab.reload();
    expect((await tab.engine().rows()).rows.slice(0, before.length)).toEqual(before);

    const { output } = tab.last();
    expect(requests()).toHaveLength(sent);
    await tab.reconnect();
    await expect.poll(() => tab.last().output.length).toBeGreaterThan(output.length + 100);
    tab.engine().cancel(operation);
    await tab.until('canceled');
    const numbers = tab.last().output.match(/\d+/g).map(Number);
    expect(numbers).toEqual(numbers.map((_, index) => index + 1));
    expect(requests().filter((text) => text.includes('slow 2000'))).toHaveLength(1);
    expect(tab.engine().connections()).toHaveLength(1);
  },
);

it('takes no file’s word that an origin was trusted', async () => {
  const tab = await tabOn(GRPC_TARGETS[0].start());
  const trusted = () => tab.engine().connections()[0].pins.trustedOrigins;
  await tab.reload();
  expect(trusted()).toEqual([tab.server.grpc.url]);
  const files = await Promise.all(['wirelens', 'har'].map((format) => tab.workspace().save({ format })));
  for (const file of files) {
    await tab.workspace().import({ size: file.size, bytes: file.stream() });
    expect(trusted()).toBeUndefined();
  }
});

it('does not send a plain call again, and a row says so', async () => {
  const tab = await tabOn(startModernMcp());
  await tab.call('slow', { steps: 600, stepMs: 10 });
  await expect.poll(() => tab.engine().cards(0, 1).cards[0].progress).toBeDefined();
  await tab.reload();
  await tab.reconnect();
  await tab.until('unknown');
  expect((await tab.engine().rows({ filter: 'kind:log "not sent again"' })).total).toBe(1);
  await tab.call('add', { a: 1, b: 2 });
  await tab.until('completed');
  expect(requestsFor(tab.server, 'tools/call').map(({ body }) => body.params.name)).toEqual(['slow', 'add']);
});

it.each([
  ['remembered by the tab', { isNewTab: false, keepsCredentials: false }],
  ['kept with the credentials', { isNewTab: true, keepsCredentials: true }],
])('picks up a 2025 task in its session, whose id is %s', async (_, { isNewTab, keepsCredentials }) => {
  const tab = await tabOn(startEverything({ hurried: true }), [], { keepsCredentials });
  await tab.call('simulate-research-query', { topic: 'valves' });
  await expect.poll(() => tab.engine().cards(0, 1).cards[0].taskId).toBeDefined();
  await tab.reload({ isNewTab });
  expect(tab.last().state).not.toBe('completed');

  const session = requestsFor(tab.server, 'tools/call')[0].headers['mcp-session-id'];
  expect(JSON.stringify(await tab.around.store.captures()).includes(session)).toBe(keepsCredentials);
  expect(tab.workspace().wants(tab.id).sessionId).toBe(false);
  await tab.reconnect();
  await tab.until('completed');
  expect(tab.last().output).toContain('Research Report: valves');
  expect(requestsFor(tab.server, 'tools/call')).toHaveLength(1);

  const file = await (await tab.workspace().save({ format: 'wirelens' })).text();
  const requests = file.split('\n').filter((line) => /"request".*(tools\/call|tasks\/get)/.test(line));
  expect(new Set(requests.map((line) => /session-id","(.*?)"/i.exec(line)[1]))).toEqual(
    new Set(['MASKED-1']),
  );
  expect(await tab.stored()).not.toContain(session);
});
