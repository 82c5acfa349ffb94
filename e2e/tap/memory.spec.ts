/** However much passes, the tap stays small and its traffic goes on. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readdirSync } from 'node:fs';
import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { BIN } from '../support/cli';
import { expect, test } from '../support/fixtures';

const ECHO = ['--', process.execPath, '-e', 'process.stdin.pipe(process.stdout)'];
const CALL = '{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"add"}}\n';

/** Sends a text many times through a tap with a small heap, after the shell has run `limits`. */
async function echoed(piece, times, { limits = 'true', env = {} } = {}) {
  const tap = [process.execPath, '--max-old-space-size=64', BIN, 'tap', '--port', '0', ...ECHO];
  const child = spawn('sh', ['-c', `${limits} && exec "$@"`, 'sh', ...tap], {
    env: { ...process.env, ...env },
  });
  let size = 0;
  child.stdout.on('data', (bytes) => (size += bytes.length));
  const pieces = Readable.from(Array.from({ length: times }, () => piece));
  const [stderr, [status]] = await Promise.all([
    text(child.stderr),
    once(child, 'close'),
    pipeline(pieces, child.stdin).catch(() => 'The size tells.'),
  ]);
  return { status, missing: piece.length * times - size, stderr };
}

test('300,000 calls pass under a 64 MB heap, and leave no file behind', async () => {
  const folder = test.info().outputPath('temporary');
  mkdirSync(folder);
  const outcome = await echoed(CALL.repeat(1000), 300, { env: { TMPDIR: folder } });
  expect(outcome).toEqual({ status: 0, missing: 0, stderr: expect.not.stringContaining('wirelens:') });
  expect(readdirSync(folder)).toEqual([]);
});

test('a full disk ends the recording, and not the traffic', async () => {
  expect(await echoed(CALL.repeat(1000), 100, { limits: 'ulimit -f 1000' })).toEqual({
    status: 0,
    missing: 0,
    stderr: expect.stringMatching(/has stopped recording, since a temporary file .* Traffic still passes/),
  });
});
