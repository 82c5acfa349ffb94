/** However much passes, the tap stays small and its traffic goes on. */
import { mkdirSync, readdirSync } from 'node:fs';
import { withRoomFor } from '../support/cli';
import { expect, test } from '../support/fixtures';

const ECHOING_TAP = ['tap', '--port', '0', '--', 'cat'];
const CALL = '{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"add"}}\n';

// A tap that kept 200 bytes of each call would die.
test('75,000 calls pass under a 24 MB heap, and leave no file behind', async ({ cli }, info) => {
  const folder = info.outputPath('temporary');
  mkdirSync(folder);
  const env = {
    ...process.env,
    TMPDIR: folder,
    NODE_OPTIONS: '--max-old-space-size=24 --max-semi-space-size=4',
  };
  const tap = cli(ECHOING_TAP, { env });
  tap.process.stdin.end(CALL.repeat(75_000));
  expect([await tap.ended, tap.stdout.length]).toEqual([0, CALL.length * 75_000]);
  expect(tap.stderr).not.toContain('wirelens:');
  expect(readdirSync(folder)).toEqual([]);
});

test('a full disk ends the recording, and not the traffic', async ({ cli }) => {
  const tap = cli(ECHOING_TAP, withRoomFor(512_000));
  const calls = CALL.replace('add', 'x'.repeat(1000)).repeat(200);
  let sent = '';
  // The tap learns of a failed write only as more passes.
  function saidAfterMore() {
    tap.process.stdin.write(calls);
    sent += calls;
    return tap.stderr;
  }
  await expect
    .poll(saidAfterMore, { intervals: [50] })
    .toMatch(/has stopped recording, since a temporary file .* Traffic still passes/);
  tap.process.stdin.end(calls);
  expect([await tap.ended, tap.stdout === sent + calls]).toEqual([0, true]);
});
