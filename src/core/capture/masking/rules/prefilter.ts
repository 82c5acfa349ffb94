/**
 * Finds, in one pass, the indexes at which a rule could match: where a secret's name or shape may start, going by
 * three characters, and where a run of base64 starts. A pattern with all those alternatives would be several times slower.
 */
import { SECRET_WORDS } from './secret-names';
import { SHAPE_OPENINGS } from './token-shapes';

/** A shorter run of base64 cannot hold a name and a value. */
const MIN_BASE64_DIGITS = 16;
const IS_BASE64 = 32;

/** Each character's class takes five bits, which ignore case and treat all digits alike. A sixth marks base64. */
const CLASSES = Uint8Array.from({ length: 256 }, (_, code) => {
  const character = String.fromCharCode(code);
  const mark = [/_/, /-/, /\d/, /[/\\]/, /:/].findIndex((kind) => kind.test(character));
  const bits = /[a-z]/i.test(character) ? code & 31 : mark === -1 ? 0 : 27 + mark;
  return bits | (/[\w+/-]/.test(character) ? IS_BASE64 : 0);
});

const [WORD, SHAPE] = [1, 2];
/** For the classes of three characters in a row, whether a word or a shape starts with them. */
const OPENINGS = new Uint8Array(1 << 15);
for (const [kind, openings] of [
  [WORD, SECRET_WORDS],
  [SHAPE, SHAPE_OPENINGS],
] as const)
  for (const opening of openings)
    OPENINGS[
      [0, 1, 2].reduce((bits, index) => (bits << 5) | (CLASSES[opening.charCodeAt(index)]! & 31), 0)
    ]! |= kind;

/** Ascending indexes at which something may start. Most turn out to be nothing. */
export interface Candidates {
  words: number[];
  shapes: number[];
  base64: number[];
}

const encoder = new TextEncoder();
const scratch = new Uint8Array(1 << 17);

/** Gives one byte for each character, since a loop reads bytes twice as fast as it reads a string. */
function codesOf(text: string): Uint8Array {
  const codes = text.length > scratch.length ? new Uint8Array(text.length) : scratch;
  const { read, written } = encoder.encodeInto(text, codes);
  if (read !== text.length || written !== read)
    for (let index = 0; index < text.length; index++) codes[index] = Math.min(text.charCodeAt(index), 255);
  return codes;
}

export function candidatesIn(text: string): Candidates {
  const candidates: Candidates = { words: [], shapes: [], base64: [] };
  const codes = codesOf(text);
  for (let index = 0, last = 0, run = 0, { length } = text; index < length; index++) {
    const bits = CLASSES[codes[index]!]!;
    last = ((last << 5) | (bits & 31)) & 0x7fff;
    // A branch here would be mispredicted at every word.
    run = (run + 1) & -(bits >> 5);
    if (run === MIN_BASE64_DIGITS) candidates.base64.push(index + 1 - run);
    const kinds = OPENINGS[last]!;
    if (kinds === 0 || index < 2) continue;
    if (kinds & WORD) candidates.words.push(index - 2);
    if (kinds & SHAPE) candidates.shapes.push(index - 2);
  }
  return candidates;
}
