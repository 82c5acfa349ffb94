/** gRPC's metadata hides text from a search: in base64 under a name that ends in `-bin`, and percent-encoded in `grpc-message`. */
import { percentDecoded } from '../../../json/values';
import type { Header } from '../../records';
import { asCharacters, fromCharacters } from '../known/spellings';
import { maskBytes, type Scope, type Secrets } from '../secrets';
import { maskStatusDetails } from './protobuf-spans';

const BASE64 = /(?<=^|,) ?((?:[A-Za-z\d+/]{4})*(?:[A-Za-z\d+/]{2,3})?)={0,2}(?=,|$)/g;

const bytesOf = (base64: string): Uint8Array => Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0));

/** What the values of binary metadata say. */
export const binaryValuesOf = ([name, value]: Header): string[] =>
  /-bin$/i.test(name)
    ? Array.from(value.matchAll(BASE64), ([, digits]) => fromCharacters(asCharacters(bytesOf(digits!))))
    : [];

/** Masks the value of a header whose name does not make it a secret. */
export function maskHeaderValue([name, value]: Header, secrets: Secrets, scope: Scope): string {
  if (/^grpc-message$/i.test(name)) {
    const text = percentDecoded(value);
    const masked = secrets.text(text, scope);
    if (masked !== text) return encodeURI(masked.replace(/\p{Surrogate}/gu, '\ufffd'));
  }
  const details = /^grpc-status-details-bin$/i.test(name) && maskStatusDetails(value, secrets, scope);
  if (details) return details;
  const masked = secrets.text(value, scope);
  if (!/-bin$/i.test(name)) return masked;
  return masked.replace(BASE64, (whole, digits: string) => {
    const changed = btoa(
      Array.from(maskBytes(bytesOf(digits), secrets, scope), (byte) => String.fromCharCode(byte)).join(''),
    );
    return whole.replace(digits, changed.slice(0, digits.length));
  });
}
