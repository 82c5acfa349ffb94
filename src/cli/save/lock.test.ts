import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { expect, it, onTestFinished } from 'vitest';
import { scratch } from '../../../e2e/support/tap/saving';
import { hiddenBeside, InUse, lock } from './lock';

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
