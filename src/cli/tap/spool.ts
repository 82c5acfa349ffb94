import { randomUUID } from 'node:crypto';
import { closeSync, openSync, read, unlinkSync, writev } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { plainReason } from '../errors';

/** Less than this is not worth a write. */
const WRITE_BYTES = 1 << 18;
/** Traffic never waits for the disk, so this much may wait in memory. */
const MAX_UNWRITTEN_BYTES = 256e6;

const [readAt, writeAt] = [promisify(read), promisify(writev)];

/** An append-only run of bytes. Its end is in memory, and the rest in a temporary file. */
export class Spool {
  /** Why nothing more should be appended. What it holds can still be read. */
  problem: string | undefined;
  #file: number | undefined;
  #size = 0;
  #written = 0;
  /** As they were given, since a copy would cost a flood more than passing it on does. */
  readonly #unwritten: Uint8Array[] = [];
  #writing: Promise<void> | undefined;
  #failure: string | undefined;

  /** With a `file`, it follows the spool that writes that. */
  constructor(file?: number) {
    this.#file = file;
  }

  get size(): number {
    return this.#size;
  }

  /** The bytes must not change afterwards. */
  append(bytes: Uint8Array): void {
    this.#unwritten.push(bytes);
    this.#size += bytes.length;
    const unwritten = this.#size - this.#written;
    if (unwritten > MAX_UNWRITTEN_BYTES) this.problem ??= 'the disk is slower than the traffic';
    if (unwritten >= WRITE_BYTES) this.#write();
  }

  async read(position: number, length: number): Promise<Buffer> {
    const bytes = Buffer.allocUnsafe(length);
    const inFile = Math.min(this.#written - position, length);
    let offset = this.#written - position;
    for (const piece of this.#unwritten) {
      if (offset >= length) break;
      if (offset + piece.length > 0)
        bytes.set(piece.subarray(Math.max(-offset, 0), length - offset), Math.max(offset, 0));
      offset += piece.length;
    }
    if (inFile > 0 && (await readAt(this.#file!, bytes, 0, inFile, position)).bytesRead < inFile)
      throw new Error('a temporary file has been cut short');
    return bytes;
  }

  /** The file, for a spool in another thread or process to follow. `undefined` if there can be none. */
  share(): number | undefined {
    try {
      return (this.#file ??= openUnlinked());
    } catch (error) {
      this.#fail(error);
      return undefined;
    }
  }

  /** Resolves to whether the file has all that was appended before. */
  async flush(): Promise<boolean> {
    for (const size = this.#size; this.#written < size; await this.#writing) {
      if (this.#failure) return false;
      this.#write();
    }
    return true;
  }

  /** The spool that this one follows has written so much. */
  follow(size: number): void {
    this.#size = this.#written = size;
  }

  /** Gives the temporary file's room back. */
  async close(): Promise<void> {
    while (this.#writing) await this.#writing;
    if (this.#file !== undefined) closeSync(this.#file);
  }

  /** A failure is no problem while what is left unwritten is small. */
  #write(): void {
    if (this.#failure) this.problem ??= this.#failure;
    else
      this.#writing ??= this.#writePieces()
        .catch((error: unknown) => this.#fail(error))
        .then(() => {
          this.#writing = undefined;
          if (this.#size - this.#written >= WRITE_BYTES) this.#write();
        });
  }

  async #writePieces(): Promise<void> {
    const [pieces, size] = [[...this.#unwritten], this.#size];
    const { bytesWritten } = await writeAt((this.#file ??= openUnlinked()), pieces, this.#written);
    if (this.#written + bytesWritten < size) throw new Error('there is no more room');
    this.#unwritten.splice(0, pieces.length);
    this.#written = size;
  }

  #fail(error: unknown): void {
    this.#failure = `a temporary file in ${tmpdir()} cannot be written (${plainReason(error)})`;
  }
}

/** The traffic in it is not masked. Without a name nobody else can open it, and it goes when we do, however we end. */
function openUnlinked(): number {
  const path = join(tmpdir(), `wirelens-${randomUUID()}`);
  const file = openSync(path, 'wx+', 0o600);
  unlinkSync(path);
  return file;
}
