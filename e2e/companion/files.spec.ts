import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { startEverything, startSessionMcp } from '../servers';
import { expect, test } from '../support/fixtures';
import { untilKept, untilStored } from '../support/storage';

const ADD = ['tools/call', '{"name":"add","arguments":{"a":4000,"b":44}}'];
const TOKEN = 'planted-4f9a2c71e8';

for (const name of ['call.wirelens', 'call.wirelens.gz', 'call.har']) {
  test(`call --save writes ${name}, which wirelens FILE opens`, async ({
    cli,
    companion,
    ui,
    serve,
  }, info) => {
    const server = await serve(startSessionMcp({ token: TOKEN }));
    const path = info.outputPath(name);
    const header = `Authorization: Bearer ${TOKEN}`;
    expect(await cli(['call', server.url, ...ADD, '--header', header, '--save', path]).ended).toBe(0);
    const sent = server.received.length;

    await companion(path);
    await expect(ui.card).toContainText('4044');
    expect(await ui.exported('wirelens')).toContain('Bearer MASKED-1');
    expect(readFileSync(path, 'latin1')).not.toContain(TOKEN);
    await ui.page.reload();
    await expect(ui.card).toContainText('4044');
    await ui.button('Captures').click();
    await expect(ui.captures).toHaveCount(1);
    expect(server.received).toHaveLength(sent);
  });
}

test('call --save keeps the capture of a failure too', async ({ cli, serve }, info) => {
  const server = await serve(startSessionMcp({ token: TOKEN }));
  const path = info.outputPath('refused.wirelens');
  expect(await cli(['call', server.url, ...ADD, '--save', path]).ended).not.toBe(0);
  expect(readFileSync(path, 'utf8')).toContain('"status":401');
});

test('tap --save keeps a file up to date, and completes it at the end', async ({ cli, app, serve }, info) => {
  const server = await serve(startSessionMcp());
  const path = info.outputPath('tap.wirelens');
  const tap = cli(['tap', server.url, '--save', path]);
  const client = new Client({ name: 'someone-else', version: '1' });
  const transport = new StreamableHTTPClientTransport(new URL(await tap.tapUrl()));
  await client.connect(transport);
  await client.callTool({ name: 'add', arguments: { a: 4000, b: 44 } });
  await expect.poll(() => existsSync(path) && readFileSync(path, 'utf8')).toContain('4044');
  await client.callTool({ name: 'add', arguments: { a: 5000, b: 55 } });
  const { sessionId } = transport;
  await client.close();
  await tap.stop('SIGINT');

  expect(readFileSync(path, 'utf8')).not.toContain(sessionId);
  await app.openFile('tap.wirelens', readFileSync(path));
  expect(await app.operations()).toMatchObject([
    { state: 'completed' },
    { output: expect.stringContaining('5055') },
  ]);
});

test('refuses a file that it cannot read or write, before anything is sent', async ({ cli, serve }, info) => {
  const server = await serve(startSessionMcp());
  const notes = info.outputPath('notes.txt');
  writeFileSync(notes, 'Dear diary');
  for (const [args, reason] of [
    [[notes], 'notes.txt cannot be opened'],
    [[info.outputPath('missing.har')], 'missing.har cannot be opened'],
    [['call', server.url, ...ADD, '--save', info.outputPath('no/such/folder.har')], 'cannot be written'],
  ]) {
    expect(await cli(args).outcome()).toMatchObject({ status: 2, stderr: expect.stringContaining(reason) });
  }
  expect(server.received).toEqual([]);
});

test('a reload of a tap’s page keeps one copy, and another capture offers the way back', async ({
  cli,
  ui,
  serve,
}) => {
  const tap = cli(['tap', (await serve(startSessionMcp())).url]);
  const client = new Client({ name: 'someone-else', version: '1' });
  await client.connect(new StreamableHTTPClientTransport(new URL(await tap.tapUrl())));
  await client.callTool({ name: 'add', arguments: { a: 4000, b: 44 } });
  await client.close();
  await ui.open(await tap.pageUrl());
  await untilStored(ui.page, '4044');
  await ui.page.reload();
  await expect(ui.connections).toContainText('tap');
  await untilKept(ui.page);
  await ui.button('Captures').click();
  await expect(ui.captures).toHaveCount(1);
  await ui.button('New capture').click();
  await ui.button('Show the tap').click();
  await expect(ui.card).toContainText('4044');
});

test('goes on with a task of what was named, after a reload', async ({ companion, ui, serve }) => {
  const server = await serve(startEverything());
  await companion(server.url);
  await ui.call('simulate-research-query', { topic: 'valves' });
  await untilStored(ui.page, 'tasks/get');
  await ui.page.reload();
  await ui.expectState('completed');
});
