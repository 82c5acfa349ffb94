// Keeps a byte-order mark: only the first of a stream may be dropped, and that is the framer's business.
const decoder = new TextDecoder('utf-8', { ignoreBOM: true });
const strictDecoder = new TextDecoder('utf-8', { ignoreBOM: true, fatal: true });
const encoder = new TextEncoder();
/** This many bytes can safely be passed as the arguments of one call. */
const ARGUMENT_BYTES = 16_384;

export const NO_BYTES = new Uint8Array(0);

export const decodeUtf8 = (bytes: Uint8Array): string => decoder.decode(bytes);
export const encodeUtf8 = (text: string): Uint8Array<ArrayBuffer> => encoder.encode(text);

const POOL_BYTES = 32_768;
let pool = NO_BYTES;

/** For small texts by the thousand. Their bytes share buffers, since a buffer costs more than a short text does. */
export function encodePooled(text: string): Uint8Array {
  const most = 3 * text.length;
  if (most > POOL_BYTES / 4) return encodeUtf8(text);
  if (most > pool.length) pool = new Uint8Array(POOL_BYTES);
  const bytes = pool.subarray(0, encoder.encodeInto(text, pool).written);
  pool = pool.subarray(bytes.length);
  return bytes;
}

export const withoutBom = (text: string): string => (text.charCodeAt(0) === 0xfeff ? text.slice(1) : text);

export const toBytes = (body: string | Uint8Array | undefined): Uint8Array =>
  body instanceof Uint8Array ? body : encodeUtf8(body ?? '');

/** Returns the text that encodes to exactly these bytes, or undefined if they are not UTF-8. */
export function utf8Text(bytes: Uint8Array): string | undefined {
  try {
    return strictDecoder.decode(bytes);
  } catch {
    return undefined;
  }
}

/** Whether decoding replaced any of the bytes. `text` is what they decoded to. */
export const isLossy = (bytes: Uint8Array, text: string): boolean =>
  text.includes('\ufffd') && utf8Text(bytes) === undefined;

/** A binary string has one character for each byte. `btoa` takes one, and `fetch` gives header values as one. */
export function toBinaryString(bytes: Uint8Array): string {
  let text = '';
  for (let start = 0; start < bytes.length; start += ARGUMENT_BYTES)
    text += Reflect.apply(
      String.fromCharCode,
      undefined,
      bytes.subarray(start, start + ARGUMENT_BYTES),
    ) as string;
  return text;
}

export function fromBinaryString(text: string): Uint8Array {
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
  return bytes;
}

export const toBase64 = (bytes: Uint8Array): string => btoa(toBinaryString(bytes));

/** Returns undefined if the text is not base64. */
export function fromBase64(text: string): Uint8Array | undefined {
  try {
    return fromBinaryString(atob(text));
  } catch {
    return undefined;
  }
}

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
