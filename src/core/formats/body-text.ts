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
