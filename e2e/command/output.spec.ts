import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { startSessionMcp } from '../servers';
import { BIN } from '../support/cli';
import { expect, test } from '../support/fixtures';

const ADD = ['tools/call', '{"name":"add","arguments":{"a":4000,"b":44}}'];

/** Runs a line of shell, in which "$@" is the command. */
async function inShell(line, args) {
  const shell = spawn('sh', ['-c', line, 'sh', process.execPath, BIN, ...args], { timeout: 20_000 });
  const [stderr, [status]] = await Promise.all([text(shell.stderr), once(shell, 'close')]);
  return { status, stderr };
}

test.skip(!existsSync('/dev/full'), 'It takes a device that is always full.');

test('every command fails, and says why, when its output cannot be written', async ({ serve }) => {
  const { url } = await serve(startSessionMcp());
  for (const args of [['call', url, ...ADD], ['check', url], ['--help'], ['tap', url], ['--port', '0']]) {
    expect(await inShell('exec "$@" > /dev/full', args)).toEqual({
      status: 2,
      stderr: expect.stringContaining('wirelens: stdout cannot be written: no space left on device.'),
    });
  }
  expect((await inShell('exec "$@" 2> /dev/full', ['call', url, ...ADD])).status).toBe(2);
});

test('output that a size limit cuts short is a failure', async ({ serve }, info) => {
  const { url } = await serve(startSessionMcp());
  const line = `ulimit -f 1; exec "$@" > '${info.outputPath('tools.json')}'`;
  expect(await inShell(line, ['call', url, 'tools/list'])).toEqual({
    status: 2,
    stderr: expect.stringContaining('stdout cannot be written: file too large.'),
  });
});

test('a reader that leaves early is no failure', async ({ cli, serve }) => {
  const run = cli(['call', (await serve(startSessionMcp())).url, ...ADD]);
  run.process.stdout.destroy();
  expect(await run.outcome()).toMatchObject({ status: 0, stderr: expect.not.stringContaining('wirelens:') });
});
