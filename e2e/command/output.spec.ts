/** The command when its output or its file cannot be written. */
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { startSessionMcp } from '../servers';
import { withRoomFor } from '../support/cli';
import { ADD } from '../support/command-line';
import { expect, test } from '../support/fixtures';

const failure = (reason) => ({ status: 2, stderr: expect.stringContaining(reason) });

let url;
test.beforeEach(async ({ serve }) => {
  ({ url } = await serve(startSessionMcp()));
});

test('every command fails, and says why, when its output cannot be written', async ({ cli }) => {
  test.skip(!existsSync('/dev/full'), 'It takes a device that is always full.');
  for (const args of [['call', url, ...ADD], ['check', url], ['--help'], ['tap', url], ['--port', '0']]) {
    expect(await cli(args, { shell: 'exec "$@" > /dev/full' }).outcome()).toMatchObject(
      failure('wirelens: stdout cannot be written: no space left on device.'),
    );
  }
  expect(await cli(['call', url, ...ADD], { shell: 'exec "$@" 2> /dev/full' }).ended).toBe(2);
});

test('output that a size limit cuts short is a failure', async ({ cli }, info) => {
  const shell = `ulimit -f 1; exec "$@" > '${info.outputPath('tools.json')}'`;
  expect(await cli(['call', url, 'tools/list'], { shell }).outcome()).toMatchObject(
    failure('stdout cannot be written: file too large.'),
  );
});

test('a reader that leaves early is no failure', async ({ cli }) => {
  const call = cli(['call', url, ...ADD]);
  call.process.stdout.destroy();
  expect(await call.outcome()).toMatchObject({ status: 0, stderr: expect.not.stringContaining('wirelens:') });
});

test('--save on a full disk leaves the file as it was, and nothing beside it', async ({ cli }, info) => {
  const old = readFileSync(new URL('../fixtures/capture-v1.wirelens', import.meta.url), 'utf8');
  const path = info.outputPath('old.wirelens');
  writeFileSync(path, old);
  expect(await cli(['call', url, ...ADD, '--save', path], withRoomFor(1000)).outcome()).toMatchObject(
    failure('written: file too large'),
  );
  expect([readFileSync(path, 'utf8'), readdirSync(info.outputDir)]).toEqual([old, ['old.wirelens']]);
});

test('--save refuses the file that stdout goes to', async ({ cli }, info) => {
  const path = info.outputPath('out');
  const call = cli(['call', url, ...ADD, '--save', path], { shell: `exec "$@" > '${path}'` });
  expect(await call.outcome()).toMatchObject(failure('output goes there too'));
});
