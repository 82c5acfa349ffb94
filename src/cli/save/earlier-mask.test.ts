import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { opened } from '../../../e2e/fixtures/files';
import { call, callOverSse, line, result, stdio } from '../../../e2e/support/tap/log-entries';
import { outputs, saved, scratch, startSaving, textOf } from '../../../e2e/support/tap/saving';
import { withPrefix } from '../../core/grpc/messages';
import { statusTrailers } from '../../core/grpc/status';
import { Json } from '../../core/json/json';
import { messageBytes } from '../../core/model/exchanges/grpc-frames';

const KEY = 'plum4tree9pie7cake';
const QUOTED = 'fig"4\\nüt9jam';
const V1 = readFileSync(new URL('../../../e2e/fixtures/capture-v1.wirelens', import.meta.url), 'utf8');

const naming = (secrets) => stdio(call(1, secrets), [result(1)]);
const open = (path) => opened(readFileSync(path));
/** A server's line, in chunks that end after each of these texts' first bytes. */
function cutInside(text, ...marks) {
  const bytes = Buffer.from(text);
  const cuts = [0, ...marks.map((mark) => bytes.indexOf(mark) + 1), bytes.length];
  return cuts.slice(1).map((end, index) => [bytes.subarray(cuts[index], end)]);
}

describe.each(['tap.wirelens', 'tap.wirelens.gz', 'tap.har', 'tap.har.gz'])('%s', (name) => {
  it('loses each form of a secret that a later run shows, and nothing else', async () => {
    const path = scratch(name);
    const text = (key, quoted) => `use ${key}, ${quoted} or ${btoa(`all you need is ${key} today`)}`;
    const chunks = cutInside(result(1, text(KEY, QUOTED)), 'pie7', 'ü', 'HJlZ');
    await saved(path, stdio(call(1, { note: KEY, password: 'first-secret-1' }), ...chunks));
    const before = await (await open(path)).engine.rows({});
    await saved(path, naming({ apiKey: KEY, token: QUOTED }));

    const app = await open(path);
    expect([outputs(app), app.remarks]).toEqual([
      [text('MASKED-2'.padEnd(18, '*'), 'MASKED-3'.padEnd(16, '*')), 'answer 1'],
      [],
    ]);
    expect(textOf(path)).not.toMatch(/plum|cake|9jam/);
    const outline = ({ rows }) => rows.slice(0, before.rows.length).map(({ at, size }) => [at, size]);
    expect(outline(await app.engine.rows({}))).toEqual(outline(before));
  });
});

