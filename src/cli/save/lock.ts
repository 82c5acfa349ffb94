import { appendFileSync, existsSync, readFileSync, rmSync, statSync, utimes, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

/** A client that restarts its server may start the new tap while the old one is still ending. */
const PATIENCE_MS = 1000;
const RETRY_MS = 50;
const FRESH_MS = 30_000;
const ENDING = 'ending';

/** The files that this run has locked. */
const locked = new Set<string>();

export class InUse extends Error {}

export const hiddenBeside = (path: string, ending: string): string =>
  join(dirname(path), `.${basename(path)}.${ending}`);

/**
 * Keeps other Wirelens processes from the file until this one ends. A lock whose process was killed counts for nothing.
 * With `mayFollow`, it takes over from a run that is over and is still being saved. It then resolves to that run's
 * processes, and the file must be left alone until they have ended.
 */
export async function lock(path: string, { mayFollow = false } = {}): Promise<number[]> {
  const file = hiddenBeside(path, 'lock');
  const earlier = await acquire(file, PATIENCE_MS, mayFollow);
  locked.add(path);
  process.once('exit', () => othersIn(file).length === 0 && unlock(path));
  return earlier;
}

export async function untilEnded(pids: number[]): Promise<void> {
  while (pids.some(isRunning)) await sleep(RETRY_MS);
}

/** Our lock then outlasts us, until that process has ended or calls `unlock`. */
export const shareLock = (path: string, pid: number): void => addToLock(path, String(pid));

/** Lets the next run follow this one, though our process goes on until it has been saved. */
export function noteEnding(): void {
  try {
    for (const path of locked) addToLock(path, ENDING);
  } catch {
    // The next run then finds the file in use.
  }
  locked.clear();
}

/** Shows that the lock's processes are at work, and that their ids have not gone to others. */
export function keepLockFresh(path: string): void {
  const touch = (): void => utimes(hiddenBeside(path, 'lock'), new Date(), new Date(), () => {});
  setInterval(touch, FRESH_MS / 10).unref();
}

/** Does nothing if a later run has taken the lock over from that process. */
export function unlock(path: string, owner = process.pid): void {
  const file = hiddenBeside(path, 'lock');
  if (wordsIn(file)[0] === String(owner)) rmSync(file, { force: true });
}

function addToLock(path: string, word: string): void {
  const file = hiddenBeside(path, 'lock');
  if (wordsIn(file)[0] === String(process.pid)) appendFileSync(file, ` ${word}`);
}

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

async function acquire(file: string, patienceMs = PATIENCE_MS, mayFollow = false): Promise<number[]> {
  for (let waited = 0; !create(file); waited += RETRY_MS) {
    const holder = holderOf(file);
    if (holder === undefined)
      await guarded(file, () => holderOf(file) === undefined && rmSync(file, { force: true }));
    else if (mayFollow && isEnding(file)) {
      const earlier = await guarded(file, () => isEnding(file) && takeOver(file));
      if (earlier) return earlier;
    } else if (waited < patienceMs) await sleep(RETRY_MS);
    else throw new InUse(`process ${holder} is saving to it. If it is not, delete ${file}`);
  }
  return [];
}

/** Under a lock of its own, or a second process that found the same old lock could remove our new one. */
async function guarded<T>(file: string, change: () => T): Promise<T> {
  const guard = `${file}.stale`;
  await acquire(guard);
  try {
    return change();
  } finally {
    rmSync(guard);
  }
}

/** The earlier processes stay listed, in case this one is killed too. */
function takeOver(file: string): number[] {
  const earlier = othersIn(file);
  writeFileSync(file, [process.pid, ...earlier].join(' '));
  return earlier;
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

/** A lock lists the id of its owner, then those of the processes that save for it or before it, and perhaps `ENDING`. */
function wordsIn(file: string): string[] {
  try {
    return readFileSync(file, 'utf8').split(' ');
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return [];
    throw error;
  }
}

const ageOf = (file: string): number =>
  Date.now() - (statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? Date.now());

const othersIn = (file: string): number[] =>
  wordsIn(file)
    .map(Number)
    .filter((pid) => pid > 0 && pid !== process.pid && isRunning(pid));

/** The id of another process that holds the lock: 0 if that is not known yet, and `undefined` if none is left. */
function holderOf(file: string): number | undefined {
  const owner = Number(wordsIn(file)[0]);
  // An empty one is being written this moment, unless that was long ago.
  if (!(owner > 0)) return ageOf(file) < PATIENCE_MS / 2 ? 0 : undefined;
  // In a container, each run may have the same id. One of our threads may then have that of the last run's saver.
  return owner === process.pid ? undefined : othersIn(file)[0];
}

/** Whether its owner's run is over, so that the rest of the lock's processes will end by themselves. */
function isEnding(file: string): boolean {
  const [owner, ...rest] = wordsIn(file);
  return Number(owner) > 0 && (rest.includes(ENDING) || !isRunning(Number(owner))) && ageOf(file) < FRESH_MS;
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
