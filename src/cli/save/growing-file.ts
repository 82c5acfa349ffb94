import type { FileHandle } from 'node:fs/promises';
import { promisify } from 'node:util';
import { constants, crc32, deflateRaw } from 'node:zlib';

const deflated = promisify(deflateRaw);

/** RFC 1952: deflate, with no name, time or system. */
const GZIP_HEADER = Buffer.of(0x1f, 0x8b, 8, 0, 0, 0, 0, 0, 0, 0xff);
const WINDOW_BYTES = 32_768;

/** Text that stays, and what completes the file after it for now. */
export type Addition = [text: string | Uint8Array, ending: string];

/** Turns the text of one append into bytes: those that stay, and those that end the file for now. */
type Encoder = (text: Buffer, ending: Buffer) => Promise<[kept: Buffer, ending: Buffer]>;

const plainEncoder: Encoder = (text, ending) => Promise.resolve([text, ending]);

/** Keeps the file one gzip member, since a browser reads no second one. */
function gzipEncoder(): Encoder {
  let header = GZIP_HEADER;
  let dictionary: Buffer | undefined;
  let checksum = 0;
  let size = 0;
  return async (text, ending) => {
    // This flush ends on a whole byte and marks no block as the last, so more can follow.
    const blocks = await deflated(text, {
      dictionary,
      finishFlush: constants.Z_SYNC_FLUSH,
      chunkSize: 1 << 18,
    });
    const kept = Buffer.concat([header, blocks]);
    header = Buffer.of();
    if (text.length > 0) {
      dictionary = Buffer.concat([dictionary ?? header, text.subarray(-WINDOW_BYTES)]).subarray(
        -WINDOW_BYTES,
      );
      checksum = crc32(text, checksum);
      size += text.length;
    }
    const trailer = Buffer.alloc(8);
    trailer.writeUInt32LE(ending.length > 0 ? crc32(ending, checksum) : checksum, 0);
    trailer.writeUInt32LE((size + ending.length) % 2 ** 32, 4);
    return [kept, Buffer.concat([await deflated(ending, { dictionary }), trailer])];
  };
}

/** A file that is whole after every write: each puts more text, and a new ending, where the last ending was. */
export class GrowingFile {
  #file: FileHandle;
  readonly #encode: Encoder;
  #kept: number;
  #ending: Buffer;

  /** The file holds `kept` bytes that stay, and then `ending`. */
  constructor(file: FileHandle, gzip: boolean, kept = 0, ending: Buffer = Buffer.of()) {
    this.#file = file;
    this.#encode = gzip ? gzipEncoder() : plainEncoder;
    this.#kept = kept;
    this.#ending = ending;
  }

  /** If it fails, the file is as it was, and must not be added to again. */
  async append(...[text, ending]: Addition): Promise<void> {
    const [kept, last] = await this.#encode(Buffer.from(text), Buffer.from(ending));
    const oldLength = this.#ending.length;
    try {
      await this.#writeEnd(Buffer.concat([kept, last]), oldLength);
    } catch (error) {
      await this.#writeEnd(this.#ending, Infinity).catch(() => {});
      throw error;
    }
    this.#kept += kept.length;
    this.#ending = last;
  }

  /** Without the ending. */
  get size(): number {
    return this.#kept;
  }

  /** Goes on through another handle of the same file. */
  movedTo(file: FileHandle): GrowingFile {
    this.#file = file;
    return this;
  }

  /** Waits for the disk. */
  sync(): Promise<void> {
    return this.#file.sync();
  }

  async close(): Promise<void> {
    await this.#file.close();
  }

  async #writeEnd(bytes: Buffer, oldLength: number): Promise<void> {
    for (let done = 0; done < bytes.length;)
      done += (await this.#file.write(bytes, done, bytes.length - done, this.#kept + done)).bytesWritten;
    if (bytes.length < oldLength) await this.#file.truncate(this.#kept + bytes.length);
  }
}
