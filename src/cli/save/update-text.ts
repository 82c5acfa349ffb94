import { accessSync, constants, readFileSync, realpathSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { decodeTextFile } from '../../core/formats/input/text';
import { UsageError } from '../../core/net/usage-error';
import { plainReason } from '../errors';
import { replaceFile } from './replace';

const ATTEMPTS = 20;
const RETRY_MS = 25;

class Overtaken extends Error {}

/** Is also given the file's bytes. It may be called again, if another program changes the file meanwhile. */
type Edit = (text: string, bytes: Buffer) => string | Promise<string>;

export function encodedLike(old: Buffer, text: string): Buffer {
  const encoding = getBOMEncoding(old);
  if (!encoding) return Buffer.from(text);
  const bytes = Buffer.from(`\ufeff${text}`, encoding === 'utf-8' ? 'utf8' : 'utf16le');
  return encoding === 'utf-16be' ? bytes.swap16() : bytes;
}

async function attempt(path: string, edit: Edit): Promise<void> {
  // A rename would get round a file's being read-only.
  accessSync(path, constants.W_OK);
  // Only one process at a time can create the partial file, so the old text is read while that is held.
  await replaceFile(path, async (file) => {
    const old = readFileSync(path);
    await file.writeFile(encodedLike(old, await edit(decodeTextFile(old), old)));
    await file.sync();
    if (!readFileSync(path).equals(old)) throw new Overtaken('another program keeps changing it');
  });
}

let queue: Promise<unknown> = Promise.resolve();

/** Edits a text file that other programs edit too. It keeps its encoding, and a link to it stays a link. */
export function updateTextFile(path: string, edit: Edit): Promise<void> {
  const done = queue.then(async () => {
    for (let tried = 1; ; tried++) {
      try {
        return await attempt(realpathSync(path), edit);
      } catch (error) {
        if (error instanceof UsageError) throw error;
        const { code, path: partial } = error as NodeJS.ErrnoException;
        const isBusy = error instanceof Overtaken || code === 'EEXIST';
        const reason =
          code === 'EEXIST'
            ? `another process is saving to it. If none is, delete ${partial}`
            : plainReason(error);
        if (!isBusy || tried === ATTEMPTS) throw new UsageError(`The file cannot be written: ${reason}.`);
        await sleep(RETRY_MS);
      }
    }
  });
  queue = done.catch(() => {});
  return done;
}
