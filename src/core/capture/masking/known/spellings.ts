/** The forms that a value takes on the wire, and in the text that is searched for it. */
import { Json } from '../../../json/json';
import { narrowed } from '../utf-16';

const latin1 = new TextDecoder('latin1');
const utf8 = new TextDecoder('utf-8', { ignoreBOM: true });
const encoder = new TextEncoder();

/** Decodes each byte as one character, so that an index in the text is an index in the bytes. */
export function asCharacters(bytes: Uint8Array): string {
  // Decoding as UTF-8 is several times faster, and gives the same for ASCII.
  return (isAscii(bytes) ? utf8 : latin1).decode(bytes);
}

/** Where the bytes, or else a copy of them, can be read four at a time. Node 20 is slow to read a `DataView`. */
export const aligned = (bytes: Uint8Array): [buffer: ArrayBufferLike, offset: number] =>
  bytes.byteOffset % 4 === 0 ? [bytes.buffer, bytes.byteOffset] : [new Uint8Array(bytes).buffer, 0];

function isAscii(bytes: Uint8Array): boolean {
  const words = new Int32Array(...aligned(bytes), bytes.length >> 2);
  return !hasHighBit(words) && bytes.subarray(words.length * 4).every((byte) => byte < 0x80);
}

/** A function of its own, since code after a long loop makes V8 drop the loop's optimised form. */
function hasHighBit(words: Int32Array): boolean {
  for (let index = 0, { length } = words; index < length; index++)
    if (words[index]! & 0x80808080) return true;
  return false;
}

const CHARACTERS = latin1.decode(Uint8Array.from({ length: 256 }, (_, byte) => byte));

/** Undoes `asCharacters`. A text that is not UTF-8 in that form stays as it is. */
export function fromCharacters(text: string): string {
  const decoded = utf8.decode(Uint8Array.from(text, (character) => CHARACTERS.indexOf(character)));
  return decoded.includes('\uFFFD') ? text : decoded;
}

/** What a value that was found in a body says, once its bytes and its JSON escapes are decoded. */
export function unspelled(value: string): string {
  const text = /[^ -~]/.test(value) ? fromCharacters(value) : value;
  return (text.includes('\\') && Json.tryParse(`"${text}"`)?.string) || text;
}

/** UTF-16 is searched without the zeros of its ASCII runs, and other letters keep both bytes. */
function inUtf16(value: string): string[] {
  if (!/[^ -~]/.test(value)) return [];
  const pairs = value.split('').map((unit) => [unit.charCodeAt(0) & 0xff, unit.charCodeAt(0) >> 8]);
  return [pairs, pairs.map((pair) => pair.toReversed())].flatMap((order) => {
    const text = asCharacters(Uint8Array.from(order.flat()));
    // Whether its own zeros go depends on the text around it.
    const bare = text.slice(Number(text.startsWith('\0')), text.endsWith('\0') ? -1 : undefined);
    const amidAscii = narrowed(`a\0a\0${bare}\0a\0`).slice(2, -1);
    return [bare, narrowed(text), amidAscii];
  });
}

/** Lists how servers in various languages write a value into JSON, JSON inside a string, a URL, a form or HTML. */
export function spellingsOf(value: string): string[] {
  if (/^[\w.-]*$/.test(value)) return [value];
  const inJson = (text: string): string => JSON.stringify(text).slice(1, -1);
  const json = inJson(value);
  const hex = (character: string): string => character.charCodeAt(0).toString(16).padStart(4, '0');
  const escaped = [
    json,
    json.replaceAll('/', '\\/'), // PHP
    json.replace(/[^ -~]/g, (character) => `\\u${hex(character)}`), // Python
    json.replace(/[<>&]/g, (character) => `\\u${hex(character)}`), // Go
    json.replace(/\\"|[^ -~]|[<>&'+`]/g, (character) => `\\u${hex(character.slice(-1)).toUpperCase()}`), // .NET
  ];
  const spellings = [
    value,
    ...escaped,
    ...escaped.map(inJson),
    encodeURIComponent(utf8.decode(encoder.encode(value))), // It would throw on a lone surrogate.
    new URLSearchParams({ value }).toString().slice('value='.length),
    value.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;'),
  ];
  const inBytes = [value, json].map((text) => asCharacters(encoder.encode(text)));
  return [...new Set([...spellings, ...inBytes, ...inUtf16(value)])];
}
