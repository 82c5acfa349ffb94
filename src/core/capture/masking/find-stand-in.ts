import { textsInBase64 } from './base64-texts';
import { findSecrets } from './rules/find-secrets';
import { valuesUnder } from './rules/json-values';
import { matching } from './rules/patterns';
import { DISTINCT, REDACTED } from './stand-ins';

/** These count only as a secret's whole value. */
const STARS = /^\*+(?:\d+\**)?$/;
/** Version 0.1 padded a zero in place of a number. */
const PADDED_ZERO = /(?:pass\w{0,6}|secret)\\?"\s?:\s?(0) {3}/i;
const KEY_BEFORE = /[\w.-]*\W*$/;
/** A header or the address of a copied snippet that was pasted back. */
const FROM_SNIPPET = matching(
  /^(?:[\w-]+: )?(?:Bearer |Basic )?REDACTED$/, // Authorization: Bearer REDACTED
  /^\w+:\/\/\S*?\bREDACTED(?:[@/?&#]|$)/, // https://host/mcp?key=REDACTED
);

/**
 * Finds the first stand-in in a text that is about to be sent, also inside base64. Under `shortKeys`, which an opened
 * file lists, any zero or star counts as one.
 */
export function standInIn(text: string, shortKeys: string[] = []): string | undefined {
  const distinct = DISTINCT.exec(text)?.[0] ?? PADDED_ZERO.exec(text)?.[1];
  if (distinct) return distinct;
  if (FROM_SNIPPET.test(text)) return REDACTED;
  if (text.includes('*')) for (const { value } of findSecrets(text)) if (STARS.test(value)) return value;
  for (const { start, value, isNumber } of shortKeys.length > 0 ? valuesUnder(text, shortKeys) : [])
    // The key is included, so that the user can find the value, and allow just this one.
    if (isNumber ? value === '0' : value.includes('*'))
      return KEY_BEFORE.exec(text.slice(Math.max(start - 60, 0), start))![0] + value;
  for (const { decoded } of textsInBase64(text)) {
    const found = standInIn(decoded, shortKeys);
    if (found) return found;
  }
  return undefined;
}
