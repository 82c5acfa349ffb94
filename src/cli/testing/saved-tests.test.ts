import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { startA2aAgent } from '../../../e2e/servers';
import { scratchFolder, wirelens } from '../../../e2e/support/in-process/command';
import { connected } from '../../../e2e/support/in-process/engine';
import { serveTools } from '../../../e2e/support/in-process/recording';
import { requestsFor } from '../../../e2e/support/wire';

function project(servers, calls) {
  const entries = Object.entries(servers).map(([name, { url }]) => [name, { url }]);
  const text = JSON.stringify({ servers: Object.fromEntries(entries), calls }, undefined, 2);
  const path = scratchFolder().write('wirelens.json', text.replace('"total"', '// Ours\n"total"'));
  return { path, test: (...args) => wirelens('test', '--config', path, ...args) };
}

const call = (name, wanted, server = 'shop') => ({
  server,
  method: 'tools/call',
  params: { name },
  expect: wanted,
});

const quote = (total) => () =>
  JSON.stringify({
    id: crypto.randomUUID(),
    total,
    note: `Made at ${new Date().toISOString()} for 10 valves`,
    api_key: `k${crypto.randomUUID()}`,
    lines: Array.from({ length: 500 }, (_, n) => ({ n })),
  });

it('writes a small expect without fresh values or secrets, which fails and is updated when a price changes', async () => {
  const { engine, run, until, server } = await connected(
    serveTools({ quote: quote(114) }).then((own) => ({ ...own, close() {} })),
  );
  const id = await run('quote');
  await until(id, { state: 'completed' });
  const wanted = JSON.parse((await engine.asTest(id)).expect);
  const { text } = wanted.result.content[0];
  expect(text).toMatchObject({
    id: '<any>',
    total: 114,
    note: 'Made at <any> for 10 valves',
    api_key: '<any>',
  });
  expect([text.lines.length, text.lines.at(-1)]).toEqual([51, '<more>']);
  expect((await project({ shop: server }, { quote: call('quote', wanted) }).test()).status).toBe(0);

  const { test, path } = project(
    { shop: await serveTools({ quote: quote(119) }) },
    { quote: call('quote', wanted) },
  );
  const old = readFileSync(path, 'utf8');
  expect(await test()).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('~ result.content[0].text.total: 114 → 119\n'),
  });
  expect((await test('--update')).status).toBe(0);
  expect(readFileSync(path, 'utf8')).toBe(old.replace('"total": 114', '"total": 119'));
});

it('saves a message as a test, but not one that was answered', async () => {
  const { engine, connection, message, until, server } = await connected(startA2aAgent());
  const id = await message(connection, 'ask');
  await until(id, { state: 'input-required' });
  const { method, params, expect: wanted } = await engine.asTest(id);
  expect([params, JSON.parse(wanted)]).toEqual([
    '"ask"',
    { state: 'input-required', result: { status: { message: { parts: [{ text: 'May I go ahead?' }] } } } },
  ]);
  const ask = { server: 'agent', method, params: 'ask', expect: JSON.parse(wanted) };
  expect((await project({ agent: server }, { ask }).test()).status).toBe(0);
  engine.approve(id);
  await until(id, { state: 'completed' });
  await expect(engine.asTest(id)).rejects.toThrow('A saved call cannot answer, steer or cancel.');
});

it('expects success unless told otherwise, runs only what is named, and fails with no test', async () => {
  const shop = await serveTools({
    broken: () => ({ isError: true, content: [{ type: 'text', text: 'No stock' }] }),
  });
  const { test } = project(
    { shop },
    { a: call('broken', {}), b: call('broken', { state: 'failed' }), c: call('broken') },
  );
  expect((await test()).stdout).toMatch(
    /^✗ a .*\n +~ state: "completed" → "failed"\n +No stock\n✓ b .*\n\n1 failed, 1 passed/,
  );
  expect((await test('b')).status).toBe(0);
  expect((await test('c')).status).toBe(2);
  expect((await project({ shop }, { c: call('broken') }).test()).status).toBe(2);
});

it('calls no server if a later one says that its tool is destructive', async () => {
  const shop = await serveTools({ read: () => '' });
  const other = await serveTools({ wipe: () => '' }, { wipe: { destructiveHint: true } });
  const { test } = project({ shop, other }, { a: call('read', {}), b: call('wipe', {}, 'other') });
  expect((await test()).status).toBe(2);
  expect([shop, other].flatMap((server) => requestsFor(server, 'tools/call'))).toEqual([]);
  expect((await test('--allow-destructive')).status).toBe(0);
});
