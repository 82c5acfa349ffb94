/** One pass over a text notes where a closer look may pay. A pattern with many alternatives costs several such passes. */
import { SECRET_WORDS } from './secret-names';
import { SHAPE_OPENINGS } from './token-shapes';

/** A shorter run holds no name with a value. */
const MIN_BASE64_DIGITS = 16;
const IS_DIGIT = 32;

/** Five bits for each character, which fold case and digits, and one more for a digit of base64. */
const CLASSES = Uint8Array.from({ length: 256 }, (_, code) => {
  const character = String.fromCharCode(code);
  const mark = [/_/, /-/, /\d/, /[/\\]/, /:/].findIndex((kind) => kind.test(character));
  const bits = /[a-z]/i.test(character) ? code & 31 : mark === -1 ? 0 : 27 + mark;
  return bits | (/[\w+/-]/.test(character) ? IS_DIGIT : 0);
});

const [WORD, SHAPE] = [1, 2];
/** By the classes of three characters. */
const OPENINGS = new Uint8Array(1 << 15);
for (const [kind, openings] of [
  [WORD, SECRET_WORDS],
  [SHAPE, SHAPE_OPENINGS],
] as const)
  for (const opening of openings)
    OPENINGS[
      [0, 1, 2].reduce((bits, index) => (bits << 5) | (CLASSES[opening.charCodeAt(index)]! & 31), 0)
    ]! |= kind;

/** Each in order. They are where something may start, and mostly nothing does. */
export interface Candidates {
  words: number[];
  shapes: number[];
  base64: number[];
}

const encoder = new TextEncoder();
const scratch = new Uint8Array(1 << 17);

/** A byte for each character, since a loop reads bytes twice as fast as it reads a string. */
function codesOf(text: string): Uint8Array {
  const codes = text.length > scratch.length ? new Uint8Array(text.length) : scratch;
  const { read, written } = encoder.encodeInto(text, codes);
  if (read !== text.length || written !== read)
    for (let index = 0; index < text.length; index++) codes[index] = Math.min(text.charCodeAt(index), 255);
  return codes;
}

export function candidatesIn(text: string): Candidates {
  const starts: Candidates = { words: [], shapes: [], base64: [] };
  const codes = codesOf(text);
  for (let index = 0, last = 0, run = 0, { length } = text; index < length; index++) {
    const bits = CLASSES[codes[index]!]!;
    last = ((last << 5) | (bits & 31)) & 0x7fff;
    // A branch here would be mispredicted at every word.
    run = (run + 1) & -(bits >> 5);
    if (run === MIN_BASE64_DIGITS) starts.base64.push(index + 1 - run);
    const kinds = OPENINGS[last]!;
    if (kinds === 0 || index < 2) continue;
    if (kinds & WORD) starts.words.push(index - 2);
    if (kinds & SHAPE) starts.shapes.push(index - 2);
  }
  return starts;
}
