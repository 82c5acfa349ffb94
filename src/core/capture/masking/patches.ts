import { detached } from '../../json/values';
import type { ByteStream } from '../byte-stream';
import { SEGMENT_SIZE, segmentOf } from '../segment-store';
import type { Span } from './secrets';
import { fitted } from './stand-ins';

/** A run of bytes within one segment, both as it was and masked. Each byte is one character. */
export interface Patch {
  position: number;
  original: string;
  masked: string;
}

export const textOf = (bytes: Uint8Array): string =>
  Array.from(bytes, (byte) => String.fromCharCode(byte)).join('');

export function write(segment: Uint8Array, { position }: Patch, text: string): void {
  for (let index = 0; index < text.length; index++)
    segment[(position % SEGMENT_SIZE) + index] = text.charCodeAt(index);
}

/** Where a capture's masked bytes differ from its true ones. */
export class Patches {
  /** By segment, and then by position. */
  readonly #all = new Map<number, Map<number, Patch>>();

  has(segment: number): boolean {
    return this.#all.has(segment);
  }

  /** Gives a segment one of its two forms, in place. */
  applied(bytes: Uint8Array, segment: number, form: 'masked' | 'original'): Uint8Array {
    for (const patch of this.#all.get(segment)?.values() ?? []) write(bytes, patch, patch[form]);
    return bytes;
  }

  set(patches: Patch[]): void {
    for (const patch of patches) this.#around(patch).set(patch.position, patch);
  }

  /** Adds a value's patches if any of them masks more than is masked there already. Returns those that were added. */
  add(pieces: Patch[], mayRewrite = false): Patch[] {
    const present = (patch: Patch): string => this.#around(patch).get(patch.position)?.masked ?? '';
    const gain = (patch: Patch): number => patch.masked.length - present(patch).length;
    const isNew = pieces.some((patch) => (mayRewrite ? patch.masked !== present(patch) : gain(patch) > 0));
    const added = isNew ? pieces.filter((patch) => gain(patch) >= 0) : [];
    this.set(added);
    return added;
  }

  /** Notes in `changed` which segments that changes. */
  remove(patches: Patch[], changed: Set<number>): void {
    for (const patch of patches) {
      this.#around(patch).delete(patch.position);
      changed.add(segmentOf(patch.position));
    }
  }

  #around({ position }: Patch): Map<number, Patch> {
    const patches = this.#all.get(segmentOf(position)) ?? new Map<number, Patch>();
    this.#all.set(segmentOf(position), patches);
    return patches;
  }
}

/** `bytes` are those of the body from `base` on. */
export function* patchesFor(
  { start, value, standIn }: Span,
  body: ByteStream,
  base: number,
  bytes: Uint8Array,
): Generator<Patch> {
  const masked = fitted(standIn, value.length);
  for (const run of body.runs(base + start, value.length)) {
    for (let done = 0; done < run.length;) {
      const [position, from] = [run.position + done, run.skipped + done];
      const length = Math.min(run.length - done, SEGMENT_SIZE - (position % SEGMENT_SIZE));
      const original = textOf(bytes.subarray(start + from, start + from + length));
      yield { position, original, masked: detached(masked.slice(from, from + length)) };
      done += length;
    }
  }
}
