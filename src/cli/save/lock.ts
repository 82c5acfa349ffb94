import { appendFileSync, existsSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

/** A client that restarts its server may start the new tap while the old one is still ending. */
const PATIENCE_MS = 1000;
const RETRY_MS = 50;

export class InUse extends Error {}

export const hiddenBeside = (path: string, ending: string): string =>
  join(dirname(path), `.${basename(path)}.${ending}`);

/** Keeps other Wirelens processes from the file until this one ends. A lock whose process was killed counts for nothing. */
export async function lock(path: string): Promise<void> {
  const file = hiddenBeside(path, 'lock');
  await acquire(file);
  process.once('exit', () => holderOf(file, { isOurs: true }) === undefined && unlock(path));
}

/** Our lock then outlasts us, until that process has ended or calls `unlock`. */
export const shareLock = (path: string, pid: number): void =>
  appendFileSync(hiddenBeside(path, 'lock'), ` ${pid}`);

export const unlock = (path: string): void => rmSync(hiddenBeside(path, 'lock'), { force: true });

/** Keeps them from it only while `work` runs. The lock is no use against another call in this process. */
export async function withLock<T>(path: string, patienceMs: number, work: () => Promise<T>): Promise<T> {
  const file = hiddenBeside(path, 'lock');
  await acquire(file, patienceMs);
  try {
    return await work();
  } finally {
    rmSync(file, { force: true });
  }
}

async function acquire(file: string, patienceMs = PATIENCE_MS): Promise<void> {
  for (let waited = 0; !create(file); waited += RETRY_MS) {
    const holder = holderOf(file);
    if (holder === undefined) await removeStale(file);
    else if (waited < patienceMs) await sleep(RETRY_MS);
    else throw new InUse(`process ${holder} is saving to it. If it is not, delete ${file}`);
  }
}

/** Under a lock of its own, or a second process that found the same stale lock could remove our new one. */
async function removeStale(file: string): Promise<void> {
  const guard = `${file}.stale`;
  await acquire(guard);
  if (holderOf(file) === undefined) rmSync(file, { force: true });
  rmSync(guard);
}

function create(file: string): boolean {
  try {
    writeFileSync(file, String(process.pid), { flag: 'wx' });
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'EEXIST') return false;
    if ((error as NodeJS.ErrnoException).syscall === 'write') rmSync(file);
    throw error;
  }
}

/** The id of another process that holds the lock: 0 if that is not known yet, and `undefined` if none is left. */
function holderOf(file: string, { isOurs = false } = {}): number | undefined {
  try {
    const pids = readFileSync(file, 'utf8').split(' ').map(Number);
    // An empty one is being written this moment, unless that was long ago.
    if (!pids.every((pid) => pid > 0))
      return Date.now() - statSync(file).mtimeMs < PATIENCE_MS / 2 ? 0 : undefined;
    // In a container, each run may have the same id. One of our threads may then have that of the last run's saver.
    if (!isOurs && pids[0] === process.pid) return undefined;
    return pids.find((pid) => pid !== process.pid && isRunning(pid));
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return 0;
    throw error;
  }
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0) && !isZombie(pid);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}

/** In a container without an init, a saver that has outlived its tap stays one for good. */
function isZombie(pid: number): boolean {
  const status = `/proc/${pid}/status`;
  return existsSync(status) && /^State:\s*Z/m.test(readFileSync(status, 'utf8'));
}
