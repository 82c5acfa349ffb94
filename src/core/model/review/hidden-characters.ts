import { counted, oneLine } from '../phrases';

const HIDDEN = /[^\P{Cc}\t\n\r]|\p{Default_Ignorable_Code_Point}/gu;

/** Where ordinary writing needs such a character. Each allows one at a time, so that no run of them passes. */
const ORDINARY = [
  // The flags of England, Scotland and Wales.
  String.raw`\u{1F3F4}\u{E0067}\u{E0062}[\u{E0061}-\u{E007A}]{3}\u{E007F}`,
  // An emoji's style, and emoji that are joined into one.
  String.raw`(?<=\p{Extended_Pictographic})[\uFE0E\uFE0F]|(?<=[\d#*])\uFE0F\u20E3`,
  String.raw`(?<=[\p{Extended_Pictographic}\p{Emoji_Modifier}]\uFE0F?)\u200D(?=\p{Extended_Pictographic})`,
  // The variant of a Chinese or Japanese character.
  String.raw`(?<=\p{Ideographic})\p{Variation_Selector}`,
  // Joiners, word breaks and direction marks, as in Persian, Hindi, Khmer and Hebrew.
  String.raw`(?<=(?![\p{sc=Latin}\p{sc=Greek}\p{sc=Cyrillic}\p{sc=Inherited}\p{DI}])[\p{L}\p{M}]\p{P}?)[\u200B-\u200F\u061C]`,
].join('|');
/** It takes milliseconds to make, and few texts need it. */
let ordinary: RegExp | undefined;

/** Unicode's tag characters are an invisible copy of ASCII. */
const FIRST_TAG = 0xe0000;
const MAX_READ = 400;
const MAX_NAMED = 3;

const nameOf = (code: number): string => `U+${code.toString(16).toUpperCase().padStart(4, '0')}`;

/** Such as `2 hidden characters (U+200B)`. Undefined if the text has none. */
export function hiddenIn(text: string): string | undefined {
  if (text.search(HIDDEN) < 0) return undefined;
  const found = text.replace((ordinary ??= new RegExp(ORDINARY, 'gu')), '').match(HIDDEN);
  if (!found) return undefined;
  const codes = found.slice(0, MAX_READ).map((character) => character.codePointAt(0)!);
  const ascii = codes.map((code) => code - FIRST_TAG).filter((code) => code >= 0x20 && code < 0x7f);
  const amount = counted(found.length, 'hidden character');
  if (ascii.length > 1) return `${amount}, which spell “${oneLine(String.fromCodePoint(...ascii), 100)}”`;
  const names = [...new Set(codes)].map(nameOf);
  return `${amount} (${names.slice(0, MAX_NAMED).join(', ')}${names.length > MAX_NAMED ? ', …' : ''})`;
}
