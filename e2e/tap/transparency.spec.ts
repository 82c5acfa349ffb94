/** Plays generated conversations directly and through a tap, and compares what each end saw. */
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { buffer } from 'node:stream/consumers';
import fc from 'fast-check';
import { BIN } from '../support/cli';
import { expect, test } from '../support/fixtures';
import { conversations } from '../support/tap/http-conversations';
import { play } from '../support/tap/play';

const SEED = 20_260_728;

test('HTTP and WebSocket: both ends see the bytes, ends and resets that they would see directly', async ({
  cli,
  serve,
}) => {
  const listener = await serve(createServer({ allowHalfOpen: true }).listen(0, '127.0.0.1'));
  if (!listener.listening) await once(listener, 'listening');
  const { port } = listener.address();
  const tap = cli(['tap', `http://127.0.0.1:${port}`, '--port', '0']);
  const tapPort = Number(new URL(await tap.tapUrl()).port);
  await fc.assert(
    fc.asyncProperty(conversations(`127.0.0.1:${port}`), async (steps) => {
      const direct = await play(steps, port, listener);
      // Playwright would report each of 600 `expect`s as a step, which costs more than the traffic.
      assert.ok(!direct.arrived.includes(false));
      assert.deepEqual(await play(steps, tapPort, listener), direct);
    }),
    { seed: SEED, numRuns: 300, endOnFailure: true },
  );
  expect(tap.stderr).toBe('');
});

/** Echoes stdin to both outputs, and then ends as its argument says. */
const ECHO = `
  const { readFileSync, writeFileSync } = require('fs');
  const [input, ending] = [readFileSync(0), process.argv[1]];
  for (const output of [1, 2]) writeFileSync(output, input);
  if (ending.startsWith('SIG')) process.kill(process.pid, ending);
  else process.exitCode = Number(ending);`;

async function outcomeOf(args, input) {
  const child = spawn(process.execPath, args);
  child.stdin.end(input);
  const [stdout, stderr, [code, signal]] = await Promise.all([
    buffer(child.stdout),
    buffer(child.stderr),
    once(child, 'exit'),
  ]);
  const said = stderr.toString('latin1').replace(/^Wirelens is at .*\n/, '');
  return { stdout: stdout.toString('latin1'), said, code, signal };
}

test('stdio: the client sees the bytes and the exit that it would see directly', async () => {
  const piece = fc.oneof(fc.uint8Array({ size: 'medium' }), fc.constantFrom('\n', '\r\n', '{"id":1}\n'));
  const input = fc.array(piece).map((pieces) => Buffer.concat(pieces.map((bytes) => Buffer.from(bytes))));
  await fc.assert(
    fc.asyncProperty(input, fc.nat(255), async (bytes, ending) => {
      const server = ['-e', ECHO, String(ending)];
      const [direct, tapped] = await Promise.all([
        outcomeOf(server, bytes),
        outcomeOf([BIN, 'tap', '--port', '0', '--', process.execPath, ...server], bytes),
      ]);
      expect(tapped).toEqual(direct);
    }),
    {
      seed: SEED,
      numRuns: 6,
      endOnFailure: true,
      examples: ['SIGTERM', 'SIGKILL'].map((signal) => [Buffer.from('last words'), signal]),
    },
  );
});
