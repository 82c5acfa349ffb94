/** What cannot be searched for secrets is shown, but is neither stored nor exported. */
import { brotliCompressSync, deflateRawSync, deflateSync, gunzipSync, gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { startMock } from '../../../../../e2e/servers/http/mock';
import { startEngine } from '../../../../../e2e/support/in-process/engine';
import { tabOn } from '../../../../../e2e/support/in-process/tab';
import { mcpMock, textResult } from '../../../../../e2e/support/wire';
import { BatchMask } from '../../../../cli/save/batch-mask';
import { Capture } from '../../../capture/capture';
import { CaptureMask } from '../../../capture/masking/capture-mask';
import { asCharacters } from '../../../capture/masking/known/spellings';
import { Secrets } from '../../../capture/masking/secrets';
import { Unsearchable } from '../../../capture/masking/unsearchable';
import { readRecording } from '../../../formats/read-recording';
import { withPrefix } from '../../../grpc/messages';

const answer = (id = 1) =>
  JSON.stringify({ jsonrpc: '2.0', id, result: textResult('The login is password=k3jH8s-0aPq1zX9w') });
const ANSWER = Buffer.from(answer());
const GZIPPED = gzipSync(ANSWER);
const JSON_TYPE = { 'content-type': 'application/json' };
const NONE = Buffer.alloc(0);

const blanked = (bytes) => Buffer.from(bytes).fill(0, 4);
const cut = (bytes, size) =>
  Array.from({ length: Math.ceil(bytes.length / size) }, (_, at) =>
    bytes.subarray(at * size, (at + 1) * size),
  );

/** An exchange's bytes as the store and an export have them. A tap's file must agree, though it gets them one record at a time. */
async function kept(chunks, headers, { body = NONE, ...request } = {}) {
  const about = { method: 'POST', url: 'http://a.invalid/', headers: [], cause: {}, ...request };
  const entries = [
    [{ type: 'request', exchange: 1, ...about }, body],
    [{ type: 'response', exchange: 1, headers: Object.entries(headers) }, NONE],
    ...chunks.map((bytes) => [{ type: 'chunk', exchange: 1 }, bytes]),
    [{ type: 'close', exchange: 1, by: 'server' }, NONE],
  ];
  const [capture, batches, saved] = [new Capture(), new BatchMask(new Secrets()), []];
  const mask = new CaptureMask(capture, new Secrets());
  for (const entry of entries) {
    capture.append(...entry);
    await mask.step();
    saved.push(...(await batches.mask([entry], false)).map(([, bytes]) => bytes));
  }
  await mask.stepBack(0, capture.length);
  const stored = Buffer.from(await mask.segment(0));
  expect(Buffer.concat(saved)).toEqual(stored);
  return stored;
}

it.each([
  ['gzip', GZIPPED, JSON_TYPE],
  ['gzip in an event stream', GZIPPED, { 'content-type': 'text/event-stream' }],
  ['gzip without a type', GZIPPED, {}],
  ['gzip twice, declared once', GZIPPED, { ...JSON_TYPE, 'content-encoding': 'gzip' }],
  ['gzip that passes for gRPC', GZIPPED, { 'content-type': 'application/grpc' }],
  ['deflate', deflateSync(ANSWER), JSON_TYPE],
  ['bare deflate', deflateRawSync(ANSWER), JSON_TYPE],
  ['br', brotliCompressSync(ANSWER), JSON_TYPE],
  ['an unknown coding', GZIPPED, { 'content-type': 'application/octet-stream', 'content-encoding': 'br, x' }],
])('keeps only the start of a response in %s', async (_, body, headers) => {
  expect(await kept([body], headers)).toEqual(blanked(body));
  expect((await kept(cut(body, 3), headers)).subarray(24).some(Boolean)).toBe(false);
});

it('does the same for a request, and for single messages among plain ones', async () => {
  expect(await kept([], {}, { body: GZIPPED })).toEqual(blanked(GZIPPED));
  const [plain, lf] = [Buffer.from('{"id":2}\n'), Buffer.from('\n')];
  for (const channel of ['websocket', 'stdio'])
    expect(await kept([plain, Buffer.concat([GZIPPED, lf]), plain], {}, { channel })).toEqual(
      Buffer.concat([plain, blanked(GZIPPED), lf, plain]),
    );
});

it('loses no plain line that shares a chunk with compressed ones, and keeps none of those', async () => {
  const chunk = (packed) =>
    ['Listening\n', packed, '\n{"id":1}\n', packed, '\n{"id":2}\n'].map((part) => Buffer.from(part));
  expect(await kept([Buffer.concat(chunk(GZIPPED))], {}, { channel: 'stdio' })).toEqual(
    Buffer.concat(chunk(blanked(GZIPPED))),
  );
});

it.each([deflateSync, deflateRawSync, brotliCompressSync])(
  'keeps nothing of any compression that follows lines of JSON in their chunk (%#)',
  async (compress) => {
    const chunk = (packed) =>
      ['{"id":1}\n{"id":2}\n', packed, '\n{"id":3}\n', packed, '\n'].map((part) => Buffer.from(part));
    const packed = compress(ANSWER);
    expect(await kept([Buffer.concat(chunk(packed))], {}, { channel: 'stdio' })).toEqual(
      Buffer.concat(chunk(blanked(packed))),
    );
  },
);

it('knows bare deflate, whatever it holds', () => {
  const request = { type: 'request', method: 'POST', exchange: 1, headers: [] };
  const missed = fc
    .sample(fc.lorem({ maxCount: 6, mode: 'sentences' }), { seed: 1, numRuns: 500 })
    .map((text, id) => deflateRawSync(JSON.stringify({ jsonrpc: '2.0', id, result: text.slice(0, id % 60) })))
    .filter((bytes) => new Unsearchable().blanked(request, bytes) === bytes);
  expect(missed).toEqual([]);
});

it('keeps nothing of the later chunks of a compressed line', async () => {
  expect(await kept([GZIPPED.subarray(0, 50), GZIPPED.subarray(50)], {}, { channel: 'stdio' })).toEqual(
    blanked(GZIPPED),
  );
});

it('is not misled by bytes that look like the start of a line', async () => {
  const packed = Buffer.concat([GZIPPED, Buffer.from('\n{"'), GZIPPED]);
  const image = Buffer.concat([Buffer.from('GIF89a\n'), GZIPPED]);
  expect(await kept([packed, image], {}, { channel: 'websocket' })).toEqual(
    Buffer.concat([blanked(packed), image]),
  );
});

it.each([
  ['little-endian', (text) => Buffer.from(text, 'utf16le')],
  ['big-endian', (text) => Buffer.from(text, 'utf16le').swap16()],
])('keeps UTF-16, %s, and masks the secrets in it', async (_, encode) => {
  const text = `\ufeff错误: 无法登录\r\n${answer()}\r\nTried k3jH8s-0aPq1zX9w again\r\n`;
  const masked = encode(text.replaceAll('k3jH8s-0aPq1zX9w', 'MASKED-1********'));
  for (const size of [1000, 51])
    for (const channel of [undefined, 'stdio'])
      expect(await kept(cut(encode(text), size), JSON_TYPE, { channel })).toEqual(masked);
});

it.each(['Passwört-x91k', 'пароль-x91k7', 'k7密码密码9x1'])('finds the password %s in UTF-16', (password) => {
  const secrets = new Secrets();
  secrets.known.learn(password, 'password', 'given');
  for (const text of [`Tried ${password} again`, `错误${password}错误`]) {
    const bytes = Buffer.from(text, 'utf16le');
    for (const inOrder of [bytes, Buffer.from(bytes).swap16()]) {
      const [span, ...more] = secrets.spansIn(asCharacters(inOrder));
      expect(more).toEqual([]);
      expect(Math.floor(span.start / 2)).toBe(text.indexOf(password));
      expect(Math.ceil((span.start + span.value.length) / 2)).toBe(text.indexOf(password) + password.length);
    }
  }
});

const latin1 = (text) => Buffer.from(text, 'latin1');
const GBK = Buffer.from('c7ebc9d4baf3d4d9cad4'.repeat(8), 'hex');

it.each([
  ['Latin-1 that ends in a NUL', latin1('Accès refusé à la base\0')],
  ['GBK', GBK],
  ['GBK in colour', Buffer.concat([latin1('\x1b[31m'), GBK, latin1('\x1b[m\x0f\0\n')])],
  ['text with one bad byte and one control', latin1('The row \xff has \x01 between its fields\n')],
  ['a progress bar, from the middle of a character', Buffer.from('███░░ 60%\x1b[m\x0f\r\0').subarray(1)],
  ['a JPEG without JFIF', Buffer.concat([Buffer.from('ffd8ffdb004300', 'hex'), GZIPPED])],
  ['an MP4', Buffer.concat([latin1('\0\0\0\x18ftypmp42'), GZIPPED])],
])('keeps %s, in a body and on a channel', async (_, body) => {
  for (const channel of [undefined, 'stdio', 'websocket'])
    expect(await kept([body], { 'content-type': 'text/plain' }, { channel })).toEqual(body);
});

it.each(['grpc+json', 'grpc-web+proto'])('masks inside a compressed message of %s', async (type) => {
  const headers = { 'content-type': `application/${type}` };
  const body = await kept(cut(withPrefix(GZIPPED, true), 30), headers, { headers: Object.entries(headers) });
  expect(gunzipSync(body.subarray(5)).toString()).toBe(
    answer().replace('k3jH8s-0aPq1zX9w', 'MASKED-1********'),
  );
});

it.each([
  ['an image', GZIPPED, { 'content-type': 'image/avif' }],
  ['a sound in an odd coding', GZIPPED, { 'content-type': 'audio/mpeg', 'content-encoding': 'binary' }],
  ['an archive', GZIPPED, { 'content-type': 'application/gzip' }],
  ['a file of any type', GZIPPED, { 'content-type': 'application/octet-stream' }],
  ['an attachment', GZIPPED, { 'content-type': 'text/csv', 'content-disposition': 'attachment' }],
  ['a PNG without a type', Buffer.concat([Buffer.from('\x89PNG\r\n\x1a\n', 'latin1'), GZIPPED]), {}],
  [
    'text whose coding is a charset',
    Buffer.from('<p>请稍后再试</p>'.repeat(30)),
    { 'content-encoding': 'utf-8' },
  ],
  ['GBK whose coding is a charset', GBK, { 'content-type': 'text/html', 'content-encoding': 'gbk' }],
  ['a log in Windows-1252, with colours', Buffer.from('\x1b[1mcafé\b\x07 à côté', 'latin1'), {}],
])('keeps %s', async (_, body, headers) => {
  expect(await kept(cut(body, 50), headers)).toEqual(body);
});

it('shows the true bytes, and says in the review, in each file and after a reload what was left out', async () => {
  let sent;
  const mock = mcpMock({
    'tools/call': ({ body }, res) => res.writeHead(200, JSON_TYPE).end((sent = gzipSync(answer(body.id)))),
  });
  const tab = await tabOn(startMock(mock).then((server) => ({ ...server, url: `${server.url}/mcp` })));
  await tab.call('probe', {});
  await tab.until('failed');
  const told = /compressed with gzip, which was not declared\. Only zeros were kept of it/;
  expect(tab.last().output).toMatch(/which was not declared\. Send/);
  expect((await tab.engine().masked({})).blanked).toBe(1);
  const exported = async (format) => new Response(await tab.engine().exported({ format })).text();
  const har = await exported('har');
  expect(JSON.parse(har).log.entries.at(-1).response.content).toMatchObject({
    text: blanked(sent).toString('base64'),
    comment: expect.stringContaining('could not be searched'),
  });
  for (const file of [har, await exported('wirelens')]) {
    const { engine } = startEngine();
    await engine.load(await readRecording(new Response(file).body));
    expect(engine.operations().at(-1).output).toMatch(told);
  }
  await tab.reload();
  expect(tab.last().output).toMatch(told);
});
