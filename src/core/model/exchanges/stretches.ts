/** Where a chunk's runs lie. Whoever has that from an earlier reading of the same bytes need not even decode them. */
import type { CaptureRecord } from '../../capture/records';
import type { Frame } from '../../framing/frame';

/** Frames that follow one another from `start` on. They have one shape with the three before them and the one after. */
export interface Stretch {
  start: number;
  sizes: Uint16Array;
}

/** By chunk: those that were found in it or, before it is read, those that an earlier reading found. */
export type Stretches = Map<CaptureRecord, Stretch[]>;

/** The first frame of a run may have begun in another chunk, and the next two are read in place of the rest. */
const LEAD = 3;
const MIN_FRAMES = 16;

/** A frame with an id has more to say than its size. */
const follows = (frame: Frame, { end }: Frame): boolean => frame.start === end && frame.sse?.id === undefined;

export function stretchesIn<Shape>(
  run: { frame: Frame; shape: Shape }[],
  isSilent: (shape: Shape) => boolean,
): Stretch[] {
  const stretches: Stretch[] = [];
  for (let first = 0, end = 1; first < run.length; first = end++) {
    const { shape } = run[first]!;
    while (run[end]?.shape === shape && follows(run[end]!.frame, run[end - 1]!.frame)) end++;
    if (end - first < MIN_FRAMES || !isSilent(shape)) continue;
    const sizes = new Uint16Array(end - first - LEAD - 1);
    for (let index = 0; index < sizes.length; index++) {
      const { frame } = run[first + LEAD + index]!;
      sizes[index] = frame.end - frame.start;
    }
    stretches.push({ start: run[first + LEAD]!.frame.start, sizes });
  }
  return stretches;
}

/** Keeps the frames that end by `limit`. */
export function stretchesUpTo(limit: number, stretches: Stretch[]): Stretch[] {
  return stretches.flatMap(({ start, sizes }) => {
    let count = 0;
    for (let end = start; count < sizes.length && (end += sizes[count]!) <= limit;) count++;
    return count > 0 ? [{ start, sizes: sizes.subarray(0, count) }] : [];
  });
}
