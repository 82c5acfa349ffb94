import * as fs from 'node:fs';
import { startMock, startSessionMcp } from '../servers';
import { withRoomFor } from '../support/cli';
import { ADD, dashes, SECRET_REPEATER } from '../support/command-line';
import { expect, test } from '../support/fixtures';
import { untilKept } from '../support/storage';
import { answering, mcpMock, requestsFor, textResult } from '../support/wire';
import { add, clientThrough } from './official-client';

const OLD = fs.readFileSync(new URL('../fixtures/capture-v1.wirelens', import.meta.url), 'utf8');
const PROBE = { jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name: 'probe' } };

const read = (path) => fs.readFileSync(path, 'utf8');

function oldCapture(info, name, mode) {
  const path = info.outputPath(name);
  fs.writeFileSync(path, OLD);
  fs.chmodSync(path, mode);
  return path;
}

async function addThrough(tap, b) {
  const client = await clientThrough(tap);
  const sum = await add(client, 4000, b);
  await client.close();
  return sum;
}

test('the file of a tap that was killed is added to, by one tap at a time, and `wirelens FILE` opens it', async ({
  cli,
  companion,
  ui,
  serve,
}, info) => {
  const server = await serve(startSessionMcp());
  const path = info.outputPath('tap.wirelens');
  const startTap = () => cli(['tap', server.url, '--save', path]);

  const first = startTap();
  await addThrough(first, 44);
  await expect.poll(() => fs.existsSync(path) && read(path)).toContain('4044');
  expect(await startTap().outcome()).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(`process ${first.process.pid} is saving to it`),
  });
  await first.stop('SIGKILL');
  await expect.poll(() => fs.readdirSync(info.outputDir), 'its saver ends too').toEqual(['tap.wirelens']);
  const before = read(path);

  const second = startTap();
  await addThrough(second, 55);
  await test.step('once stopped it passes nothing, though it is still saving', async () => {
    const client = await clientThrough(second);
    const saver = Number(read(info.outputPath('.tap.wirelens.lock')).split(' ')[1]);
    process.kill(saver, 'SIGSTOP');
    const stopped = second.stop('SIGINT');
    try {
      await expect.poll(() => read(info.outputPath('.tap.wirelens.lock'))).toContain('ending');
      await expect(add(client, 4000, 66)).rejects.toThrow('fetch failed');
    } finally {
      process.kill(saver, 'SIGCONT');
    }
    await client.close();
    expect(await stopped).toBe(0);
  });
  expect([read(path).slice(0, before.length), fs.statSync(path).mode & 0o777]).toEqual([before, 0o600]);
  for (const { headers } of requestsFor(server, 'tools/call'))
    expect(read(path)).not.toContain(headers['mcp-session-id']);

  async function open(file, sums) {
    const running = await companion(file);
    await expect(ui.card).toContainText(sums.at(-1));
    expect(await ui.operations()).toMatchObject(
      sums.map((sum) => ({ state: 'completed', output: expect.stringContaining(sum) })),
    );
    return running;
  }
  const called = info.outputPath('call.wirelens.gz');
  expect(await cli(['call', server.url, ...ADD, '--save', called]).ended).toBe(0);
  const sent = server.received.length;

  await test.step('the page shows both runs, and sends nothing', async () => {
    const running = await open(path, ['4044', '4055']);
    await untilKept(ui.page);
    await running.stop();
    expect(server.received).toHaveLength(sent);
  });

  await test.step('nor does it send for the gzipped file of a call, of which a reload keeps one copy', async () => {
    await open(called, ['4044']);
    await untilKept(ui.page);
    await ui.page.reload();
    await expect(ui.card).toContainText('4044');
    await ui.button('Captures').click();
    await expect(ui.captures, 'one for each file').toHaveCount(2);
    expect(server.received).toHaveLength(sent);
  });
});

