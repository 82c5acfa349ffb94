import { setTimeout as sleep } from 'node:timers/promises';
import { asCharacters } from '../../core/capture/masking/known-values';
import type { Secrets } from '../../core/capture/masking/secrets';
import { fitted } from '../../core/capture/masking/stand-ins';
import type { GrowingFile } from './growing-file';

const BLOCK_BYTES = 1 << 18;
/** A secret may lie across two blocks. */
const OVERLAP_BYTES = 16_384;
/** So that searching takes at most a fifth of the time, however many secrets pass. */
const PAUSE_FACTOR = 4;
/** An escape, part of an address, an id, a word, a media type or a number may be the file's own, which readers go by. */
const LIKE_SYNTAX = /["\\]|:[/\d]|^(?:.{0,5}|[a-z_]+|[a-z]+\/[a-z+-]+|[\d.-]+)$/i;

/** Whether the `length` bytes from `start` on still hold a secret that is known by now. */
export async function holdsKnownSecret(
  bytes: AsyncIterable<Uint8Array>,
  start: number,
  length: number,
  secrets: Secrets,
): Promise<boolean> {
  if (length === 0) return false;
  let [position, text] = [0, ''];
  for await (const chunk of bytes) {
    text = text.slice(-OVERLAP_BYTES) + asCharacters(chunk.subarray(Math.max(start - position, 0)));
    if (secrets.known.findIn(text).length > 0) return true;
    if ((position += chunk.length) >= start + length) break;
  }
  return false;
}

/**
 * A value may be written before anything shows it to be a secret. This goes back over a tap's uncompressed file
 * while it grows, and overwrites such values where they stand.
 */
export class LateMask {
  readonly #secrets: Secrets;
  readonly #start: number;
  readonly #ending = new AbortController();
  #learned = 0;
  /** What lies before this place was written before the latest secret was known. */
  #end = 0;
  #isDue = false;
  #searches = Promise.resolve();

  /** `start` is where this run's part of the file begins. */
  constructor(secrets: Secrets, start: number) {
    this.#secrets = secrets;
    this.#start = start;
  }

  /** Call it after each addition to the file. */
  follow(file: GrowingFile): void {
    const { learned } = this.#secrets.known;
    if (learned === this.#learned) return;
    this.#learned = learned;
    this.#end = file.size;
    if (this.#isDue) return;
    this.#isDue = true;
    this.#searches = this.#searches.then(async () => {
      this.#isDue = false;
      const before = performance.now();
      await this.#search(file, this.#end);
      const pause = (performance.now() - before) * PAUSE_FACTOR;
      await sleep(pause, undefined, { signal: this.#ending.signal }).catch(() => {});
    });
    // A failure is thrown by `finish`.
    this.#searches.catch(() => {});
  }

  finish(): Promise<void> {
    this.#ending.abort();
    return this.#searches;
  }

  /** From the end, since a value is most often used soon after it was given out. */
  async #search(file: GrowingFile, from: number): Promise<void> {
    for (let end = from; end > this.#start; end -= BLOCK_BYTES) {
      const position = Math.max(end - BLOCK_BYTES - OVERLAP_BYTES, this.#start);
      const text = asCharacters(await file.read(position, end - position));
      const found = this.#secrets.known.findIn(text).filter(({ value }) => !LIKE_SYNTAX.test(value));
      // Where one secret holds another, the longer is written last.
      for (const { start, value, spelled = value, name } of found.sort(
        (a, b) => a.value.length - b.value.length,
      ))
        await file.overwrite(position + start, fitted(this.#secrets.standIn(spelled, name), value.length));
    }
  }
}
