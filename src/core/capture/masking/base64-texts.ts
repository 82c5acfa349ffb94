/** Text that was sent as base64, in either alphabet, on one line or on many. */
import { matchAt } from './rules/patterns';
import { candidatesIn, type Candidates } from './rules/prefilter';

const ALPHABET = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/';
/** This many digits are enough to tell a text from an image. */
const SAMPLE_DIGITS = 64;
/** Encoders wrap lines at 60, 64 or 76 digits. */
const MIN_LINE = 60;

/** Tab, line feed, carriage return, and the escape of a colour code. */
const CONTROLS_IN_TEXT = [0x09, 0x0a, 0x0d, 0x1b];

const VALUES = new Int8Array(128).fill(-1);
for (const [value, digit] of ALPHABET.split('').entries()) VALUES[digit.charCodeAt(0)] = value;
VALUES['-'.charCodeAt(0)] = 62;
VALUES['_'.charCodeAt(0)] = 63;
const valueAt = (text: string, index: number): number => VALUES[text.charCodeAt(index)] ?? -1;

const DIGITS = /[\w+/-]*/y;
/** `\/` or `\u002B` */
const ESCAPED_DIGIT = /\\{1,4}(?:\/|u002[bB])/y;
const LINE_BREAK = /(?:[\r\n]|\\{1,4}[rn]){1,2}(?=[\w+/-])/y;
/** What `atob` does not take: escapes, line breaks, and the URL-safe digits. */
const NO_DIGIT = /\\+(?:[rn]|u002[bB])?|[\r\n_-]/g;
/** Matches a line break, or captures one digit with its escape. */
const A_DIGIT = /\\+[rn]|[\r\n]|(\\+\/|\\+u002[bB]|.)/g;

export interface Base64Text {
  start: number;
  /** The base64 as it was written, with its line breaks and escapes. */
  encoded: string;
  /** One character for each byte. */
  decoded: string;
}

export function* textsInBase64(
  text: string,
  { base64 }: Candidates = candidatesIn(text),
): Generator<Base64Text> {
  let end = 0;
  for (const first of base64) {
    if (first < end) continue;
    // The search may have begun in the middle of a run, or an escape such as `\n` may lend it a letter.
    let start = first;
    while (start < first + 4 && !isText(text, start)) start++;
    if (start === first + 4) continue;
    end = endOfRun(text, start);
    const encoded = text.slice(start, end);
    const digits = encoded.replace(NO_DIGIT, (other) =>
      /-|[bB]$/.test(other) ? '+' : other === '_' ? '/' : '',
    );
    yield { start, encoded, decoded: atob(digits.length % 4 === 1 ? digits.slice(0, -1) : digits) };
  }
}

function endOfRun(text: string, start: number): number {
  for (let [line, end] = [start, start]; ;) {
    end += matchAt(DIGITS, text, end)![0].length;
    const escaped = matchAt(ESCAPED_DIGIT, text, end);
    const isFullLine = end - line >= MIN_LINE || line < 4;
    const gap = escaped ?? (isFullLine ? matchAt(LINE_BREAK, text, end) : null);
    if (!gap) return end;
    end += gap[0].length;
    if (!escaped) line = end;
  }
}

/** Whether the first digits decode to UTF-8 without control characters. */
function isText(text: string, start: number): boolean {
  let [bits, count] = [0, 0];
  // How many continuation bytes may come next. The run may begin inside a character, so at first up to three may.
  let owed = 3;
  let isFirst = true;
  for (let index = start; index < start + SAMPLE_DIGITS; index++) {
    const value = valueAt(text, index);
    if (value < 0) break;
    bits = (bits << 6) | value;
    if ((count += 6) < 8) continue;
    const byte = (bits >> (count -= 8)) & 0xff;
    if (byte >> 6 === 0b10) {
      if (owed-- === 0) return false;
      continue;
    }
    const isControl = byte < 0x20 ? !CONTROLS_IN_TEXT.includes(byte) : byte === 0x7f || byte > 0xf4;
    if (isControl || (owed > 0 && !isFirst)) return false;
    owed = byte < 0x80 ? 0 : Math.clz32(~byte << 24) - 1;
    isFirst = false;
  }
  return true;
}

/** Encodes a changed text of the same length, and changes only the digits that have to. */
export function reencoded({ encoded, decoded }: Base64Text, changed: string): string {
  const [before, after] = [btoa(decoded), btoa(changed)];
  const isUrlSafe = /[-_]/.test(encoded);
  let index = 0;
  return encoded.replace(A_DIGIT, (whole, digit: string | undefined) => {
    if (digit === undefined || before[index] === after[index++]) return whole;
    const next = after[index - 1]!;
    if (digit.length === 1) return isUrlSafe ? next.replace('+', '-').replace('/', '_') : next;
    // An escaped slash has no other digit of its length.
    return digit.endsWith('/') ? digit : digit.slice(0, -2) + next.charCodeAt(0).toString(16);
  });
}

/** Where in the encoded text each digit starts. */
export function placesOfDigits({ encoded }: Base64Text): (digit: number) => number {
  if (!/[\\\r\n]/.test(encoded)) return (digit) => digit;
  const places: number[] = [];
  for (const { 1: digit, index } of encoded.matchAll(A_DIGIT)) if (digit) places.push(index);
  return (digit) => places[digit] ?? encoded.length;
}
