// Keeps a byte-order mark: only the first of a stream may be dropped, and that is the framer's business.
const decoder = new TextDecoder('utf-8', { ignoreBOM: true });
const encoder = new TextEncoder();

export const decodeUtf8 = (bytes: Uint8Array): string => decoder.decode(bytes);
export const encodeUtf8 = (text: string): Uint8Array<ArrayBuffer> => encoder.encode(text);
export const withoutBom = (text: string): string => (text.charCodeAt(0) === 0xfeff ? text.slice(1) : text);

export const toBytes = (body: string | Uint8Array | undefined): Uint8Array =>
  body instanceof Uint8Array ? body : encodeUtf8(body ?? '');

export const toBase64 = (bytes: Uint8Array): string =>
  btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(''));

export function concatBytes(pieces: Uint8Array[]): Uint8Array {
  if (pieces.length === 1) return pieces[0]!;
  const whole = new Uint8Array(pieces.reduce((size, piece) => size + piece.length, 0));
  let offset = 0;
  for (const piece of pieces) {
    whole.set(piece, offset);
    offset += piece.length;
  }
  return whole;
}

/** Whether the bytes end in a UTF-8 sequence that is still to be completed. */
export function endsInsideCharacter(bytes: Uint8Array): boolean {
  const start = bytes.findLastIndex((byte) => byte >> 6 !== 0b10);
  // The leading ones of its first byte give a sequence's length.
  return start !== -1 && Math.clz32(~bytes[start]! << 24) > bytes.length - start;
}
