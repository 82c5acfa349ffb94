import type { Piece } from '../../core/net/ports';
import { costOf, pack, WINDOW_BYTES } from '../../core/relay/messages';

/** A part of the window, so that the page reads one batch while the next is gathered. */
const MAX_BATCH_COST = WINDOW_BYTES / 8;

/**
 * Gathers the pieces of a stream that arrive in one turn of the event loop. A message costs both ends far more than its
 * bytes do, and a piece that comes alone waits for nothing.
 */
export class PieceBatch {
  readonly #stream: number;
  readonly #post: (packed: Uint8Array) => void;
  #pieces: Piece[] = [];
  #cost = 0;

  constructor(stream: number, post: (packed: Uint8Array) => void) {
    this.#stream = stream;
    this.#post = post;
  }

  add(piece: Piece): void {
    if (this.#pieces.push(piece) === 1) setImmediate(() => this.flush());
    this.#cost += costOf(piece.bytes);
    if (this.#cost >= MAX_BATCH_COST) this.flush();
  }

  flush(): void {
    const gathered = this.#pieces;
    if (gathered.length === 0) return;
    [this.#pieces, this.#cost] = [[], 0];
    const pieces = gathered.map(({ bytes, ...about }) => ({ ...about, size: bytes.length }));
    const contents = gathered.map(({ bytes }) => bytes);
    this.#post(pack({ type: 'pieces', stream: this.#stream, pieces }, contents));
  }
}
