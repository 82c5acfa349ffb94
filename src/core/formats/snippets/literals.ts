/** Spells any bytes as source code, with nothing in it that a terminal would act on or a reader not see. */
import { toBase64, utf8Text } from '../../framing/bytes';

const UNSEEN = /[\p{C}\p{Zl}\p{Zp}]/gu;

const byteString = (bytes: Uint8Array): string =>
  Array.from(bytes, (byte) => String.fromCharCode(byte)).join('');
const hex = (character: string, digits: number): string =>
  character.charCodeAt(0).toString(16).padStart(digits, '0');
const hexBytes = (bytes: string): string => bytes.replace(/[^]/g, (byte) => `\\x${hex(byte, 2)}`);

/** One word for bash or zsh. It cannot hold NUL. */
export function shellWord(bytes: Uint8Array): string {
  const text = utf8Text(bytes);
  if (text !== undefined && text.search(UNSEEN) < 0) return `'${text.replaceAll("'", "'\\''")}'`;
  // History expansion loses track of the quotes at a `\'`, so neither it nor `!` is left for it to find.
  return `$'${escapeBytes(bytes, /['!\\]/g)}'`;
}

/** A command that writes the bytes. Being built in, printf has no limit on the length of its argument. */
export const printfCommand = (bytes: Uint8Array): string => `printf -- '${escapeBytes(bytes, /['%\\]/g)}'`;

function escapeBytes(bytes: Uint8Array, special: RegExp): string {
  return byteString(bytes).replace(/[^]/g, (byte) => {
    if (byte === '\n') return '\\n';
    return /[ -~]/.test(byte) ? byte.replace(special, hexBytes) : hexBytes(byte);
  });
}

export const jsString = (text: string): string =>
  JSON.stringify(text).replace(UNSEEN, (unseen) => unseen.replace(/[^]/g, (unit) => `\\u${hex(unit, 4)}`));

export const jsBytes = (bytes: Uint8Array): string =>
  `Uint8Array.from(atob("${toBase64(bytes)}"), (byte) => byte.charCodeAt(0))`;
