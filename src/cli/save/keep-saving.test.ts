import { readFileSync, writeFileSync } from 'node:fs';
import { gzipSync, inflateRawSync } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, it, onTestFinished } from 'vitest';
import { opened } from '../../../e2e/fixtures/files';
import {
  ADDRESS,
  call,
  callOverSse,
  handshake,
  line,
  result,
  stdio,
} from '../../../e2e/support/tap/log-entries';
import { outputs, saved, scratch, startSaving, textOf } from '../../../e2e/support/tap/saving';
import { Secrets } from '../../core/capture/masking/secrets';
import { BatchMask } from './batch-mask';
import { RollingSpans, SPAN_WINDOW } from './rolling-spans';

const V1 = readFileSync(new URL('../../../e2e/fixtures/capture-v1.wirelens', import.meta.url));
const spansIn = (path) => JSON.parse(textOf(path)).resourceSpans[0].scopeSpans[0].spans;

describe.each(['tap.wirelens', 'tap.wirelens.gz', 'tap.har', 'tap.har.gz'])('%s', (name) => {
  it('opens as one capture after a restart, with no stand-in for two secrets', async () => {
    const path = scratch(name);
    await saved(path, stdio(call(1, { password: 'first-secret-1' }), [result(1, 'one')]));
    await saved(path, stdio(call(1, { password: 'other-secret-2' }), [result(1, 'two')]));
    const app = await opened(readFileSync(path));
    expect([outputs(app), app.remarks]).toEqual([['one', 'two'], []]);
    expect(app.engine.connections()).toHaveLength(2);
    expect(textOf(path).match(/MASKED-\d+|secret-\d/g)).toEqual(['MASKED-1', 'MASKED-2']);
  });

  it('holds what an open channel has carried, while the tap runs', async () => {
    const path = scratch(name);
    const long = 'x'.repeat(600_000);
    const finish = await startSaving(path, stdio(call(1), [result(1, long)], call(2), [result(2)], call(3)));
    const states = async () =>
      (await opened(readFileSync(path))).engine.operations().map(({ state }) => state);
    await expect.poll(states).toEqual(['completed', 'completed', expect.stringMatching(/working|submitted/)]);
    await finish();
    expect((await opened(readFileSync(path))).remarks).toEqual([]);
  });

  it.each(['a b c', 'caf\xe9-41d8', '41d8cd98, 41d8cd98'])(
    'keeps the finding that the session id %j has a wrong character',
    async (id) => {
      const path = scratch(name);
      await saved(path, handshake('41d8cd98f00b204e'));
      await saved(path, handshake(id));
      const { findings } = await (await opened(readFileSync(path))).engine.report();
      expect(findings.filter(({ rule }) => rule === 'mcp-session-id-characters')).toMatchObject([
        { count: 1 },
      ]);
      expect(textOf(path)).not.toContain(id);
    },
  );

  it.each(['sessionId=6f1c2a7e-90b3-4d55-8e21-3c7a9b0d4e6f', 'session_id=a1b2c3d'])(
    'joins the calls of HTTP+SSE to their stream, although %s is masked in both',
    async (query) => {
      const path = scratch(name);
      await saved(path, callOverSse(`/messages?${query}`));
      expect(outputs(await opened(readFileSync(path)))).toEqual(['answer 1']);
      expect(textOf(path)).not.toContain(query);
    },
  );

  it('goes on from a file that was cut in the middle of a line', async () => {
    const path = scratch(name);
    await saved(path, stdio(call(1), [result(1, 'one')]));
    await saved(path, stdio(call(1), [result(1, 'lost')]));
    const cut = textOf(path).slice(0, textOf(path).indexOf('lost'));
    writeFileSync(path, name.endsWith('.gz') ? gzipSync(cut).subarray(0, -8) : cut);
    await saved(path, stdio(call(1), [result(1, 'three')]));
    const app = await opened(readFileSync(path));
    expect([outputs(app).filter((text) => /^(one|three)$/.test(text)), app.remarks]).toEqual([
      ['one', 'three'],
      [],
    ]);
  });
});

it('writes one gzip member, which is all that a browser reads', async () => {
  const path = scratch('tap.wirelens.gz');
  for (const id of [1, 2]) await saved(path, stdio(call(id), [result(id)]));
  expect(String(inflateRawSync(readFileSync(path).subarray(10)))).toBe(textOf(path));
});

it.each([
  ['as it was written', V1],
  ['with CRLF', String(V1).replaceAll('\n', '\r\n')],
  ['in UTF-16', Buffer.from(`\uFEFF${String(V1)}`, 'utf16le')],
  ['gzipped', gzipSync(V1)],
])('adds to a capture of version 0.1 %s', async (_form, bytes) => {
  const path = scratch('old.wirelens');
  writeFileSync(path, bytes);
  await saved(path, stdio(call(1), [result(1)]));
  const [before, after] = [await opened(V1), await opened(readFileSync(path))];
  expect([outputs(after), after.remarks]).toEqual([[...outputs(before), 'answer 1'], []]);
  expect(JSON.parse(textOf(path).split('\n')[0]).version).toBe(2);
  const rows = await before.shown();
  expect((await after.shown()).slice(0, rows.length)).toEqual(rows);
});

