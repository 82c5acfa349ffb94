import fc from 'fast-check';
import { expect, it, onTestFinished, vi } from 'vitest';
import { memoryPorts } from '../../../e2e/support/in-process/memory-store';
import * as agents from '../../../e2e/support/transcripts/a2a';
import { A2A, MCP } from '../../../e2e/support/transcripts/floods';
import { call, legacyPipe, notice, session } from '../../../e2e/support/transcripts/mcp-conversations';
import { rpc, Transcript } from '../../../e2e/support/transcripts/transcript';
import { task } from '../../../e2e/support/wire';
import { OVERLAP_BYTES } from '../capture/masking/windows';
import { LineSplitter } from '../framing/lines';
import { OpenCapture } from './open-capture';

const many = (length, make) => Array.from({ length }, (_, n) => make(n));

const STREAMS = {
  http: (wire) => session(wire).post(call(1, 'p')).stream(),
  stdio: (wire) => legacyPipe(wire).client(call(1, 'p')),
  a2a: (wire) => agents.stream(wire, { task: task('WORKING') }),
};

async function stored(messages, { kind = 'http', lineEnd = '\n', head = '', chunkBytes = 20_000 } = {}) {
  const wire = new Transcript();
  const stream = STREAMS[kind](wire);
  const text = messages
    .map((message) => (kind === 'a2a' ? rpc({ id: 1, result: message }) : message))
    .map((message) => (typeof message === 'string' ? message : JSON.stringify(message)))
    .map((json, n) => (kind === 'stdio' ? `${json}\n` : `${n % 50 === 49 ? head : ''}data: ${json}\n\n`))
    .join('');
  const bytes = Buffer.from(text.replaceAll('\n', lineEnd));
  for (let start = 0; start < bytes.length; start += chunkBytes)
    stream.write(bytes.subarray(start, start + chunkBytes));
  const ports = { ...memoryPorts(), build: 'a' };
  const live = OpenCapture.blank(ports);
  await wire.read(live.engine);
  await live.writer.flush();
  return { ports, live };
}

/** All that a reload by this build shows, and how many bytes it passed over. */
async function reloaded({ ports, live }, build) {
  await live.close();
  const skip = vi.spyOn(LineSplitter.prototype, 'skip').mockClear();
  onTestFinished(() => skip.mockRestore());
  const opened = await OpenCapture.restored({ ...ports, build }, live.writer.stored, () => {});
  const { engine } = opened;
  const shown = {
    rows: (await engine.rowWindow('', 0, Infinity)).rows,
    findings: engine.findings().map((finding) => [finding.count, engine.repeatsOf(finding)]),
    operations: engine.operations(),
    cards: engine.cards(0, 10),
    transcript: engine.transcript('c1', undefined, { limit: 1000 }),
  };
  await opened.close();
  return { shown, skipped: skip.mock.calls.reduce((sum, [length]) => sum + length, 0) };
}

it.each([
  ['http', MCP],
  ['stdio', MCP],
  ['a2a', A2A],
])('gives the same as parsing, and is ignored by another build: %s', async (kind, { usual, odd }) => {
  const parts = fc.array(
    fc.tuple(fc.constantFrom(...usual), fc.integer({ min: 20, max: 250 }), fc.constantFrom(...odd)),
    { minLength: 2, maxLength: 4 },
  );
  const forms = fc.record({
    lineEnd: fc.constantFrom('\n', '\r\n'),
    head: fc.constantFrom('', '\n', ': ping\n', 'id: 7\n', 'event: message\n'),
    chunkBytes: fc.integer({ min: 2000, max: 40_000 }),
  });
  let skipped = 0;
  const property = fc.asyncProperty(parts, forms, async (stream, form) => {
    const makers = stream.flatMap(([make, length, last]) => [...many(length, () => make), last]);
    const capture = await stored(
      makers.map((make, n) => make(n)),
      { ...form, kind },
    );
    const [same, other] = [await reloaded(capture, 'a'), await reloaded(capture, 'b')];
    expect(same.shown).toEqual(other.shown);
    expect(other.skipped).toBe(0);
    skipped += same.skipped;
  });
  await fc.assert(property, { seed: 21, numRuns: 6 });
  if (kind !== 'a2a') expect(skipped).toBeGreaterThan(10_000);
});

const SECRET = 'late-5e3b7a9c1d2f4e6a';
const logs = (word) =>
  many(600, (n) => notice('message', { level: 'info', data: n === 300 ? word : `w${n}` }));

it('leaves out frames whose content counts', async () => {
  const capture = await stored(many(600, A2A.usual[0]), { kind: 'a2a' });
  expect((await reloaded(capture, 'a')).skipped).toBe(0);
});

it('passes over all but the end of a batch, which the next may still mask', async () => {
  const capture = await stored(logs('w300'), { chunkBytes: 100_000 });
  const { shown, skipped } = await reloaded(capture, 'a');
  const size = JSON.stringify(logs('w300')).length + 600 * 'data: \n'.length;
  expect(shown.rows.length).toBeGreaterThan(600);
  expect(size - skipped).toBeGreaterThan(2 * OVERLAP_BYTES);
  expect(size - skipped).toBeLessThan(3 * OVERLAP_BYTES);
});

it('does not hold for bytes that are masked, at once or by a look back', async () => {
  expect((await reloaded(await stored(logs(`password=${SECRET}`)), 'a')).skipped).toBe(0);

  for (const [word, isKept] of [
    [SECRET, false],
    ['innocent', true],
  ]) {
    const capture = await stored(logs(word));
    const later = new Transcript();
    session(later).post(notice('message', { level: 'info', data: { password: SECRET } }));
    await later.read(capture.live.engine);
    expect((await reloaded(capture, 'a')).skipped > 0).toBe(isKept);
  }
});
