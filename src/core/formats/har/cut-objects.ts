/** Finds the objects that lie deep in a stream of JSON, so that each can go to `JSON.parse` whole. It checks nothing. */
import { concatBytes } from '../../framing/bytes';

const [LF, SPACE, QUOTE, BACKSLASH] = [0x0a, 0x20, 0x22, 0x5c];
const [OPEN_BRACKET, CLOSE_BRACKET, OPEN_BRACE, CLOSE_BRACE] = [0x5b, 0x5d, 0x7b, 0x7d];

/** The pieces of a stream, in order, are all of its bytes. */
export interface Piece {
  bytes: Uint8Array;
  /** Only a whole object has this: the number of line feeds between its tokens. */
  lineFeeds?: number;
}

export class ObjectCutter {
  readonly #minDepth: number;
  #depth = 0;
  #isInString = false;
  /** 1 if the last chunk ended in a backslash, whose character is the first of the next. */
  #skip = 0;
  /** The object that has begun: its depth, and its bytes from earlier chunks. */
  #objectDepth: number | undefined;
  #held: Uint8Array[] = [];
  #lineFeeds = 0;
  heldBytes = 0;

  /** It cuts out the outermost objects that have at least `minDepth` arrays and objects around them. */
  constructor(minDepth: number) {
    this.#minDepth = minDepth;
  }

  cut(chunk: Uint8Array): Piece[] {
    const pieces: Piece[] = [];
    let start = 0;
    let at = this.#isInString ? this.#afterString(chunk, this.#skip) : 0;
    while (at < chunk.length) {
      const byte = chunk[at++]!;
      if (byte === SPACE) continue;
      if (byte === QUOTE) at = this.#afterString(chunk, at);
      else if (byte === LF) this.#lineFeeds++;
      else if (byte === OPEN_BRACE || byte === OPEN_BRACKET) {
        if (byte === OPEN_BRACE && this.#objectDepth === undefined && this.#depth >= this.#minDepth) {
          pieces.push({ bytes: chunk.subarray(start, (start = at - 1)) });
          this.#objectDepth = this.#depth;
          this.#lineFeeds = 0;
        }
        this.#depth++;
      } else if ((byte === CLOSE_BRACE || byte === CLOSE_BRACKET) && --this.#depth === this.#objectDepth) {
        const bytes = concatBytes([...this.takeHeld(), chunk.subarray(start, (start = at))]);
        pieces.push({ bytes, lineFeeds: this.#lineFeeds });
        this.#objectDepth = undefined;
      }
    }
    const rest = chunk.subarray(start);
    if (this.#objectDepth === undefined) return [...pieces, { bytes: rest }];
    this.#held.push(rest);
    this.heldBytes += rest.length;
    return pieces;
  }

  /** The bytes of an object that has not ended. */
  takeHeld(): Uint8Array[] {
    this.heldBytes = 0;
    return this.#held.splice(0);
  }

  #afterString(chunk: Uint8Array, from: number): number {
    let at = from;
    while (at < chunk.length && chunk[at] !== QUOTE) at += chunk[at] === BACKSLASH ? 2 : 1;
    this.#isInString = at >= chunk.length;
    this.#skip = at - chunk.length;
    return at + 1;
  }
}
