import { brotliCompressSync } from 'node:zlib';
import fc from 'fast-check';
import { deflate, gzip } from 'pako';
import { expect, it, onTestFinished, vi } from 'vitest';
import { BatchMask } from '../../../../cli/save/batch-mask';
import { withPrefix } from '../../../grpc/messages';
import { statusText, statusTrailers } from '../../../grpc/status';
import { Json } from '../../../json/json';
import { messageBytes, messageFrame } from '../../../model/exchanges/grpc-frames';
import { LIMITS } from '../../../model/limits';
import { Capture } from '../../capture';
import { CaptureMask } from '../capture-mask';
import { maskHeader } from '../mask-record';
import { loadGrpcMasking } from './index';
import { Secrets } from '../secrets';

const url = 'http://agent.invalid/lf.a2a.v1.A2AService/SendStreamingMessage';
const GRPC = ['content-type', 'application/grpc'];
const KNOWN = 'Zq8-known-välue"71';
const base64 = (text) => Buffer.from(text).toString('base64');

const said = (...parts) => messageBytes({ url, from: 'server' }, JSON.stringify({ message: { parts } }));
const compressed = (message, compress = gzip) => withPrefix(compress(message.subarray(5)), true);
const headersOf = (encoding = 'gzip') => [GRPC, ['grpc-encoding', encoding]];
const frameOf = (bytes, encoding?) =>
  messageFrame({ url, from: 'server', headers: headersOf(encoding) }, bytes);
const partsIn = (bytes, encoding?) => JSON.parse(frameOf(bytes, encoding).text).message.parts;

function entriesFor(body, size, encoding?) {
  const chunks = Array.from({ length: Math.ceil(body.length / size) }, (_, index) => [
    { type: 'chunk', exchange: 1 },
    body.subarray(index * size, (index + 1) * size),
  ]);
  return [
    [{ type: 'request', exchange: 1, url, headers: [GRPC], cause: {} }, new Uint8Array(0)],
    [{ type: 'response', exchange: 1, headers: headersOf(encoding) }, new Uint8Array(0)],
    ...chunks,
    [{ type: 'close', exchange: 1, by: 'server' }, new Uint8Array(0)],
  ];
}

/** The body as the store holds it at the end, and after each chunk. */
async function stored(
  body,
  { size = 1e9, encoding = 'gzip', secrets = new Secrets({ values: [KNOWN] }) } = {},
) {
  const capture = new Capture();
  const mask = new CaptureMask(capture, secrets);
  const [segments, history] = [[], []];
  const store = async (step) => {
    for (const index of step.segments) segments[index] = await mask.segment(index);
    history.push(Buffer.concat(segments));
    return history.at(-1);
  };
  for (const entry of entriesFor(body, size, encoding)) {
    capture.append(...entry);
    await store(await mask.step());
  }
  return {
    bytes: history.at(-1),
    history,
    rescan: async () => store(await mask.stepBack(0, capture.length)),
  };
}

const MESSAGE = said(
  { text: `it is ${KNOWN}.\nDB_PASSWORD="hunter2-wide"` },
  { data: { password: 'córrect horse', pin: 1, user: { password: 987_654_321, name: 'Ada' } } },
  { raw: base64('\0\u0001 token=f00dfeed77aa99'), metadata: { secret: 'shh-metadata-1' } },
  { text: 'ends with token=abc123def456', mediaType: 'text/plain' },
);

it('masks known values, named ones, numbers and bytes, and leaves a message that decodes', async () => {
  const { bytes } = await stored(MESSAGE);
  const masked = expect.stringMatching(/^MASKED-\d\**$/);
  expect(bytes).toHaveLength(MESSAGE.length);
  const [text, data, raw, last] = partsIn(bytes);
  expect(text.text).toMatch(/^it is MASKED-\d\*+\.\nDB_PASSWORD="MASKED-\d\*+"$/);
  expect(data.data).toEqual({ password: masked, pin: 1, user: { password: -0, name: 'Ada' } });
  expect([atob(raw.raw), raw.metadata]).toEqual([
    expect.stringMatching(/ token=MASKED-\d\*+$/),
    { secret: masked },
  ]);
  expect(last).toEqual({ text: expect.stringMatching(/token=MASKED-\d\*+$/), mediaType: 'text/plain' });
  expect((await stored(bytes)).bytes).toEqual(bytes);
});

