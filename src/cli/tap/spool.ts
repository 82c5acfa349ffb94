import { randomUUID } from 'node:crypto';
import { closeSync, openSync, read, unlinkSync, writev } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { SEGMENT_SIZE, segmentOf, SegmentStore } from '../../core/capture/segment-store';
import { plainReason } from '../errors';

/** Traffic never waits for the disk, so this much may wait in memory. */
const MAX_UNWRITTEN_BYTES = 256e6;

/** An append-only run of bytes. Its end is in memory, and the rest in a temporary file. */
export class Spool {
  /** Why nothing more should be appended. What it holds can still be read. */
  problem: string | undefined;
  readonly #segments = new SegmentStore();
  #file: number | undefined;
  #segmentsWritten = 0;
  #writing: Promise<void> | undefined;

  get size(): number {
    return this.#segments.size;
  }

  append(bytes: Uint8Array): void {
    this.#segments.append(bytes);
    const unwritten = this.size - this.#segmentsWritten * SEGMENT_SIZE;
    if (unwritten > MAX_UNWRITTEN_BYTES) this.problem ??= 'the disk is slower than the traffic';
    if (unwritten < SEGMENT_SIZE || this.#writing) return;
    this.#writing = this.#write().catch((error: unknown) => {
      this.problem ??= `a temporary file in ${tmpdir()} cannot be written (${plainReason(error)})`;
    });
  }

  async read(position: number, length: number): Promise<Buffer> {
    const bytes = Buffer.allocUnsafe(length);
    await this.#segments.readInto(bytes, position);
    return bytes;
  }

  /** Gives the temporary file's room back. */
  async close(): Promise<void> {
    await this.#writing;
    if (this.#file !== undefined) closeSync(this.#file);
  }

  async #write(): Promise<void> {
    const file = (this.#file ??= openUnlinked());
    while (this.#segmentsWritten < segmentOf(this.size)) {
      const first = this.#segmentsWritten;
      const full = Array.from(
        { length: segmentOf(this.size) - first },
        (_, offset) => this.#segments.segment(first + offset) as Uint8Array,
      );
      const { bytesWritten } = await promisify(writev)(file, full);
      if (bytesWritten < full.length * SEGMENT_SIZE) throw new Error('there is no more room');
      this.#segmentsWritten += full.length;
      for (let index = first; index < this.#segmentsWritten; index++)
        this.#segments.release(index, readSegment.bind(undefined, file, index));
    }
    this.#writing = undefined;
  }
}

/** The traffic in it is not masked. Without a name nobody else can open it, and it goes when we do, however we end. */
function openUnlinked(): number {
  const path = join(tmpdir(), `wirelens-${randomUUID()}`);
  const file = openSync(path, 'wx+', 0o600);
  unlinkSync(path);
  return file;
}

async function readSegment(file: number, index: number): Promise<Uint8Array> {
  const segment = new Uint8Array(SEGMENT_SIZE);
  const { bytesRead } = await promisify(read)(file, segment, 0, SEGMENT_SIZE, index * SEGMENT_SIZE);
  return segment.subarray(0, bytesRead);
}
