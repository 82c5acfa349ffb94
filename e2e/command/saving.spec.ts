import { execFile } from 'node:child_process';
import * as fs from 'node:fs';
import { dirname } from 'node:path';
import { gzipSync } from 'node:zlib';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { startSessionMcp, stdioMcp } from '../servers';
import { BIN, dashes } from '../support/cli';
import { expect, test } from '../support/fixtures';

const ADD = ['tools/call', '{"name":"add","arguments":{"a":4000,"b":44}}'];
const OLD = fs.readFileSync(new URL('../fixtures/capture-v1.wirelens', import.meta.url), 'utf8');
const read = (path) => fs.readFileSync(path, 'utf8');
const modeOf = (path) => fs.statSync(path).mode & 0o777;

function oldCapture(info, name = 'old.wirelens', mode = 0o644) {
  const path = info.outputPath(name);
  fs.writeFileSync(path, OLD);
  fs.chmodSync(path, mode);
  return path;
}

async function addThrough(tap, b) {
  const client = new Client({ name: 'someone-else', version: '1' });
  await client.connect(new StreamableHTTPClientTransport(new URL(await tap.tapUrl())));
  const { content } = await client.callTool({ name: 'add', arguments: { a: 4000, b } });
  await client.close();
  return content[0].text;
}

/** As if the disk had room for a file of this many bytes. */
function withRoom(bytes, args, done) {
  const line = `ulimit -f ${Math.ceil(bytes / 512)}; exec "$@"`;
  return execFile('sh', ['-c', line, 'sh', process.execPath, BIN, ...args], done);
}

test('a run that fails leaves the file as it was, and nothing beside it', async ({ cli, serve }, info) => {
  const { url } = await serve(startSessionMcp());
  const locked = await serve(startSessionMcp({ token: 'planted-4f9a2c71e8' }));
  const path = oldCapture(info);
  for (const [args, status] of [
    [['call', locked.url, ...ADD], 2],
    [['call', url, 'no/such/method'], 1],
    [['check', info.outputPath('missing.har')], 2],
    [['check', path], 2],
  ]) {
    const stderr = expect.stringMatching(/old.wirelens is (left as it was|the file to be checked)/);
    expect(await cli([...args, '--save', path]).outcome()).toMatchObject({ status, stderr });
    expect(read(path)).toBe(OLD);
  }
  const full = await new Promise((done) => withRoom(1000, ['call', url, ...ADD, '--save', path], done));
  expect(full).toMatchObject({ code: 2, message: expect.stringContaining('written: file too large') });
  expect([read(path), fs.readdirSync(dirname(path))]).toEqual([OLD, ['old.wirelens']]);
});

test('a read-only file, or one of another kind, is refused before anything is sent', async ({
  cli,
  serve,
}, info) => {
  const server = await serve(startSessionMcp());
  const notes = info.outputPath('notes.txt');
  fs.writeFileSync(notes, 'Dear diary');
  for (const [path, reason] of [
    [oldCapture(info, 'kept.wirelens', 0o444), 'it is read-only'],
    [notes, 'something other than a Wirelens capture'],
  ]) {
    const before = read(path);
    for (const args of [
      ['call', server.url, ...ADD],
      ['tap', server.url],
    ]) {
      const outcome = await cli([...args, '--save', path], { timeout: 10_000 }).outcome();
      expect(outcome).toMatchObject({ status: 2, stderr: expect.stringContaining(reason) });
    }
    expect(read(path)).toBe(before);
  }
  expect(server.received).toEqual([]);
});

