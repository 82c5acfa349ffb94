import type { ByteStream } from '../../byte-stream';
import { SEGMENT_SIZE, segmentOf } from '../../segment-store';

interface Message {
  /** How far into its body it is withheld. */
  end: number;
  /** By segment, the positions at which its runs start and end. */
  runs: Map<number, [from: number, to: number][]>;
}

/** Messages that cannot be searched until they have ended. Meanwhile their masked form is zeros. */
export class Withheld {
  readonly #messages = new Map<ByteStream, Message>();

  /** Withholds a body's last message, or more of it. Notes in `changed` which segments that changes. */
  add(body: ByteStream, start: number, end: number, changed: Set<number>): void {
    const message: Message = this.#messages.get(body) ?? { end: start, runs: new Map() };
    for (const { position, length } of body.runs(message.end, end - message.end)) {
      for (let index = segmentOf(position); index * SEGMENT_SIZE < position + length; index++) {
        if (!message.runs.has(index)) message.runs.set(index, []);
        message.runs.get(index)!.push([position, position + length]);
        changed.add(index);
      }
    }
    this.#messages.set(body, { ...message, end });
  }

  remove(body: ByteStream, changed: Set<number>): void {
    for (const index of this.#messages.get(body)?.runs.keys() ?? []) changed.add(index);
    this.#messages.delete(body);
  }

  has(segment: number): boolean {
    return [...this.#messages.values()].some(({ runs }) => runs.has(segment));
  }

  /** Changes the segment in place. */
  blank(bytes: Uint8Array, segment: number): void {
    const base = segment * SEGMENT_SIZE;
    for (const { runs } of this.#messages.values())
      for (const [from, to] of runs.get(segment) ?? []) bytes.fill(0, Math.max(from - base, 0), to - base);
  }
}
