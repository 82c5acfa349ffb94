/**
 * A flood is mostly the same few messages with other words in them. In a run of such frames, only the first two and
 * the last of each shape are parsed, read and checked. Those between get their rows, and the reader their words.
 */
import type { Frame } from '../../framing/frame';
import type { Json } from '../../json/json';
import type { Path } from '../../json/path';
import { Template } from '../../json/template';
import type { Repeat } from '../protocol';
import type { Message } from './exchange';
import { LARGE_FRAME_BYTES, type FrameReader, type Reading } from './frame-reader';
import type { RowFraming } from './frame-contents';
import { stretchesIn, type Stretch } from './stretches';

interface Shape {
  template: Template;
  type: Frame['type'];
  eventName: string | undefined;
  /** The series of its rising number, or else of its content. */
  risesIn: string | undefined;
  addsTo: string | undefined;
}

/** A frame that has a known shape. `values` are its rising number or its content. It gets its `row` if it is left out. */
interface Match extends Repeat {
  frame: Frame;
  shape: Shape;
}

/** Repeats of one shape, whose content the reader has yet to be given. */
interface Batch {
  reading: Reading;
  repeats: Match[];
}

/** Fewer frames at once than this are no flood. */
export const MIN_RUN = 8;
const MAX_SHAPES = 8;
/** Learning a shape costs as much as reading some thirty frames, so each time it waits twice as long, up to a limit. */
const LESSON_GAP = { first: 16, longest: 1024 };

const isPlain = ({ text, start, end, sse, isLossy, problem }: Frame): boolean =>
  text !== undefined &&
  end - start <= LARGE_FRAME_BYTES &&
  !isLossy &&
  problem === undefined &&
  sse?.retry === undefined &&
  sse?.stray === undefined;

const haveSameFaults = ({ faults }: Reading, other: Reading): boolean =>
  faults.length === other.faults.length && faults.every((kind) => other.faults.includes(kind));

const pathsOf = (places: Json[] = []): Path[] => places.map(({ path }) => path);

/** Reads the frames that arrive together on one response. */
export class RunReader {
  readonly #frames: FrameReader;
  readonly #framing: RowFraming;
  readonly #shapes: Shape[] = [];
  /** By series, so that two artifacts in turn still make long batches. */
  readonly #batches = new Map<string, Batch>();
  #lessonGap = LESSON_GAP.first;
  #untilLesson = LESSON_GAP.first;

  constructor(frames: FrameReader, framing: RowFraming) {
    this.#frames = frames;
    this.#framing = framing;
  }

  /** Adds the stretches among them to `found`. A frame whose content the reader needs is in none. */
  read(frames: Frame[], found: Stretch[] | undefined): void {
    for (let index = 0; index < frames.length;) {
      const run = this.#runAt(frames, index);
      if (run.length > 0) this.#readRun(run);
      else this.#readUnknown(frames[index]!);
      if (run.length >= MIN_RUN) found?.push(...stretchesIn(run, ({ addsTo }) => addsTo === undefined));
      index += Math.max(run.length, 1);
    }
  }

  /** Reads the two frames before a stretch, and gives its own their rows if those agree. Returns how many bytes that covers. */
  readStretch(lead: Frame[], { start, sizes }: Stretch): number {
    const [earlier, reading] = lead.map((frame) => this.#frames.readRepeatable(frame, this.#framing));
    if (!earlier || !reading || !haveSameFaults(reading, earlier)) return 0;
    const frame: Frame = { type: lead[1]!.type, start, end: start, text: undefined };
    for (const size of sizes) {
      frame.start = frame.end;
      frame.end += size;
      this.#frames.repeat(reading, frame);
    }
    return frame.end - start;
  }

  /** The frames from `index` on, as far as they have known shapes. */
  #runAt(frames: Frame[], index: number): Match[] {
    const run: Match[] = [];
    let highest: Map<string, number> | undefined;
    for (; index < frames.length; index++) {
      const match = this.#recognise(frames[index]!);
      if (!match) break;
      const { risesIn } = match.shape;
      if (risesIn !== undefined) {
        const number = Number(match.values[0]);
        if (number <= (highest?.get(risesIn) ?? -Infinity)) break;
        (highest ??= new Map()).set(risesIn, number);
      }
      run.push(match);
    }
    return run;
  }

  #recognise(frame: Frame): Match | undefined {
    if (!isPlain(frame)) return undefined;
    for (const shape of this.#shapes) {
      if (frame.type !== shape.type || frame.sse?.event !== shape.eventName) continue;
      const values = shape.template.match(frame.text!);
      if (values) return { frame, shape, values, row: -1 };
    }
    return undefined;
  }

  #readRun(run: Match[]): void {
    const last = new Map<Shape, Match>();
    for (let index = run.length - 1; index >= 0 && last.size < this.#shapes.length; index--)
      if (!last.has(run[index]!.shape)) last.set(run[index]!.shape, run[index]!);
    const latest = new Map<Shape, Reading | undefined>();
    /** Readings that agree with the one before. A shape's first frame may differ, such as by ending a rise. */
    const settled = new Map<Shape, Reading>();
    for (const match of run) {
      const { shape, frame } = match;
      const reading = settled.get(shape);
      if (reading && match !== last.get(shape)) {
        this.#leaveOut(match, reading);
        continue;
      }
      for (const series of this.#batches.keys()) this.#handOver(series);
      const [earlier, fresh] = [latest.get(shape), this.#frames.readRepeatable(frame, this.#framing)];
      // It may also change how the other shapes are read, as the answer to a steer ends an artifact's entry.
      if (!earlier) settled.clear();
      else if (fresh && haveSameFaults(fresh, earlier)) settled.set(shape, fresh);
      latest.set(shape, fresh);
    }
  }

  #leaveOut(match: Match, reading: Reading): void {
    match.row = this.#frames.repeat(reading, match.frame);
    const series = match.shape.addsTo;
    if (series === undefined) return;
    const batch = this.#batches.get(series);
    if (batch?.reading === reading) return void batch.repeats.push(match);
    if (batch) this.#handOver(series);
    this.#batches.set(series, { reading, repeats: [match] });
  }

  #handOver(series: string): void {
    const { reading, repeats } = this.#batches.get(series)!;
    this.#batches.delete(series);
    this.#frames.readContent(reading, repeats);
  }

  #readUnknown(frame: Frame): void {
    const message = this.#frames.read(frame, 'server', this.#framing);
    if (--this.#untilLesson > 0 || !message || !isPlain(frame)) return;
    this.#untilLesson = this.#lessonGap = Math.min(2 * this.#lessonGap, LESSON_GAP.longest);
    const shape = this.#shapeOf(frame, message);
    if (shape && this.#shapes.push(shape) > MAX_SHAPES) this.#shapes.shift();
  }

  #shapeOf(frame: Frame, message: Message): Shape | undefined {
    const variation = this.#frames.variationOf(message);
    if (!variation) return undefined;
    const { free, times, rising, content } = variation;
    const kept = pathsOf(rising ? [rising.at] : content?.at);
    const template = Template.of(frame.text!, { free: pathsOf(free), times: pathsOf(times), kept });
    const { type, sse } = frame;
    return (
      template && { template, type, eventName: sse?.event, risesIn: rising?.series, addsTo: content?.series }
    );
  }
}
