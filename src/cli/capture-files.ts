import {
  accessSync,
  constants,
  createReadStream,
  createWriteStream,
  statSync,
  type ReadStream,
} from 'node:fs';
import { rename, rm } from 'node:fs/promises';
import { basename, dirname, resolve } from 'node:path';
import { constants as zlib, createGunzip } from 'node:zlib';
import type { Bytes } from '../core/formats/input/peek';
import type { Recording } from '../core/formats/recording';
import { pipeline as pipeline2, Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import type { ReadableStream } from 'node:stream/web';
import type { Engine } from '../core/engine/engine';
import type { HttpResponse, Piece } from '../core/net/ports';
import { UsageError } from '../core/net/usage-error';
import { plainReason } from './plain-reason';

export interface CaptureFile {
  path: string;
  name: string;
  size: number;
}

/** Reads as far as it takes to know that the page will be able to open it. */
export const checkedFile = (path: string): Promise<CaptureFile> =>
  withRecording(path, () => ({ path, name: basename(path), size: statSync(path).size }));

/** Has the file open for the length of `work`. */
export async function withRecording<T>(
  path: string,
  work: (recording: Recording) => T | Promise<T>,
): Promise<T> {
  const { readRecording, requireWithinLimit } = await import('../core/formats/read-recording');
  const done = new AbortController();
  const read = (): ReadStream => createReadStream(path, { signal: done.signal }).on('error', () => {});
  try {
    await requireWithinLimit(statSync(path).size, read, gunzipped);
    return await work(await readRecording(read()));
  } catch (error) {
    throw new UsageError(`${path} cannot be opened: ${plainReason(error)}`);
  } finally {
    done.abort();
  }
}

/** In large pieces, which is several times as fast as the web's stream. Data that breaks off gives what it has. */
export const gunzipped = (bytes: Bytes): Bytes =>
  pipeline2(bytes, createGunzip({ finishFlush: zlib.Z_SYNC_FLUSH, chunkSize: 1 << 20 }), () => {});

export function isSameFile(path: string, other: string): boolean {
  try {
    const [a, b] = [statSync(path), statSync(other)];
    return a.dev === b.dev && a.ino === b.ino;
  } catch {
    return false;
  }
}

export function fileResponse({ path }: CaptureFile, signal: AbortSignal): HttpResponse {
  const pieces: AsyncIterator<Buffer> = createReadStream(path, { signal })
    .on('error', () => {})
    [Symbol.asyncIterator]();
  return {
    head: { status: 200, statusText: 'OK', headers: [] },
    read: () => pieces.next().then((next): Piece | object => (next.done ? {} : { bytes: next.value })),
  };
}

/** Before anything is sent, since it would be too late afterwards. */
export function checkWritable(path: string): void {
  try {
    accessSync(dirname(resolve(path)), constants.W_OK);
    if (statSync(path, { throwIfNoEntry: false })?.isFile() === false) throw new Error('it is not a file');
  } catch (error) {
    throw new UsageError(`${path} cannot be written: ${plainReason(error)}.`);
  }
}

/** The name picks the format. The file is replaced whole, so that a reader never finds half of one. */
export async function saveCapture(engine: Engine, path: string): Promise<void> {
  const format = /\.har(\.gz)?$/i.test(path)
    ? 'har'
    : /\.otlp(\.json)?(\.gz)?$/i.test(path)
      ? 'otlp'
      : 'wirelens';
  const partial = `${path}.${process.pid}.partial`;
  try {
    const bytes = await engine.exported({ format, gzip: /\.gz$/i.test(path) });
    await pipeline(Readable.fromWeb(bytes as ReadableStream), createWriteStream(partial));
    await rename(partial, path);
  } catch (error) {
    await rm(partial, { force: true }).catch(() => {});
    throw new UsageError(`${path} cannot be written: ${plainReason(error)}.`);
  }
}
