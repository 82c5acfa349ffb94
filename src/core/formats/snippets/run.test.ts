import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';
import fc from 'fast-check';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { asCurl, asFetch, type SnippetRequest } from './write';

const hasCurl = spawnSync('bash', ['-c', 'curl --version']).status === 0;
// Optimising fetch’s HTTP parser, which is WebAssembly, would take a third of each run.
const NODE_ARGS = ['--input-type=module', '--liftoff-only'];
const RUNNERS = [
  { name: 'curl', write: asCurl, program: 'bash', args: [], isMissing: !hasCurl, numRuns: 40 },
  { name: 'fetch', write: asFetch, program: process.execPath, args: NODE_ARGS, numRuns: 6 },
];

let origin: string;
let received: { request: IncomingMessage; body: Buffer } | undefined;
let endResponse: (() => void) | undefined;

/** A response ends only once the snippet has printed its start, so every run also shows that it streams. */
const server = createServer(async (request, response) => {
  received = { request, body: await buffer(request) };
  endResponse = () => response.end();
  if (request.method === 'HEAD') response.end();
  else response.write('data: first');
});

beforeAll(async () => {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
});
afterAll(() => void server.close());

describe.each(RUNNERS)(
  'a $name snippet',
  { timeout: 60_000 },
  ({ write, program, args, isMissing, numRuns }) => {
    const test = it.skipIf(isMissing);

    async function expectSent(path: string, parts: Partial<SnippetRequest>) {
      const sent = { method: 'POST', url: origin + path, headers: [], body: Buffer.of(), ...parts };
      const snippet = write(sent);
      expect(snippet.replaceAll('\n', '')).not.toMatch(/\p{C}/u);
      received = undefined;
      const child = spawn(program, args, { env: { ...process.env, no_proxy: '*' }, timeout: 20_000 });
      child.stdout.on('data', (chunk) => String(chunk).includes('first') && endResponse?.());
      child.stdin.end(snippet);
      expect(await once(child, 'close')).toEqual([0, null]);
      const { request, body } = received!;
      expect([request.method, origin + request.url]).toEqual([sent.method, new URL(sent.url).href]);
      expect(body.toString('hex')).toBe(Buffer.from(sent.body).toString('hex'));
      expect(request.headers['content-type']).toBe(
        new Headers(sent.headers).get('content-type') ?? undefined,
      );
      for (const [name, value] of sent.headers) expect(request.headers[name]).toBe(value);
    }

    test.for([
      ['shell syntax', Buffer.from('\'"$(echo a) `echo b` !! \\n %s é')],
      ['a file name', Buffer.from('@missing-file')],
      ['controls', Buffer.from("\uFEFFa\r\n\x1B[31m\x9B\u202E'!\\\n")],
      ['invalid UTF-8', Buffer.of(0xff, 0x61, 0xc3)],
      ['NUL', Buffer.from("-v\0a1%s\\c'\n")],
      ['more than an argument holds', Buffer.alloc(200_000, 'x')],
    ] as const)('sends a body of %s', async ([, body]) => {
      await expectSent('/', { body, headers: [['content-type', 'application/json']] });
    });

    test.for(['GET', 'HEAD', 'DELETE'])('sends a %s with an awkward address and headers', async (method) => {
      const headers = Object.entries({ 'x-empty': '', "x-'`$": '"$(echo a)" é\t!' });
      await expectSent("/a b/it's?x[1-2]={a,b}&$y=!", { method, headers });
    });

    test('sends any bytes', async () => {
      const text = fc.string({ unit: 'binary' }).map((value) => Buffer.from(value));
      await fc.assert(
        fc.asyncProperty(fc.oneof(fc.uint8Array(), text), fc.string(), (body, value) =>
          expectSent(`/?q=${value.replaceAll('#', '')}`, { body, headers: [['x-any', value.trim()]] }),
        ),
        { seed: 1, numRuns, endOnFailure: true },
      );
    });
  },
);
