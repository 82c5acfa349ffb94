import { createScanner } from 'jsonc-parser';
import { Json } from '../../json/json';
import { compact } from '../../json/text';
import { LIMITS } from '../../model/limits';
import type { Line } from '../input/lines';

export interface Found {
  line: number;
  /** The object, compacted to one line. It is absent for text that is not a JSON object. */
  json?: Json | undefined;
  /** What a logger wrote before it. */
  prefix?: string;
}

/** Finds JSON objects among lines: one to a line, pretty-printed, in an array, or after a logger's prefix. */
export class ObjectFinder {
  #pending: { line: number; prefix: string; pieces: string[]; size: number; depth: number } | undefined;

  *read({ number, text }: Line): Generator<Found> {
    const pending = this.#pending;
    const whole = /^\s*\{.*\}$/s.test(text) ? Json.tryParse(text.trim()) : undefined;
    // A line that was cut short must not swallow those after it.
    if (pending && whole && (whole.get('jsonrpc').exists || text[0] === '{')) yield* this.end();
    if (whole && !this.#pending) return yield { line: number, json: whole };

    for (let position = 0; position < text.length;) {
      if (!this.#pending) {
        const start = text.indexOf('{', position);
        const prefix = text.slice(position, start === -1 ? undefined : start);
        if (start === -1) {
          if (position === 0 && /[^\s[\],]/.test(prefix) && !/^\s*(```|\/\/)/.test(prefix))
            yield { line: number };
          return;
        }
        this.#pending = { line: number, prefix, pieces: [], size: 0, depth: 0 };
        position = start;
      }
      position = this.#scan(text, position);
      // An object that never closes must not take the whole file with it.
      if (this.#pending.depth === 0 || this.#pending.size > LIMITS.frameBytes) yield* this.end();
    }
  }

  *end(): Generator<Found> {
    if (!this.#pending) return;
    const { line, prefix, pieces } = this.#pending;
    this.#pending = undefined;
    const json = Json.tryParse(pieces.join('\n'));
    yield { line, prefix, json: json && pieces.length > 1 ? Json.tryParse(compact(json.text)) : json };
  }

  /** Returns where the pending object, or else the line, ends. */
  #scan(text: string, start: number): number {
    const pending = this.#pending!;
    const scanner = createScanner(text, true);
    scanner.setPosition(start);
    do {
      scanner.scan();
      const first = text[scanner.getTokenOffset()];
      if (first === '{') pending.depth++;
      if (first === '}') pending.depth--;
    } while (pending.depth > 0 && scanner.getPosition() < text.length);
    pending.pieces.push(text.slice(start, scanner.getPosition()));
    pending.size += scanner.getPosition() - start;
    return scanner.getPosition();
  }
}
