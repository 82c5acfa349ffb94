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

/** Bodies of any size as JSON strings, and back. */

export const NO_BYTES = new Uint8Array(0);

const strictDecoder = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true });
/** A multiple of three, so that the pieces of base64 can be joined, and few enough to pass as arguments. */
const BASE64_SLICE = 3 * 8192;

/** The text that encodes to exactly these bytes, if there is one. */
export function utf8Text(bytes: Uint8Array): string | undefined {
  try {
    return strictDecoder.decode(bytes);
  } catch {
    return undefined;
  }
}

export function* base64Pieces(bytes: Uint8Array): Generator<string> {
  for (let start = 0; start < bytes.length; start += BASE64_SLICE) {
    const slice = bytes.subarray(start, start + BASE64_SLICE);
    yield btoa(Reflect.apply(String.fromCharCode, undefined, slice) as string);
  }
}

export const base64Of = (bytes: Uint8Array): string => Array.from(base64Pieces(bytes)).join('');

/** Nothing if the text is not base64. */
export function fromBase64(text: string): Uint8Array | undefined {
  const native = (Uint8Array as { fromBase64?: (text: string) => Uint8Array }).fromBase64;
  try {
    if (native) return native(text);
    // Node 20 has no such method.
    const binary = atob(text);
    const bytes = new Uint8Array(binary.length);
    for (let index = 0; index < bytes.length; index++) bytes[index] = binary.charCodeAt(index);
    return bytes;
  } catch {
    return undefined;
  }
}
