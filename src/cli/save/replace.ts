import { spawn } from 'node:child_process';
import { createReadStream, rmSync, statSync, type Stats } from 'node:fs';
import { link, open, rename, writeFile, type FileHandle } from 'node:fs/promises';
import { hiddenBeside } from './lock';

/** Masking cannot know every secret, and payloads are private anyway. */
export const PRIVATE_MODE = 0o600;
const MODE_BITS = 0o7777;

/** Has `fill` write a new file, which takes the old one's place, mode and owner only once it is whole. */
export async function replaceFile(path: string, fill: (file: FileHandle) => Promise<void>): Promise<void> {
  const partial = hiddenBeside(path, 'partial');
  const file = await open(partial, 'wx', PRIVATE_MODE);
  const cleanUp = (): void => removeLeftovers(path);
  // A second Ctrl-C ends the process at once.
  process.once('exit', cleanUp);
  const dismissSweeper = startSweeper(path);
  try {
    await fill(file);
    await file.sync();
    const old = statSync(path, { throwIfNoEntry: false });
    if (old) await takeOwnerAndMode(file, old);
    await file.close();
    if (old && old.nlink > 1) await renameKeepingLinks(partial, path);
    else await rename(partial, path);
  } finally {
    await file.close();
    cleanUp();
    process.off('exit', cleanUp);
    dismissSweeper();
  }
}

/** Throws now if `replaceFile` would not be able to keep the file's owner. Only the holder of its lock may call it. */
export async function requireReplaceable(path: string, old: Stats): Promise<void> {
  const file = await open(hiddenBeside(path, 'partial'), 'wx', PRIVATE_MODE);
  try {
    await takeOwnerAndMode(file, old);
  } finally {
    await file.close();
    removeLeftovers(path);
  }
}

const leftoversOf = (path: string): string[] =>
  ['partial', 'old'].map((ending) => hiddenBeside(path, ending));

/** Removes what `replaceFile` leaves beside a file if it is killed. Only the holder of the file's lock may call it. */
export function removeLeftovers(path: string): void {
  for (const leftover of leftoversOf(path)) rmSync(leftover, { force: true });
}

/**
 * Starts a shell that removes the leftovers if we get SIGKILL, which closes its stdin without a line. Returns the
 * function that dismisses it. Where there is no such shell, the next save removes them.
 */
function startSweeper(path: string): () => void {
  const sweeper = spawn('/bin/sh', ['-c', 'read _ || command -p rm -f -- "$@"', 'sh', ...leftoversOf(path)], {
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  sweeper.on('error', () => {}).stdin.on('error', () => {});
  return () => void sweeper.stdin.end('\n');
}

async function takeOwnerAndMode(file: FileHandle, { uid, gid, mode }: Stats): Promise<void> {
  // A disk that gives all files one owner and mode may refuse to set even those.
  const own = await file.stat();
  if (own.uid !== uid || own.gid !== gid)
    await file.chown(uid, gid).catch((cause: unknown) => {
      throw new Error('it belongs to another user or group. Name another file', { cause });
    });
  if (own.mode !== mode) await file.chmod(mode & MODE_BITS);
}

/** Hard links share the old file, so it has to be overwritten. Meanwhile `path` names the new one, and so stays whole. */
async function renameKeepingLinks(source: string, path: string): Promise<void> {
  const old = hiddenBeside(path, 'old');
  await link(path, old);
  await rename(source, path);
  await copyInto(old, path).finally(() => rename(old, path));
}

/** What lies past the old end goes first, so that a full disk shows before any old byte is overwritten. */
async function copyInto(path: string, source: string): Promise<void> {
  const oldSize = statSync(path).size;
  const file = await open(path, 'r+');
  try {
    await writeFile(path, createReadStream(source, { start: oldSize }), { flag: 'a' }).catch(
      async (error) => {
        await file.truncate(oldSize);
        throw error;
      },
    );
    await writeFile(file, createReadStream(source));
    await file.truncate(statSync(source).size);
  } finally {
    await file.close();
  }
}
