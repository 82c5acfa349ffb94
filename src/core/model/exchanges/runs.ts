/**
 * A flood is mostly the same few messages with other words in them. In a run of such frames, only the first two and
 * the last of each shape are parsed, read and checked. Those between would say nothing new, and only get their rows.
 */
import type { Frame } from '../../framing/frame';
import { Template } from '../../json/template';
import type { Message } from './exchange';
import { LARGE_FRAME_BYTES, type FrameReader, type Reading } from './frame-reader';
import type { RowFraming } from './frame-contents';

interface Shape {
  template: Template;
  type: Frame['type'];
  eventName: string | undefined;
  series: string | undefined;
  appends: boolean;
}

/** A frame that has a known shape. `value` is the JSON text of its rising number or its appended string. */
interface Repeat {
  frame: Frame;
  shape: Shape;
  value: string;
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

const haveSameFaults = ({ faults }: Reading, other: Reading | undefined): boolean =>
  faults.length === other?.faults.length && faults.every((kind) => other.faults.includes(kind));

/** Reads the frames that arrive together on one response. */
export class RunReader {
  readonly #frames: FrameReader;
  readonly #framing: RowFraming;
  readonly #shapes: Shape[] = [];
  #lessonGap = LESSON_GAP.first;
  #untilLesson = LESSON_GAP.first;

  constructor(frames: FrameReader, framing: RowFraming) {
    this.#frames = frames;
    this.#framing = framing;
  }

  read(frames: Frame[]): void {
    for (let index = 0; index < frames.length;) {
      const run = this.#runAt(frames, index);
      if (run.length > 0) this.#readRun(run);
      else this.#readUnknown(frames[index]!);
      index += Math.max(run.length, 1);
    }
  }

  /** The frames from `index` on, as far as they have known shapes. */
  #runAt(frames: Frame[], index: number): Repeat[] {
    const run: Repeat[] = [];
    let highest: Map<string, number> | undefined;
    for (; index < frames.length; index++) {
      const repeat = this.#recognise(frames[index]!);
      if (!repeat) break;
      const { series } = repeat.shape;
      if (series !== undefined) {
        const number = Number(repeat.value);
        if (number <= (highest?.get(series) ?? -Infinity)) break;
        (highest ??= new Map()).set(series, number);
      }
      run.push(repeat);
    }
    return run;
  }

  #recognise(frame: Frame): Repeat | undefined {
    if (!isPlain(frame)) return undefined;
    for (const shape of this.#shapes) {
      if (frame.type !== shape.type || frame.sse?.event !== shape.eventName) continue;
      const value = shape.template.match(frame.text!);
      if (value !== undefined) return { frame, shape, value };
    }
    return undefined;
  }

  #readRun(run: Repeat[]): void {
    const last = new Map<Shape, Repeat>();
    for (let index = run.length - 1; index >= 0 && last.size < this.#shapes.length; index--)
      if (!last.has(run[index]!.shape)) last.set(run[index]!.shape, run[index]!);
    const latest = new Map<Shape, Reading | undefined>();
    /** Readings that agree with the one before. A shape's first frame may differ, such as by ending a rise. */
    const settled = new Map<Shape, Reading>();
    for (let index = 0; index < run.length;) {
      const { shape, frame } = run[index]!;
      const [reading, lastOfShape] = [settled.get(shape), last.get(shape)];
      if (!reading || run[index] === lastOfShape) {
        const fresh = this.#frames.readRepeatable(frame, this.#framing);
        if (fresh && haveSameFaults(fresh, latest.get(shape))) settled.set(shape, fresh);
        latest.set(shape, fresh);
        index++;
        continue;
      }
      let appended = '';
      for (let repeat; (repeat = run[index]!).shape === shape && repeat !== lastOfShape; index++) {
        this.#frames.repeat(reading, repeat.frame);
        if (shape.appends) appended += repeat.value.slice(1, -1);
      }
      if (shape.appends)
        this.#frames.append(reading, { ...frame, text: shape.template.with(`"${appended}"`) });
    }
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
    const { free, rising, appended } = variation;
    const paths = free.map(({ path }) => path);
    const template = Template.of(frame.text!, paths, (rising?.at ?? appended)?.path);
    const { type, sse } = frame;
    return (
      template && {
        template,
        type,
        eventName: sse?.event,
        series: rising?.series,
        appends: appended !== undefined,
      }
    );
  }
}
