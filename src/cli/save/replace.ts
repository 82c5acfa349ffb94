import { createReadStream, rmSync, statSync, type Stats } from 'node:fs';
import { open, rename, writeFile, type FileHandle } from 'node:fs/promises';
import { PRIVATE_MODE } from './destination';
import { hiddenBeside } from './lock';

const MODE_BITS = 0o7777;

/** Has `fill` write a new file, which takes the old one's place, mode and owner only once it is whole. */
export async function replaceFile(path: string, fill: (file: FileHandle) => Promise<void>): Promise<void> {
  const partial = hiddenBeside(path, 'partial');
  const removePartial = (): void => rmSync(partial, { force: true });
  removePartial();
  const file = await open(partial, 'wx', PRIVATE_MODE);
  // A second Ctrl-C ends the process at once.
  process.once('exit', removePartial);
  try {
    await fill(file);
    await file.sync();
    const old = statSync(path, { throwIfNoEntry: false });
    const canRename = !old || (await canPassFor(file, old));
    await file.close();
    await (canRename ? rename(partial, path) : copyInto(path, partial, old.size));
  } finally {
    await file.close();
    removePartial();
    process.off('exit', removePartial);
  }
}

/** Gives the new file the old one's owner and mode. False if that fails, or if a rename would break hard links. */
async function canPassFor(file: FileHandle, { nlink, uid, gid, mode }: Stats): Promise<boolean> {
  if (nlink > 1) return false;
  try {
    await file.chown(uid, gid);
    await file.chmod(mode & MODE_BITS);
    return true;
  } catch {
    return false;
  }
}

/** What lies past the old end goes first, so that a full disk shows before any old byte is overwritten. */
async function copyInto(path: string, source: string, oldSize: number): Promise<void> {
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
