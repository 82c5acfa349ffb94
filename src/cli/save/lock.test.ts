import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { expect, it, onTestFinished } from 'vitest';
import { opened } from '../../../e2e/fixtures/files';
import { call, result, stdio } from '../../../e2e/support/tap/log-entries';
import { outputs, saved, scratch, startSaving } from '../../../e2e/support/tap/saving';
import { hiddenBeside, InUse, lock, noteEnding, unlock } from './lock';

/** No system gives out so high an id. */
const ENDED = String(2 ** 31 - 1);
const OTHER = String(process.ppid);

function staleLock(takenOverBy) {
  const path = scratch('tap.wirelens');
  const file = hiddenBeside(path, 'lock');
  writeFileSync(file, ENDED);
  writeFileSync(`${file}.stale`, takenOverBy);
  return { path, file };
}

it('leaves a stale lock to the process that is taking it over', async () => {
  const { path, file } = staleLock(OTHER);
  const locking = lock(path);
  writeFileSync(file, OTHER);
  rmSync(`${file}.stale`);
  await expect(locking).rejects.toThrow(InUse);
  expect(readFileSync(file, 'utf8')).toBe(OTHER);
});

it('takes over from a process that was killed while it was taking over', async () => {
  const { path, file } = staleLock(ENDED);
  await lock(path);
  expect(readFileSync(file, 'utf8')).toBe(String(process.pid));
});

async function takesOver(holders) {
  const path = scratch('tap.wirelens');
  const file = hiddenBeside(path, 'lock');
  writeFileSync(file, holders);
  await lock(path);
  return readFileSync(file, 'utf8') === String(process.pid);
}

it('takes over from a container’s last run, whoever has its saver’s id now', async () => {
  expect(await takesOver(`${process.pid} ${OTHER}`)).toBe(true);
});

it.runIf(process.platform === 'linux')(
  'takes over from a saver that has ended and is never reaped',
  async () => {
    const parent = spawn('sh', ['-c', 'sleep 60 & echo $!; exec sleep 60']);
    onTestFinished(() => void parent.kill());
    const saver = Number(await once(parent.stdout, 'data'));
    await expect.poll(() => readFileSync(`/proc/${parent.pid}/comm`, 'utf8')).toBe('sleep\n');
    process.kill(saver);
    expect(await takesOver(`${ENDED} ${saver}`)).toBe(true);
  },
);

it.each([
  ['was killed', (saver) => `${ENDED} ${saver}`],
  ['is ending', (saver) => `${saver} ending`],
])('adds a run to the same file, once the saver of a tap that %s has ended', async (_, lockOf) => {
  const path = scratch('tap.wirelens');
  const saver = spawn('sleep', ['60']);
  onTestFinished(() => void saver.kill());
  await saved(`${path}.late`, stdio(call(1), [result(1, 'one')]));
  writeFileSync(hiddenBeside(path, 'lock'), lockOf(saver.pid));
  const finish = await startSaving(path, stdio(call(1), [result(1, 'two')]));
  expect(existsSync(path)).toBe(false);
  // What the earlier saver does last.
  writeFileSync(path, readFileSync(`${path}.late`));
  unlock(path, Number.parseInt(lockOf(saver.pid)));
  expect(readFileSync(hiddenBeside(path, 'lock'), 'utf8')).toBe(`${process.pid} ${saver.pid}`);
  saver.kill();
  await finish();
  expect(outputs(await opened(readFileSync(path)))).toEqual(['one', 'two']);
});

it('follows no tap that still runs, nor an old lock whose saver’s id may be another’s by now', async () => {
  const [running, old] = [scratch('tap.wirelens'), scratch('tap.wirelens')];
  writeFileSync(hiddenBeside(running, 'lock'), OTHER);
  writeFileSync(hiddenBeside(old, 'lock'), `${ENDED} ${OTHER}`);
  utimesSync(hiddenBeside(old, 'lock'), 0, 0);
  await Promise.all(
    [running, old].map((path) => expect(lock(path, { mayFollow: true })).rejects.toThrow(InUse)),
  );
});

it('says in its lock that its run is over', async () => {
  const path = scratch('tap.wirelens');
  await lock(path);
  noteEnding();
  expect(readFileSync(hiddenBeside(path, 'lock'), 'utf8')).toBe(`${process.pid} ending`);
});