it.each([
  ['old.wirelens', String(V1).repeat(2), 'something follows its end'],
  [
    'old.har',
    JSON.stringify({ log: { creator: { name: 'Wirelens' }, entries: [] } }, null, 2),
    'reformatted',
  ],
  [
    'old.har',
    JSON.stringify({ log: { creator: { name: 'Firefox' }, entries: [] } }),
    'other than a HAR that',
  ],
  ['old.har', V1, 'other than a HAR that'],
  ['old.wirelens', '{"format":"wirelens","version":99}\n', 'newer Wirelens'],
])('refuses a %s that it cannot add to whole (%#)', async (name, content, reason) => {
  const path = scratch(name);
  writeFileSync(path, content);
  await expect(saved(path, stdio())).rejects.toThrow(reason);
  expect(readFileSync(path, 'utf8')).toBe(String(content));
});

it.each(['tap.otlp.json', 'tap.otlp.json.gz'])('adds the spans of each run to %s', async (name) => {
  const path = scratch(name);
  await saved(path, stdio(call(1), call(2), [result(1)]));
  await saved(path, stdio(call(3), [result(3)]));
  expect(spansIn(path).map((span) => span.name)).toEqual([1, 2, 3].map((id) => `tools/call tool${id}`));
  expect(new Set(spansIn(path).map(({ spanId }) => spanId)).size).toBe(3);
});

/** The items in runs of these lengths, over and over. */
function inRuns(items, lengths) {
  const runs = [];
  for (let start = 0; start < items.length;)
    runs.push(items.slice(start, (start += lengths[runs.length % lengths.length])));
  return runs;
}
const lengths = (max) => fc.array(fc.integer({ min: 1, max }), { minLength: 1 });

it('masks a secret wherever chunks and batches divide it, and changes nothing else', async () => {
  const body = result(1, '{"password":"plum-4-tree-pie"}') + result(2, 'again plum-4-tree-pie é') + 'no end';
  async function masked(sizes, counts) {
    const chunks = inRuns(Buffer.from(body), sizes).map((bytes) => [bytes]);
    const mask = new BatchMask(new Secrets());
    const entries = [];
    for (const batch of inRuns(stdio(...chunks), counts)) entries.push(...(await mask.mask(batch, false)));
    entries.push(...(await mask.mask([], true)));
    return String(Buffer.concat(entries.map(([, bytes]) => bytes)));
  }
  const expected = body.replaceAll('plum-4-tree-pie', 'MASKED-1*******');
  await fc.assert(
    fc.asyncProperty(lengths(60), lengths(4), async (sizes, counts) => {
      expect(await masked(sizes, counts)).toBe(expected);
    }),
    { seed: 3, numRuns: 60 },
  );
});

it('gives the same spans however often their model is renewed', async () => {
  const usual = { ...SPAN_WINDOW };
  onTestFinished(() => void Object.assign(SPAN_WINDOW, usual));
  const ids = Array.from({ length: 30 }, (_, index) => index + 1);
  const refusal = line({ id: 'slow', error: { code: -32000, message: 'no' } });
  const answers = (text, sizes) => inRuns(Buffer.from(text), sizes).map((bytes) => [bytes]);
  async function spans(records, sizes, counts) {
    SPAN_WINDOW.records = records;
    const traffic = stdio(
      line({ id: 0, method: 'initialize', params: { protocolVersion: '2025-11-25' } }),
      [line({ id: 0, result: { protocolVersion: '2025-11-25', serverInfo: { name: 'shop' } } })],
      call('slow'),
      call('never'),
      ...ids.flatMap((id) => [call(id), ...answers(result(id), sizes)]),
      [refusal],
    );
    const rolling = new RollingSpans(1e12);
    await rolling.add([[{ type: 'connection', address: ADDRESS }]]);
    const texts = [];
    for (const batch of inRuns(traffic, counts)) texts.push(...(await rolling.add(batch)).ended);
    texts.push(...(await rolling.add([])).unfinished);
    return texts.map((text) => ({ ...JSON.parse(text), traceId: 0, spanId: 0 }));
  }
  await fc.assert(
    fc.asyncProperty(lengths(90), lengths(9), async (sizes, counts) => {
      const whole = await spans(Infinity, sizes, counts);
      expect(whole).toHaveLength(32);
      expect(await spans(10, sizes, counts)).toEqual(whole);
    }),
    { seed: 3, numRuns: 10 },
  );
});