it.each([1, 7, 50])('gives the same in chunks of %i bytes, and never stores a named value', async (size) => {
  const { bytes, history } = await stored(MESSAGE, { size });
  const unnumbered = (body) => frameOf(body).text.replace(/MASKED-\d|"raw":"[^"]*"/g, '');
  expect(unnumbered(bytes)).toBe(unnumbered((await stored(MESSAGE)).bytes));
  expect(history.filter((body) => /rrect|shh-met/.test(body.toString()))).toEqual([]);
});

it('masks what is under the user’s keys', async () => {
  const { bytes } = await stored(said({ data: { email: ['a@b.example', 12_345], n: 1 } }), {
    secrets: new Secrets({ keys: ['email'] }),
  });
  expect(partsIn(bytes)).toEqual([{ data: { email: ['MASKED-1***', -0], n: 1 } }]);
});

it.each([
  ['gzip', gzip],
  ['deflate', deflate],
])('masks inside %s, also a secret that is learned later', async (encoding, compress) => {
  const message = compressed(
    said({ data: { password: 'k3jH8s-0aPq1zX9w', note: 'r7Yt2mQx9Lp4Vb6N' } }),
    compress,
  );
  const secrets = new Secrets();
  const { bytes, rescan } = await stored(message, { encoding, secrets, size: 30 });
  expect(bytes).toHaveLength(message.length);
  expect(partsIn(bytes, encoding)[0].data).toEqual({
    password: 'MASKED-1********',
    note: 'r7Yt2mQx9Lp4Vb6N',
  });
  secrets.known.learn('r7Yt2mQx9Lp4Vb6N', 'later', 'given');
  expect(partsIn(await rescan(), encoding)[0].data.note).toBe('MASKED-2********');
});

it.each([
  ['that is cut off', said({ data: { password: 'k3jH8s-0aPq1zX9w' } }).subarray(0, -3)],
  ['that is JSON', withPrefix(Buffer.from('{"password":"k3jH8s-0aPq1zX9w"}'))],
  ['without a prefix', Buffer.from('password=k3jH8s-0aPq1zX9w')],
  ['in an unknown field', withPrefix(Buffer.from('\x4a\x19password=k3jH8s-0aPq1zX9w'))],
  [
    'that only claims to be compressed',
    withPrefix(said({ data: { password: 'k3jH8s-0aPq1zX9w' } }).subarray(5), true),
  ],
])('masks a message %s', async (_, body) => {
  const { bytes } = await stored(body);
  expect([bytes.length, bytes.includes('k3jH8s')]).toEqual([body.length, false]);
});

it('masks a message of megabytes that comes in pieces', async () => {
  const body = said(
    { text: `${'. '.repeat(600_000)}token=abc123def456`, mediaType: 'a/b' },
    { data: { password: 'k3jH8s-0aPq1zX9w' } },
  );
  const [first, second] = partsIn((await stored(body, { size: body.length - 20 })).bytes);
  expect([first.text.slice(-18), first.mediaType, second.data.password]).toEqual([
    'token=MASKED-1****',
    'a/b',
    'MASKED-2********',
  ]);
});