test('a tap whose disk is full goes on passing traffic, keeps the file whole, and fails', async ({
  cli,
  serve,
}, info) => {
  const { url } = await serve(startSessionMcp());
  const path = oldCapture(info, 'old.wirelens', 0o644);
  // An older file would be copied, and not added to in place.
  const old = OLD.replace('"version":1', '"version":2');
  fs.writeFileSync(path, old);
  const tap = cli(['tap', url, '--save', path], withRoomFor(Buffer.byteLength(OLD)));
  await addThrough(tap, 44);
  await tap.printed(/(is no longer saved)/);
  expect(await addThrough(tap, 55)).toContain('4055');
  expect(await tap.stop('SIGINT')).toBe(2);
  expect(read(path)).toContain(old.slice(0, old.lastIndexOf('{')));
  expect(read(path)).toMatch(/\}\n$/);
});

test('an HTTP tap saves no header that it was given', async ({ cli, serve }, info) => {
  const path = info.outputPath('saved.wirelens');
  const answer = answering(textResult('got otter and blue-moon'));
  const server = await serve(startMock(mcpMock({ 'tools/call': answer })));
  const headers = ['--header', 'Authorization: Bearer otter', '--header', 'X-Shop-Access: blue-moon'];
  const tap = cli(['tap', server.url, '--save', path, ...headers]);
  const request = {
    method: 'POST',
    headers: { 'Content-Type': 'application/json' },
    body: JSON.stringify(PROBE),
  };
  expect(await (await fetch(await tap.tapUrl(), request)).text()).toContain('got otter');
  await tap.stop();
  expect(read(path)).toMatch(/got ~#\d~\* and MASKED-\d\*/);
  expect(read(path)).not.toMatch(/otter|blue-moon/);
});

/** A stdio tap that has passed one request with this id, and its answer. */
async function stdioTapAfter(cli, path, id, options) {
  const tap = cli(['tap', '--save', path, ...dashes(SECRET_REPEATER)], options);
  tap.process.stdin.write(`${JSON.stringify({ ...PROBE, id })}\n`);
  await tap.printed(new RegExp(`"id":"(${id})"`));
  return tap;
}

function leave(tap) {
  tap.process.stdin.end();
  return tap.outcome();
}

test('a stdio tap saves no secret that its client gave the server', async ({ cli }, info) => {
  const path = info.outputPath('saved.wirelens');
  const tap = await stdioTapAfter(cli, path, 'probe', { env: { ...process.env, SHOP_TOKEN: 'tangerine' } });
  expect((await leave(tap)).stdout).toContain('got pineapple tangerine');
  expect(read(path)).toMatch(/got MASKED-\d\* MASKED-\d\*/);
  expect(read(path)).not.toMatch(/pineapple|tangerine/);
});

test('a stdio tap whose file is in use saves beside it', async ({ cli }, info) => {
  const [path, beside] = ['tap.har', 'tap.2.har'].map((name) => info.outputPath(name));
  const first = await stdioTapAfter(cli, path, 'from-first');
  const second = await stdioTapAfter(cli, path, 'from-second');
  expect(await leave(second)).toMatchObject({ status: 0, stderr: expect.stringContaining(beside) });
  expect(await leave(first)).toMatchObject({ status: 0 });
  expect([path, beside].map((file) => read(file).match(/from-\w+/g))).toEqual([
    ['from-first', 'from-first'],
    ['from-second', 'from-second'],
  ]);
});

test('a stdio tap whose file is refused passes its traffic, saves what it can, and fails', async ({
  cli,
}, info) => {
  const kept = oldCapture(info, 'kept.wirelens', 0o444);
  for (const [path, reason] of [
    [kept, /it is read-only. .*kept.2.wirelens/],
    [info.outputPath('missing', 'tap.har'), /no such file or directory. Traffic still passes/],
  ]) {
    const outcome = await leave(await stdioTapAfter(cli, path, 'passed'));
    expect(outcome).toMatchObject({ status: 2, stderr: expect.stringMatching(reason) });
  }
  expect(read(kept)).toBe(OLD);
  expect(read(info.outputPath('kept.2.wirelens'))).toContain('passed');
});
