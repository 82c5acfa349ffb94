import type { Header, ResponseRecord } from '../../capture/records';

export type Head = Pick<ResponseRecord, 'status' | 'statusText' | 'headers'>;

export const STATUS_LINE = /^\s*HTTP\/\d(?:\.\d)? (\d{3})\b ?(.*)/;

/** CR CR LF is one line end, converted twice. */
const BLANK_LINE = /\n\r*\n|\r\r(?!\r*\n)/;

/** Reads the response heads that `curl -i` printed, and how many bytes they take. Only the last has a body. */
export function headsIn(bytes: Uint8Array): { heads: Head[]; length: number } {
  // Each byte becomes one character, so that an offset in the text is an offset in the file.
  const raw = new TextDecoder('latin1').decode(bytes);
  const heads: Head[] = [];
  let length = 0;
  for (let match; (match = STATUS_LINE.exec(raw.slice(length)));) {
    const start = length + match[0].length;
    const blank = BLANK_LINE.exec(raw.slice(start));
    length = blank ? start + blank.index + blank[0].length : raw.length;
    const headers = raw
      .slice(start, length)
      .split(/[\r\n]/)
      .flatMap((line): Header[] => {
        const colon = line.indexOf(':');
        return colon > 0 ? [[line.slice(0, colon).trim(), line.slice(colon + 1).trim()]] : [];
      });
    heads.push({ status: Number(match[1]), statusText: match[2]!.trim(), headers });
  }
  return { heads, length };
}
