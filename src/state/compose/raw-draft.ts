import type { RequestView } from '../../core/engine/operations/raw';
import { decodeUtf8, encodeUtf8 } from '../../core/framing/bytes';
import { parseHeaderLines } from '../../core/net/header-rules';
import { UsageError } from '../../core/net/usage-error';

/** A request as the user edits it. */
export interface RawDraft {
  method: string;
  url: string;
  headerLines: string;
  body: string;
  isHex: boolean;
}

const toHex = (bytes: Uint8Array): string =>
  Array.from(bytes, (byte) => byte.toString(16).padStart(2, '0')).join(' ');

/** Returns undefined for bytes that a textarea would alter. */
function toText(bytes: Uint8Array): string | undefined {
  const text = decodeUtf8(bytes);
  return /[\r\ufffd]/.test(text) ? undefined : text;
}

function bytesOf({ body, isHex }: RawDraft): Uint8Array {
  if (!isHex) return encodeUtf8(body);
  const digits = body.replace(/\s/g, '');
  if (digits.length % 2 === 1 || /[^\da-f]/i.test(digits))
    throw new UsageError('Hex takes pairs of the digits 0 to 9 and a to f.');
  return Uint8Array.from(digits.match(/../g) ?? [], (pair) => parseInt(pair, 16));
}

export function draftOf({ method, url, headers, body }: RequestView): RawDraft {
  const text = toText(body);
  const headerLines = headers.map((header) => header.join(': ')).join('\n');
  return { method, url, headerLines, body: text ?? toHex(body), isHex: text === undefined };
}

export const requestOf = (draft: RawDraft): RequestView => ({
  method: draft.method.trim(),
  url: draft.url.trim(),
  headers: parseHeaderLines(draft.headerLines.split('\n')),
  body: bytesOf(draft),
});

export function inOtherNotation(draft: RawDraft): RawDraft {
  const body = draft.isHex ? toText(bytesOf(draft)) : toHex(bytesOf(draft));
  if (body === undefined) throw new UsageError('These bytes cannot be edited as text.');
  return { ...draft, body, isHex: !draft.isHex };
}
