/** Plays generated conversations directly and through a tap, and compares what each end saw. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { buffer } from 'node:stream/consumers';
import fc from 'fast-check';
import { BIN } from '../support/cli';
import { expect, test } from '../support/fixtures';
import { conversations } from '../support/tap/http-conversations';

const SEED = 20_260_728;
/** Only a failure waits this long. */
const PATIENCE_MS = 5000;

/** One end of a connection, and all that it has seen. */
class Peer {
  bytes = '';
  ending = undefined;
  #wake = () => {};

  constructor(socket) {
    this.socket = socket.setNoDelay().setEncoding('latin1');
    socket.on('data', (text) => ((this.bytes += text), this.#wake()));
    socket.on('end', () => ((this.ending ??= 'end'), this.#wake()));
    socket.on('error', () => ((this.ending ??= 'reset'), this.#wake()));
  }

  until(condition) {
    return new Promise((resolve) => {
      const timer = setTimeout(resolve, PATIENCE_MS, false);
      this.#wake = () => condition() && (clearTimeout(timer), resolve(true));
      this.#wake();
    });
  }
}

/** Each step waits until the other end has seen it, so nothing may be held back for what comes later. */
async function play(steps, port, listener) {
  const accepted = once(listener, 'connection');
  const peers = { client: new Peer(connect({ port, host: '127.0.0.1', allowHalfOpen: true })) };
  const sent = { client: 0, server: 0 };
  const arrived = [];
  for (const { from, text, splitAt, ending } of steps) {
    const { socket } = peers[from];
    if (ending === 'reset') socket.resetAndDestroy();
    else if (ending) socket.end();
    else {
      await new Promise((resolve) => socket.write(text.slice(0, splitAt), 'latin1', resolve));
      socket.write(text.slice(splitAt), 'latin1');
      sent[from] += text.length;
    }
    peers.server ??= new Peer((await accepted)[0]);
    const other = peers[from === 'client' ? 'server' : 'client'];
    arrived.push(await other.until(() => (ending ? other.ending : other.bytes.length >= sent[from])));
    if (!arrived.at(-1)) break;
  }
  const seen = Object.values(peers).map(({ bytes, ending }) => ({ bytes, ending }));
  for (const { socket } of Object.values(peers)) socket.destroy();
  return { arrived, seen };
}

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
      expect(direct.arrived).not.toContain(false);
      expect(await play(steps, tapPort, listener)).toEqual(direct);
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
