import { textsInBase64 } from './base64-texts';
import { findSecrets } from './find-secrets';
import { DISTINCT } from './stand-ins';

/** These count only as a secret's whole value. */
const STARS = /^\*+(?:\d+\**)?$/;
/** Version 0.1 padded a zero in place of a number. */
const PADDED_ZERO = /(?:pass\w{0,6}|secret)\\?"\s?:\s?(0) {3}/i;
/** A header or the address of a copied snippet that was pasted back. */
const FROM_SNIPPET = /^(?:[\w-]+: )?(?:Bearer |Basic )?REDACTED$|^\w+:\/\/\S*?\bREDACTED(?:[@/?&#]|$)/;

/** The first stand-in in a text that is about to be sent, also inside base64. */
export function standInIn(text: string): string | undefined {
  const distinct = DISTINCT.exec(text)?.[0] ?? PADDED_ZERO.exec(text)?.[1];
  if (distinct) return distinct;
  if (FROM_SNIPPET.test(text)) return 'REDACTED';
  if (text.includes('*')) for (const { value } of findSecrets(text)) if (STARS.test(value)) return value;
  for (const { decoded } of textsInBase64(text)) {
    const found = standInIn(decoded);
    if (found) return found;
  }
  return undefined;
}