describe.each(['tap.wirelens', 'tap.har'])('%s', (name) => {
  it('loses a secret whose halves lie far apart, and gives its number to no other', async () => {
    const path = scratch(name);
    const [start, end] = cutInside(result(1, `use ${KEY}`), 'um4');
    const long = (id) => call(id, { text: 'x '.repeat(140_000) });
    await saved(path, stdio(call(1), start, long(2), long(3), end));
    await saved(path, [], [[KEY, 'API_KEY']]);
    await saved(path, naming({ password: 'other-secret-2' }));
    expect(outputs(await open(path))[0]).toBe('use MASKED-1**********');
    expect(textOf(path).match(/(?<=password\\":\\")MASKED-\d+|cake/g)).toEqual(['MASKED-2']);
  });

  it('loses one secret after another from addresses, headers and notes while the tap runs', async () => {
    const path = scratch(name);
    const entries = callOverSse(`/messages?shop=${KEY}`);
    entries[0][0].headers.push(['X-Shop', QUOTED]);
    const note = { type: 'note', connection: '', cause: {}, title: 'seen', text: `at ${KEY}`, at: 9 };
    await saved(path, [...entries, [note, Buffer.of()]]);
    const later = stdio(call(1, { apiKey: KEY }), call(2, { token: QUOTED }));
    async function* traffic() {
      yield* later.slice(0, -1);
      await expect.poll(() => textOf(path)).not.toContain(KEY);
      yield later.at(-1);
    }
    await (
      await startSaving(path, traffic())
    )();
    const app = await open(path);
    expect([outputs(app)[0], app.remarks]).toEqual(['answer 1', []]);
    expect(textOf(path)).not.toMatch(/plum|9jam/);
    expect(textOf(path)).toContain('at MASKED-1');
  });

  it('loses a secret from gRPC’s compressed messages, metadata and status', async () => {
    const path = scratch(name);
    const url = 'http://a.test/lf.a2a.v1.A2AService/SendStreamingMessage';
    const json = JSON.stringify({ message: { parts: [{ text: `use ${KEY}` }] } });
    const from = (side) => withPrefix(gzipSync(messageBytes({ url, from: side }, json).subarray(5)), true);
    const headers = Object.entries({
      'content-type': 'application/grpc',
      'grpc-encoding': 'gzip',
      'trace-bin': btoa(`\0\u0001${KEY}`),
    });
    const details = [{ '@type': 'type.googleapis.com/google.rpc.DebugInfo', detail: KEY }];
    const trailers = statusTrailers(Json.parse(JSON.stringify({ code: 3, message: QUOTED, details })));
    const entries: [object, Uint8Array?][] = [
      [{ type: 'request', connection: '', cause: {}, method: 'POST', url, headers }, from('client')],
      [{ type: 'response', status: 200, statusText: 'OK', headers }],
      [{ type: 'chunk' }, Buffer.concat([from('server'), from('server')])],
      [{ type: 'close', by: 'server', trailers }],
    ];
    await saved(
      path,
      entries.map(([seen, bytes = Buffer.of()], at) => [{ ...seen, exchange: 1, at }, bytes]),
    );
    await saved(path, naming({ apiKey: KEY, token: QUOTED }));
    const texts = (await (await open(path)).rows('')).map(({ text }) => text).join('\n');
    expect(texts.match(/use MASKED-1\*|"detail":"MASKED-1\*/g)).toHaveLength(4);
    expect(texts + textOf(path)).not.toMatch(/plum|9jam/);
    expect(textOf(path)).not.toContain(headers[2][1]);
  });

  it('is not written again for secrets that are only words of its format', async () => {
    const path = scratch(name);
    await saved(path, naming({ apiKey: KEY }));
    const { ino } = statSync(path);
    const given = [KEY, 'wirelens', 'Wirelens', 'relay', 'chunk', 'websocket'].map((word) => [word, 'TOKEN']);
    await saved(path, [], given);
    expect(statSync(path).ino).toBe(ino);
  });
});

it.each(['tap.otlp.json', 'tap.otlp.json.gz'])('masks the spans of an earlier run in %s', async (name) => {
  const path = scratch(name);
  const read = line({ id: 1, method: 'resources/read', params: { uri: `shop://${KEY}/a` } });
  await saved(path, stdio(read, [result(1)], call(QUOTED), [result(QUOTED)]));
  const spans = () => JSON.parse(textOf(path)).resourceSpans[0].scopeSpans[0].spans;
  const before = JSON.stringify(spans());
  await saved(path, naming({ apiKey: KEY, token: QUOTED }));
  expect(JSON.stringify(spans().slice(0, -1))).toBe(
    before.replaceAll(KEY, 'MASKED-1').replaceAll(JSON.stringify(QUOTED).slice(1, -1), 'MASKED-2'),
  );
});

it('changes only the secret in a capture of version 0.1, with its line ends and a damaged line', async () => {
  const path = scratch('old.wirelens');
  const [first, ...records] = V1.trimEnd().split('\n').slice(0, -1);
  const note = (text) => JSON.stringify({ at: 0, type: 'note', text, unknown: [1, { text }] });
  const file = (inText, inBytes) => [first, note(inText), `{"at":1,"te ${inBytes}`, ...records].join('\r\n');
  writeFileSync(path, `${file(KEY, KEY)}\r\n`);
  await saved(path, naming({ apiKey: KEY }));
  const [standIn] = /(?<=apiKey\\":\\")MASKED-\d+(?=\*+\\"\}\}\}\\n"[^\n]*\n[^\n]*answer 1)/.exec(
    textOf(path),
  );
  const expected = file(standIn, standIn.padEnd(KEY.length, '*')).replace('"version":1', '"version":2');
  expect(textOf(path).slice(0, expected.length)).toBe(expected);
  expect(readdirSync(dirname(path)).filter((name) => !name.endsWith('.lock'))).toEqual(['old.wirelens']);
});
