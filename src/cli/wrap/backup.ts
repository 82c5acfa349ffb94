import { existsSync, lstatSync, readFileSync, realpathSync } from 'node:fs';
import { open, rm } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { homeFolder, makePrivateFolder } from '../home/folder';
import { repositoryOf } from '../inputs/config-place';
import { PRIVATE_MODE } from '../save/replace';

/** Keeps a config's bytes in a new file that only its user can read, unless an earlier backup has them. Returns its path. */
export async function backUp(config: string, bytes: Buffer): Promise<string> {
  const real = realpathSync(config);
  const stem = join(folderFor(real), `${basename(real)}.wirelens-backup`);
  for (let number = 1; ; number++) {
    const path = number === 1 ? stem : `${stem}-${number}`;
    const other = lstatSync(path, { throwIfNoEntry: false });
    if (other?.isFile() && other.size === bytes.length && readFileSync(path).equals(bytes)) return path;
    if (other) continue;
    const file = await open(path, 'wx', PRIVATE_MODE);
    try {
      await file.writeFile(bytes);
      await file.sync();
      return path;
    } catch (error) {
      await rm(path);
      throw error;
    } finally {
      await file.close();
    }
  }
}

/** A rule that keeps a config's secrets out of Git would not cover a backup beside it. */
function folderFor(config: string): string {
  if (!existsSync(join(repositoryOf(dirname(config)), '.git'))) return dirname(config);
  const folder = join(homeFolder(), 'backups');
  makePrivateFolder(folder);
  return folder;
}
