import type { Pause } from '../../net/ports/time-slices';
import { encodingFor } from './encoding';

/** Text is counted in pieces, so that a long run of one character costs no more than prose, and the engine can yield. */
const PIECE_LENGTH = 2000;
/** How much of one text is read. A longer one fits into few models, and is estimated from evenly spread pieces. */
const MAX_READ = 1_000_000;

/** The last place where one token is sure to end and another to start. */
const UP_TO_BOUNDARY = /^.*[a-z\d](?=[\s",.:;])/is;

/** A server's text may spell a special token such as <|endoftext|>, and is still only text. */
const AS_PLAIN_TEXT = { disallowedSpecial: new Set<string>() };

export interface Count {
  tokens: number;
  /** It was worked out from a part of the text. */
  isSampled: boolean;
}

function pieceAt(text: string, start: number): string {
  const piece = text.slice(start, start + PIECE_LENGTH);
  if (start + PIECE_LENGTH >= text.length) return piece;
  return UP_TO_BOUNDARY.exec(piece)?.[0] ?? piece.replace(/[\uD800-\uDBFF]$/, '');
}

export async function tokensIn(text: string, pause: Pause, encoding = encodingFor(text)): Promise<Count> {
  const stretch = Math.max(text.length / MAX_READ, 1);
  let [tokens, read] = [0, 0];
  for (let start = 0; start < text.length; start = Math.round(read * stretch)) {
    const piece = pieceAt(text, start);
    tokens += encoding.countTokens(piece, AS_PLAIN_TEXT);
    read += piece.length;
    await pause();
  }
  // The cache's keys are slices, which would keep a large text in memory.
  if (text.length > 10 * PIECE_LENGTH) encoding.clearMergeCache();
  return { tokens: read && Math.round((tokens * text.length) / read), isSampled: stretch > 1 };
}
