import type { Ending, Piece } from './index';

/** The source is paused when more than this is queued, and resumed when the queue is empty. */
const HIGH_WATER_BYTES = 256 * 1024;

interface Pausable {
  pause(): void;
  resume(): void;
}

/** Turns a source that pushes, such as a socket, into one that is pulled, with backpressure. */
export class PieceQueue {
  readonly #source: Pausable | undefined;
  #incoming: Piece[] = [];
  /** Reversed, since shifting a long array costs its length. */
  #outgoing: Piece[] = [];
  #queuedBytes = 0;
  #ending: Ending | Error | undefined;
  #wake: (() => void) | undefined;

  constructor(source?: Pausable) {
    this.#source = source;
  }

  push(piece: Piece): void {
    if (this.#ending) return;
    this.#incoming.push(piece);
    this.#queuedBytes += piece.bytes.length;
    if (this.#queuedBytes > HIGH_WATER_BYTES) this.#source?.pause();
    this.#wake?.();
  }

  /** Pieces that were pushed earlier can still be read. */
  end(ending: Ending | Error): void {
    this.#ending ??= ending;
    this.#wake?.();
  }

  readonly read = async (): Promise<Piece | Ending> => {
    for (;;) {
      if (this.#outgoing.length === 0) this.#outgoing = this.#incoming.splice(0).reverse();
      const piece = this.#outgoing.pop();
      if (piece) {
        this.#queuedBytes -= piece.bytes.length;
        if (this.#queuedBytes === 0) this.#source?.resume();
        return piece;
      }
      if (this.#ending instanceof Error) throw this.#ending;
      if (this.#ending) return this.#ending;
      await new Promise<void>((resolve) => (this.#wake = resolve));
    }
  };
}

const ABNORMAL_CLOSURE = 1006;

export function socketEnding(code: number, reason: string): Ending | Error {
  if (code === ABNORMAL_CLOSURE) return new Error('it ended with no close frame (1006)');
  return { code, reason: reason ? `code ${code}: ${reason}` : `code ${code}` };
}
