import { constants, gunzipSync, gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { collect, opened, split, streamOf, textOf } from '../../../../e2e/fixtures/files';
import { realTraffic } from '../../../../e2e/fixtures/traffic';
import { readRecording } from '../read-recording';
import { captureFileLines } from './write';

const INFO = { name: 'A “capture”', startedAt: 1_790_000_000_000.25 };
const NONE = new Uint8Array(0);
const utf16 = (text) => Buffer.from(text, 'utf16le');
const SAVINGS = [
  (text) => Buffer.from(text),
  (text) => Buffer.from(`\uFEFF${text}`),
  (text) => Buffer.from(`\n${text.replaceAll('\n', '\r\n \r\n')}`),
  (text) => Buffer.from(text.trimEnd()),
  (text) => utf16(`\uFEFF${text.replaceAll('\n', '\r\n')}`),
  (text) => utf16(`\uFEFF${text}`).swap16(),
];

const text = fc.oneof(
  fc.string({ unit: 'binary' }),
  fc.constantFrom('\uFEFFa', '\r\n\u2028', '\uD800', '\0'),
);
const bytes = fc.oneof(
  fc.uint8Array(),
  text.map((value) => new TextEncoder().encode(value)),
);
const headers = fc.array(fc.tuple(text, text), { maxLength: 2 });

/** Each round holds every type of record. */
function* roundOf([word, list, body, chunks], exchange) {
  const [connection, operation, action] = ['c', 'op', 'a'].map((prefix) => prefix + exchange);
  const cause = { operation, action };
  const vantage = { connection, route: 'direct', blindSpots: ['preflights'] };
  const diagnosis = { title: word, step: word, cause: word, action: word, retry: { label: word } };
  const facts = { rule: 'a-rule', level: 'error', side: 'client', fix: 'Mend it.', spec: '' };
  yield [{ type: 'connection', ...vantage, address: 'stdio:a', headers: list, pins: { version: word } }];
  yield [{ type: 'route', ...vantage, route: 'relay' }];
  yield [{ type: 'status', connection, phase: 'lost', diagnosis }];
  yield [{ type: 'operation', connection, operation, method: word, title: word }];
  yield [{ type: 'action', ...cause, kind: 'steer', effect: word, input: word }];
  yield [
    { type: 'request', connection, exchange, cause, method: word, url: 'webhook:', headers: list },
    body,
  ];
  yield [{ type: 'response', exchange, status: 0, statusText: word, headers: list }];
  for (const chunk of chunks) yield [{ type: 'chunk', exchange, isStderr: false }, chunk];
  yield [{ type: 'accept', exchange }];
  yield [{ type: 'finding', exchange, ...facts, message: word }];
  yield [{ type: 'note', connection, cause, title: word, text: word }];
  yield [{ type: 'close', exchange, by: 'network', code: -1, action }];
}

const captures = fc
  .array(fc.tuple(text, headers, bytes, fc.array(bytes, { maxLength: 3 })), { maxLength: 3 })
  .map((rounds) =>
    rounds
      .flatMap((round, index) => [...roundOf(round, index)])
      .map(([record, body = NONE], index) => [{ ...record, at: index / 3 }, body]),
  );

it('gives any capture back, however it is saved and split', async () => {
  const sizes = fc.array(fc.integer({ min: 1, max: 300 }), { minLength: 1 });
  await fc.assert(
    fc.asyncProperty(
      captures,
      fc.constantFrom(...SAVINGS),
      fc.boolean(),
      sizes,
      async (entries, save, isZipped, cuts) => {
        const file = save(await textOf(captureFileLines(INFO, streamOf(entries))));
        const recording = await readRecording(split(isZipped ? gzipSync(file) : file, cuts));
        expect(await collect(recording.entries)).toEqual(entries);
        expect(recording).toMatchObject({ ...INFO, remarks: [] });
      },
    ),
    { seed: 5, numRuns: 120 },
  );
}, 30_000);

it('gives the same rows, times, states and findings for real traffic', async () => {
  const { engine, capture, shown } = await realTraffic({ everyTransport: true });
  const copy = await opened(await textOf(captureFileLines(INFO, capture.replay())));
  expect(copy.remarks).toEqual([]);
  expect(await collect(copy.capture.replay())).toEqual(await collect(capture.replay()));
  expect(await copy.shown()).toEqual(await shown());
  expect(copy.engine.operations()).toEqual(engine.operations());
  expect(copy.engine.findings()).toEqual(engine.findings());
  expect(engine.findings()).not.toEqual([]);
}, 60_000);

const longCapture = (chunks) =>
  textOf(
    captureFileLines(
      INFO,
      streamOf(
        [...roundOf(['', [], NONE, chunks], 1)].map(([record, body = NONE]) => [{ ...record, at: 0 }, body]),
      ),
    ),
  );

it('keeps a large binary body', async () => {
  const body = Buffer.alloc(1_000_001, 'ff00c3', 'hex');
  const entries = await collect((await readRecording(split(await longCapture([body])))).entries);
  expect(body.equals(entries.find(([{ type }]) => type === 'chunk')[1])).toBe(true);
});

it.each([0.01, 0.3, 0.9])('reads every whole line of a gzip file that is cut at %f', async (share) => {
  const whole = gzipSync(
    await longCapture(Array.from({ length: 20_000 }, (_, n) => Buffer.from(`${n ** 3}`))),
  );
  const cut = whole.subarray(0, whole.length * share);
  const lines = String(gunzipSync(cut, { finishFlush: constants.Z_SYNC_FLUSH })).split('\n');
  const recording = await readRecording(split(cut));
  expect((await collect(recording.entries)).length).toBeGreaterThanOrEqual(lines.length - 2);
  expect(recording.remarks.join(' ')).toMatch(/compressed data is cut off.* cut off after line/);
});
