import { createReadStream, statSync, type ReadStream, readFileSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { decodeTextFile } from '../../core/formats/input/text';
import type { Recording } from '../../core/formats/recording';
import { LIMITS } from '../../core/model/limits';
import { byteSize } from '../../core/model/phrases';
import type { HttpResponse, Piece } from '../../core/net/ports';
import { UsageError } from '../../core/net/usage-error';
import { plainReason } from '../errors';

/** Each read is a trip to another thread. */
const READ_BYTES = 1 << 19;

export interface CaptureFile {
  path: string;
  name: string;
  size: number;
}

/** Reads only as much of a file as it takes to know that the page can open it. */
export const checkedFile = (path: string): Promise<CaptureFile> =>
  withRecording(path, () => ({ path, name: basename(path), size: statSync(path).size }));

/** Opens a capture, a HAR or a log, and closes it once `work` has ended. */
export async function withRecording<T>(
  path: string,
  work: (recording: Recording) => T | Promise<T>,
): Promise<T> {
  const { readRecording, requireWithinLimit } = await import('../../core/formats/read-recording');
  const done = new AbortController();
  const read = (): ReadStream =>
    createReadStream(path, { signal: done.signal, highWaterMark: READ_BYTES }).on('error', () => {});
  try {
    await requireWithinLimit(statSync(path).size, read);
    return await work(await readRecording(read()));
  } catch (error) {
    throw new UsageError(`${path} cannot be opened: ${plainReason(error)}`);
  } finally {
    done.abort();
  }
}

export const withAncestors = (folder: string): string[] =>
  dirname(folder) === folder ? [folder] : [folder, ...withAncestors(dirname(folder))];

export function isSameFile(path: string, other: string): boolean {
  try {
    const [a, b] = [statSync(path), statSync(other)];
    return a.dev === b.dev && a.ino === b.ino;
  } catch {
    return false;
  }
}

/** Streams a file to the page, in the form of a response through the relay. */
export function fileResponse({ path }: CaptureFile, signal: AbortSignal): HttpResponse {
  const pieces: AsyncIterator<Buffer> = createReadStream(path, { signal })
    .on('error', () => {})
    [Symbol.asyncIterator]();
  return {
    head: { status: 200, statusText: 'OK', headers: [] },
    read: () => pieces.next().then((next): Piece | object => (next.done ? {} : { bytes: next.value })),
  };
}

const STDIN = 0;

/** Reads a whole file, which has to fit into one message. The path `-` means stdin. */
export function readWholeFile<T>(path: string, decode: (bytes: Buffer) => T): T {
  try {
    if (path !== '-' && statSync(path).size > LIMITS.frameBytes)
      throw new Error(`it is larger than ${byteSize(LIMITS.frameBytes)}`);
    // Not `process.stdin.fd`: that getter makes a pipe non-blocking, so that reading a slow writer fails.
    return decode(readFileSync(path === '-' ? STDIN : path));
  } catch (error) {
    throw new UsageError(`${path} cannot be read: ${plainReason(error).replace(/\.$/, '')}.`);
  }
}

/** Reads a config, an env file or params. */
export const readTextFile = (path: string): string => readWholeFile(path, decodeTextFile);
