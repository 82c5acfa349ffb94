/**
 * How an open page gets the token of the next companion on its port. Any user's process may have taken that port, so
 * the page sends no secret. It asks for the token sealed with a key that only its own user's companions can derive.
 */
import { concatBytes, decodeUtf8, encodeUtf8, fromBase64 } from '../framing/bytes';

export const RESUME_PATH = '/resume';

export interface Ticket {
  /** In milliseconds since 1970. */
  issued: number;
  /** In base64. */
  key: string;
}

const IV_BYTES = 12;

type Bytes = Uint8Array<ArrayBuffer>;

const keyOf = ({ key }: Ticket): Promise<CryptoKey> =>
  crypto.subtle.importKey('raw', fromBase64(key) as Bytes, 'AES-GCM', false, ['encrypt', 'decrypt']);

/** The page's nonce is sealed in, so that an answer cannot be played again once its companion has gone. */
const cipher = (iv: Uint8Array, nonce: string): AesGcmParams => ({
  name: 'AES-GCM',
  iv: iv as Bytes,
  additionalData: encodeUtf8(nonce) as Bytes,
});

export async function sealToken(token: string, ticket: Ticket, nonce: string): Promise<Uint8Array> {
  const iv = crypto.getRandomValues(new Uint8Array(IV_BYTES));
  const sealed = await crypto.subtle.encrypt(
    cipher(iv, nonce),
    await keyOf(ticket),
    encodeUtf8(token) as Bytes,
  );
  return concatBytes([iv, new Uint8Array(sealed)]);
}

/** Rejects if it was sealed with another key, or for another nonce. */
export async function unsealToken(sealed: Uint8Array, ticket: Ticket, nonce: string): Promise<string> {
  const [iv, text] = [sealed.slice(0, IV_BYTES), sealed.slice(IV_BYTES)];
  return decodeUtf8(
    new Uint8Array(await crypto.subtle.decrypt(cipher(iv, nonce), await keyOf(ticket), text)),
  );
}
