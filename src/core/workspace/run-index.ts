import type { Capture } from '../capture/capture';
import type { SizedRecord } from '../capture/entries';
import { OVERLAP_BYTES } from '../capture/masking/windows';
import type { CaptureRecord } from '../capture/records';
import { stretchesUpTo, type Stretches } from '../model/exchanges/stretches';
import type { StoredRecord } from './store';

/** The next batch's scan may still mask this much of a body's end: its overlap, and that of a value which begins there. */
const UNSETTLED_BYTES = 2 * OVERLAP_BYTES;

/**
 * Stores with each chunk where its runs lie, so that a reload need not parse them. It is only a cache: it holds for one
 * build, and for bytes that masking has not changed. A batch that is masked again is stored without it.
 */
export class RunIndex {
  readonly stretches: Stretches = new Map();
  readonly #capture: Capture;
  readonly #build: string | undefined;

  constructor(capture: Capture, build: string | undefined) {
    this.#capture = capture;
    this.#build = build;
  }

  /** Adds the index to the batch that begins with record `first`, unless any of its bytes are masked. */
  addTo(batch: SizedRecord[], first: number, isMasked: boolean): StoredRecord[] {
    if (this.stretches.size === 0) return batch;
    const [capture, build] = [this.#capture, this.#build];
    const placed = batch.map((_, index) => capture.at(first + index));
    const ends = new Map(placed.map(({ record, start, length }) => [capture.bodyOf(record), start + length]));
    return batch.map((sized, index) => {
      const { record } = placed[index]!;
      const found = this.stretches.get(record);
      this.stretches.delete(record);
      if (!found || isMasked || build === undefined) return sized;
      const settled = ends.get(capture.bodyOf(record))! - UNSETTLED_BYTES;
      return [...sized, { build, stretches: stretchesUpTo(settled, found) }];
    });
  }

  /** To be called for a stored record before the model reads it. */
  restore(record: CaptureRecord, [, , index]: StoredRecord): void {
    if (index && index.build === this.#build) this.stretches.set(record, index.stretches);
  }
}
