import fc from 'fast-check';
import { expect, it } from 'vitest';
import { collect, opened, split, streamOf, textOf } from '../../../../e2e/fixtures/files';
import { realTraffic } from '../../../../e2e/fixtures/traffic';
import { readRecording } from '../read-recording';
import { harText } from './write';

const INFO = { startedAt: 1_790_000_000_000.5 };

/** The rows that stand for bytes. Actions and notes are no traffic. */
async function framesOf({ engine, shown }) {
  const rows = (await shown()).filter(({ size }) => size !== undefined);
  return Promise.all(
    rows.map(async ({ row, at, kind, from, via, label, connectionOrdinal }) => ({
      about: [connectionOrdinal, kind, from, via, label, await engine.wholeText(row)].join(' '),
      at: at - rows[0].at,
    })),
  );
}

it('writes valid HAR, from which the same frames come back at the same times', async () => {
  const app = await realTraffic({ everyTransport: true });
  const text = await textOf(harText(INFO, app.capture.replay()));
  const { log } = JSON.parse(text);
  expect(log).toMatchObject({ version: '1.2', creator: { name: 'Wirelens' } });
  for (const { startedDateTime, time, timings, cache, request, response } of log.entries) {
    expect(new Date(startedDateTime).toISOString()).toBe(startedDateTime);
    expect([time, cache]).toEqual([timings.send + timings.wait + timings.receive, {}]);
    const shared = ['httpVersion', 'cookies', 'headers', 'headersSize', 'bodySize'];
    expect(Object.keys(request)).toEqual(expect.arrayContaining([...shared, 'method', 'url', 'queryString']));
    expect(Object.keys(response)).toEqual(
      expect.arrayContaining([...shared, 'status', 'statusText', 'content', 'redirectURL']),
    );
  }

  const copy = await opened(text, [1000]);
  expect(copy.remarks).toEqual([]);
  const frames = await framesOf(app);
  expect(await framesOf(copy)).toEqual(frames.map(({ about, at }) => ({ about, at: expect.closeTo(at, 1) })));
  const outcomes = ({ engine }) =>
    engine.operations().map(({ method, state, output }) => [method, state, output]);
  expect(outcomes(copy)).toEqual(outcomes(app));
  const findings = ({ engine }) =>
    engine.findings().map(({ rule, message, count }) => [rule, message, count]);
  expect(findings(copy)).toEqual(findings(app));

  // As another tool would pass it on. Only a process means nothing without our own members.
  const plain = await opened(
    JSON.stringify({ log }, (key, value) => (key === '_wirelens' ? undefined : value)),
  );
  const STDIO_CALL = 5;
  expect(outcomes(plain)).toEqual(outcomes(app).toSpliced(STDIO_CALL, 1));
}, 60_000);

async function expectKept(channel, body, chunks, sizes) {
  const entries = [
    [{ type: 'request', exchange: 1, method: 'POST', url: 'http://a.test/', headers: [], channel }, body],
    [
      { type: 'response', exchange: 1, status: channel ? 101 : 200, statusText: '', headers: [] },
      Buffer.of(),
    ],
    ...chunks.map((chunk) => [{ type: 'chunk', exchange: 1 }, chunk]),
  ].map(([record, bytes]) => [{ ...record, at: 0 }, bytes]);
  const { observations } = await readRecording(split(await textOf(harText(INFO, streamOf(entries))), sizes));
  const hex = (bytes) => Buffer.from(bytes).toString('hex');
  expect((await collect(observations)).flat().map(({ bytes }) => hex(bytes))).toEqual(
    entries.map(([, bytes]) => hex(bytes)),
  );
}

it('keeps any bytes, in a body and on a socket', async () => {
  const text = fc.oneof(fc.string({ unit: 'binary' }), fc.constantFrom('\uFEFFa', 'a\n\uFEFF', '"\\\0'));
  const bytes = fc.oneof(
    fc.uint8Array(),
    text.map((value) => Buffer.from(value)),
  );
  const sizes = fc.array(fc.integer({ min: 1, max: 50 }), { minLength: 1 });
  await fc.assert(
    fc.asyncProperty(
      fc.constantFrom(undefined, 'websocket'),
      bytes,
      fc.array(bytes, { maxLength: 3 }),
      sizes,
      expectKept,
    ),
    { seed: 5, numRuns: 200 },
  );
});

it('keeps a body that is written in several pieces', async () => {
  await expectKept(undefined, Buffer.of(), [Buffer.from(`a${'🙂é'.repeat(400_000)}`)], [65_536]);
});