it.each([
  ['plain', (message) => message],
  ['compressed', (message) => compressed(message, (bytes) => gzip(bytes, { level: 0 }))],
])('stores nothing of a large %s message until it has ended, or is cut off', async (_, pack) => {
  const filler = { text: '. '.repeat(550_000) };
  const body = pack(said(filler, { data: { password: 'k3jH8s-0aPq1zX9w' } }, { text: 'x '.repeat(40) }));
  const { bytes, history } = await stored(body, { size: body.length - 30 });
  expect([history[2].length, history[2].subarray(5).some(Boolean)]).toEqual([body.length - 30, false]);
  expect(partsIn(bytes).slice(0, 2)).toEqual([filler, { data: { password: 'MASKED-1********' } }]);
  const cut = (await stored(body.subarray(0, -30))).bytes;
  expect([cut.includes('k3jH8s'), cut.subarray(5).some(Boolean)]).toEqual([false, true]);
});

it('leaves only zeros of a message in a compression that it cannot read', async () => {
  const message = compressed(MESSAGE, brotliCompressSync);
  const { bytes, history } = await stored(Buffer.concat([message, MESSAGE]), { encoding: 'br', size: 100 });
  expect(history.filter((body) => body.subarray(5, message.length).some(Boolean))).toEqual([]);
  expect(frameOf(bytes.subarray(0, message.length), 'br').problem).toContain('Only zeros are left');
  expect(partsIn(bytes.subarray(message.length), 'br')).toHaveLength(4);
});

it('leaves any message decodable', async () => {
  const text = fc.string({
    unit: fc.constantFrom('token=', 'password', '"', ': ', '\\', '\n', 'à', '😀', 'aB3dE5gH9', KNOWN),
  });
  const property = fc.asyncProperty(
    fc.dictionary(text, fc.oneof(text, fc.integer())),
    text,
    async (data, more) => {
      const { bytes } = await stored(said({ data }, { text: more }));
      expect([frameOf(bytes).problem, bytes.includes(KNOWN)]).toEqual([undefined, false]);
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 60 });
});

it('masks whole messages in a file that is saved batch by batch', async () => {
  const mask = new BatchMask(new Secrets({ values: [KNOWN] }));
  const written = [];
  for (const entry of entriesFor(Buffer.concat([MESSAGE, MESSAGE]), 40))
    written.push(...(await mask.mask([entry], false)));
  const { bytes } = await stored(MESSAGE);
  expect(Buffer.concat(written.map(([, chunk]) => chunk))).toEqual(Buffer.concat([bytes, bytes]));
});

it('saves only zeros of what follows the most that it can hold of a message', async () => {
  const limit = vi.spyOn(LIMITS, 'frameBytes', 'get').mockReturnValue(10 as never);
  onTestFinished(() => limit.mockRestore());
  const mask = new BatchMask(new Secrets());
  const written = [];
  for (const entry of entriesFor(MESSAGE, 20)) written.push(...(await mask.mask([entry], false)));
  const body = Buffer.concat(written.map(([, chunk]) => chunk));
  expect([body.length, body.subarray(20).some(Boolean)]).toEqual([MESSAGE.length, false]);
});

it('masks a status’s message and details, and binary metadata', async () => {
  await loadGrpcMasking();
  const secrets = new Secrets({ values: [KNOWN] });
  const info = {
    '@type': 'type.googleapis.com/google.rpc.ErrorInfo',
    metadata: { api_key: 'k3jH8s-0aPq1zX9w' },
  };
  const trailers = statusTrailers(
    Json.parse(JSON.stringify({ code: 7, message: `not ${KNOWN}`, details: [info] })),
  );
  const masked = trailers.map((header) => maskHeader(header, secrets));
  expect(JSON.parse(statusText(masked))).toMatchObject({
    message: 'not MASKED-1',
    details: [{ metadata: { api_key: 'MASKED-2********' } }],
  });
  expect(atob(masked[2][1])).not.toContain('Zq8');
  expect(atob(maskHeader(['trace-bin', base64(`\0${KNOWN}`)], secrets)[1])).toBe('\0MASKED-1***********');
  maskHeader(['x-token-bin', base64('binary-secret-9')], secrets);
  expect(secrets.text('got binary-secret-9')).not.toContain('binary');
});
