import fc from 'fast-check';
import { afterEach, expect, it, vi } from 'vitest';
import { inBatches } from '../save/saver/in-batches';
import { TapLog } from './log';
import { SharedLog, shareLog, sourceOf } from './shared-log';
import { Spool } from './spool';

afterEach(() => void vi.unstubAllEnvs());

/** Resolves to the notes that were read, and to whether the last batch was said to be that. */
async function notesIn(log) {
  const read = { notes: [], isWhole: false };
  await inBatches(log, async (batch, isLast) => {
    read.notes.push(...batch.map(({ observation }) => observation.text));
    read.isWhole = isLast;
  });
  return read;
}

it.each([
  ['through its file', undefined],
  ['where it can have no file', '/no/such/folder'],
])('shares a log %s', async (_how, folder) => {
  if (folder) vi.stubEnv('TMPDIR', folder);
  const log = new TapLog('stdio:server');
  const shared = new SharedLog(sourceOf(log));
  const notes = Array.from({ length: 1000 }, (_, index) => `第${index}`);
  log.note('', 'first');
  void shareLog(log, (growth) => shared.grow(growth));
  await shared.growsPast(0);
  for (const text of notes) log.note('', text);
  log.end();
  expect(await notesIn(shared)).toEqual({ notes: ['first', ...notes], isWhole: true });
});

it('gives all that a killed tap had shared, and does not call that whole', async () => {
  const log = new TapLog('stdio:server');
  const shared = new SharedLog(sourceOf(log));
  log.note('', 'passed');
  const killed = new AbortController();
  await shareLog(log, (growth) => (shared.grow(growth), killed.abort()), killed.signal);
  shared.grow('broken');
  expect(await notesIn(shared)).toEqual({ notes: ['passed'], isWhole: false });
});

it('reads any part of a spool back, from its file, from memory or from both', async () => {
  const steps = fc.array(fc.tuple(fc.uint8Array({ minLength: 1 }), fc.boolean()), { minLength: 1 });
  await fc.assert(
    fc.asyncProperty(steps, fc.nat(), fc.nat(), async (appended, from, wanted) => {
      const spool = new Spool();
      for (const [bytes, isFlushed] of appended) {
        spool.append(bytes);
        if (isFlushed) await spool.flush();
      }
      const start = from % spool.size;
      const length = wanted % (spool.size - start + 1);
      const all = Buffer.concat(appended.map(([bytes]) => bytes));
      expect(await spool.read(start, length)).toEqual(all.subarray(start, start + length));
      await spool.close();
    }),
    { seed: 1, numRuns: 60 },
  );
});