test('modes and links stay, and a new file is private', async ({ cli, serve }, info) => {
  const { url } = await serve(startSessionMcp());
  const [shared, twin] = [oldCapture(info, 'shared.wirelens', 0o640), oldCapture(info, 'twin.wirelens')];
  const [link, hardLink, dangling, fresh] = ['link', 'hard', 'dangling', 'fresh'].map((name) =>
    info.outputPath(name),
  );
  fs.symlinkSync('shared.wirelens', link);
  fs.symlinkSync('fresh', dangling);
  fs.linkSync(twin, hardLink);
  for (const path of [link, hardLink, dangling])
    expect(await cli(['call', url, ...ADD, '--save', path]).ended).toBe(0);
  for (const path of [shared, twin, fresh]) expect(read(path)).toMatch(/4044[^]*"end","count":\d+\}\n$/);
  expect([link, dangling].map((path) => fs.readlinkSync(path))).toEqual(['shared.wirelens', 'fresh']);
  expect([shared, twin, fresh].map(modeOf)).toEqual([0o640, 0o644, 0o600]);
});

test('a tap that was killed is added to, by one tap at a time', async ({ cli, app, serve }, info) => {
  const { url } = await serve(startSessionMcp());
  const path = info.outputPath('tap.wirelens');
  const first = cli(['tap', url, '--save', path]);
  await addThrough(first, 44);
  await expect.poll(() => fs.existsSync(path) && read(path)).toContain('4044');
  expect(await cli(['tap', url, '--save', path], { timeout: 10_000 }).outcome()).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(`process ${first.process.pid} is saving to it`),
  });
  await first.stop('SIGKILL');
  const before = read(path);

  const second = cli(['tap', url, '--save', path]);
  await addThrough(second, 55);
  expect(await second.stop('SIGINT')).toBe(0);
  expect([read(path).slice(0, before.length), modeOf(path)]).toEqual([before, 0o600]);
  await app.openFile('tap.wirelens', fs.readFileSync(path));
  expect(await app.operations()).toMatchObject(
    ['4044', '4055'].map((sum) => ({ output: expect.stringContaining(sum) })),
  );
});

/** A stdio tap that has passed one request with this id, and its answer. */
async function stdioTapAfter(cli, path, id) {
  const tap = cli(['tap', '--save', path, ...dashes(stdioMcp())]);
  tap.process.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', id, method: 'ping' })}\n`);
  await expect.poll(() => tap.stdout).toContain(id);
  return tap;
}

function leave(tap) {
  tap.process.stdin.end();
  return tap.outcome();
}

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

test('the file that stdout goes to is refused', async ({ serve }, info) => {
  const { url } = await serve(startSessionMcp());
  const path = info.outputPath('out');
  const args = [process.execPath, BIN, 'call', url, ...ADD, '--save', path];
  const failure = await new Promise((done) =>
    execFile('sh', ['-c', 'exec "$@" > "$0"', path, ...args], done),
  );
  expect(failure).toMatchObject({ code: 2, message: expect.stringContaining('output goes there too') });
});

test('a tap whose disk is full goes on passing traffic, keeps the file whole, and fails', async ({
  serve,
}, info) => {
  const { url } = await serve(startSessionMcp());
  const path = oldCapture(info);
  const tap = withRoom(Buffer.byteLength(OLD), ['tap', url, '--save', path]);
  try {
    let said = '';
    for (const stream of [tap.stdout, tap.stderr]) stream.on('data', (text) => (said += text));
    await expect.poll(() => said).toContain('Point the client at');
    const through = { tapUrl: () => /Point the client at (\S+)/.exec(said)[1] };
    await addThrough(through, 44);
    await expect.poll(() => said).toContain('is no longer saved');
    expect(await addThrough(through, 55)).toContain('4055');
  } finally {
    tap.kill('SIGINT');
  }
  await expect.poll(() => tap.exitCode).toBe(2);
  expect(read(path)).toContain(OLD.slice(0, OLD.lastIndexOf('{')));
  expect(read(path)).toMatch(/\}\n$/);
});

test('a small file that unpacks to gigabytes is refused', async ({ cli }, info) => {
  const path = info.outputPath('huge.har.gz');
  const padding = gzipSync(Buffer.alloc(5e7, 'a'));
  const start = gzipSync('{"log":{"entries":[{"response":{"content":{"text":"');
  fs.writeFileSync(path, Buffer.concat([start, ...Array(100).fill(padding)]));
  expect(await cli(['check', path], { timeout: 50_000, killSignal: 'SIGKILL' }).outcome()).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('The file holds over 2'),
  });
});
