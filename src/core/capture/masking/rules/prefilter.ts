/**
 * Finds, in one pass, the indexes at which a rule could match: where a secret's name or shape may start, going by
 * four characters, and where a run of base64 starts. A pattern with all those alternatives would be several times slower.
 * The pass rules out four bytes at a time, and looks closer at the few blocks that are left.
 */
import { aligned } from '../known/spellings';
import { SECRET_WORDS } from './secret-names';
import { SHAPE_OPENINGS } from './token-shapes';

/** A shorter run of base64 cannot hold a name and a value. */
const MIN_BASE64_DIGITS = 16;
const [CLASS_BITS, IS_BASE64] = [31, 32];

/** Each character's class takes five bits, which ignore case and treat all digits alike. A sixth marks base64. */
const CLASSES = Uint8Array.from({ length: 256 }, (_, code) => {
  const character = String.fromCharCode(code);
  const mark = [/_/, /-/, /\d/, /[/\\]/, /:/].findIndex((kind) => kind.test(character));
  const bits = /[a-z]/i.test(character) ? code & CLASS_BITS : mark === -1 ? 0 : 27 + mark;
  return bits | (/[\w+/-]/.test(character) ? IS_BASE64 : 0);
});

const tripleOf = (first: number, second: number, third: number): number =>
  ((CLASSES[first]! & CLASS_BITS) << 10) |
  ((CLASSES[second]! & CLASS_BITS) << 5) |
  (CLASSES[third]! & CLASS_BITS);

const followerBit = (code: number): number => 1 << (CLASSES[code]! & CLASS_BITS);

const [WORD, SHAPE] = [1, 2];
/** For the classes of three characters in a row, whether a word or a shape starts with them. */
const OPENINGS = new Uint8Array(1 << 15);
/** For the same, a bit for each class that may come next. It rules out `message`, which ends as `AGE-` starts. */
const FOLLOWERS = new Int32Array(1 << 15);
for (const [kind, openings] of [
  [WORD, SECRET_WORDS],
  [SHAPE, SHAPE_OPENINGS],
] as const)
  for (const opening of openings) {
    const triple = tripleOf(opening.charCodeAt(0), opening.charCodeAt(1), opening.charCodeAt(2));
    OPENINGS[triple]! |= kind;
    FOLLOWERS[triple]! |= opening.length > 3 ? followerBit(opening.charCodeAt(3)) : ~0;
  }

const IS_LITTLE_ENDIAN = new Uint8Array(Uint16Array.of(1).buffer)[0] === 1;
const pairOf = (first: number, second: number): number =>
  ((first & second & IS_BASE64) << 5) | ((first & CLASS_BITS) << 5) | (second & CLASS_BITS);

/** For two bytes that are read as one number, their classes in ten bits, and an eleventh if both are base64. */
const PAIRS = new Uint16Array(1 << 16);
// Bytes of one class share a row, which spares a command's start most of the work.
for (let code = 0; code < 256; code++) {
  const high = CLASSES[code]!;
  const like = CLASSES.indexOf(high);
  if (like < code) PAIRS.copyWithin(code << 8, like << 8, (like + 1) << 8);
  else
    for (let low = 0; low < 256; low++)
      PAIRS[(code << 8) | low] = IS_LITTLE_ENDIAN ? pairOf(CLASSES[low]!, high) : pairOf(high, CLASSES[low]!);
}

const BLOCK = 4;
/** Wherever it starts, a run of base64 that is long enough fills this many blocks. */
const MIN_BASE64_BLOCKS = 3;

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

/** `codes` are the bytes that the text was decoded from, one for each character, if the caller has them. */
export function candidatesIn(text: string, codes = codesOf(text)): Candidates {
  const candidates: Candidates = { words: [], shapes: [], base64: [] };
  const { length } = text;
  const pairs = new Uint16Array(...aligned(codes), length >> 1);
  const { withOpenings, withRuns } = sift(pairs, PAIRS, OPENINGS);
  // The last block is not a full one, and so was not sifted.
  withOpenings.push(length >> 2);
  for (const block of withOpenings) noteOpenings(candidates, codes, block, length);
  for (const block of withRuns) noteRun(candidates, codes, (block + 1) * BLOCK, length);
  return candidates;
}

/** Lists the blocks in which an opening ends, and those that may be in a long run. The tables are passed in for speed. */
function sift(pairs: Uint16Array, classes: Uint16Array, openings: Uint8Array) {
  const blocks = { withOpenings: [] as number[], withRuns: [] as number[] };
  for (let block = 0, before = 0, run = 0, count = pairs.length >> 1; block < count; block++) {
    const first = classes[pairs[block << 1]!]!;
    const second = classes[pairs[(block << 1) | 1]!]!;
    const early = (before << 10) | (first & 0x3ff);
    const late = ((first & 0x3ff) << 10) | (before = second & 0x3ff);
    if (openings[early >> 5]! | openings[early & 0x7fff]! | openings[late >> 5]! | openings[late & 0x7fff]!)
      blocks.withOpenings.push(block);
    // A branch here would be mispredicted at every word.
    run = (run + 1) & -((first & second) >> 10);
    if (run === MIN_BASE64_BLOCKS) blocks.withRuns.push(block);
  }
  return blocks;
}

/** Notes the openings whose third character lies in a block. */
function noteOpenings({ words, shapes }: Candidates, codes: Uint8Array, block: number, length: number): void {
  const end = Math.min((block + 1) * BLOCK, length) - 2;
  for (let start = Math.max(block * BLOCK - 2, 0); start < end; start++) {
    const triple = tripleOf(codes[start]!, codes[start + 1]!, codes[start + 2]!);
    const kinds = OPENINGS[triple]!;
    if (kinds === 0 || (start + 3 < length && !(FOLLOWERS[triple]! & followerBit(codes[start + 3]!))))
      continue;
    if (kinds & WORD) words.push(start);
    if (kinds & SHAPE) shapes.push(start);
  }
}

/** Notes the run of base64 whose first full blocks end at `end`, if it is long enough. */
function noteRun({ base64 }: Candidates, codes: Uint8Array, end: number, length: number): void {
  let start = end - MIN_BASE64_BLOCKS * BLOCK;
  while (start > 0 && CLASSES[codes[start - 1]!]! & IS_BASE64) start--;
  for (let index = end; index < start + MIN_BASE64_DIGITS; index++)
    if (index === length || !(CLASSES[codes[index]!]! & IS_BASE64)) return;
  base64.push(start);
}
