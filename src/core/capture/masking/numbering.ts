/** Which numbers a stored capture has given out, so that a secret gets its old one again after a reload. */
export interface Numbering {
  count: number;
  given: [fingerprint: number, number: number][];
}

export const NO_NUMBERS: Numbering = { count: 0, given: [] };

/** Few enough that two fingerprints hardly ever agree by chance. */
export const MAX_FINGERPRINTS = 200;
const MIN_FINGERPRINTED_LENGTH = 20;

/** 24 bits of FNV-1a. A shorter value gets none, since that would help to guess it. */
export function fingerprintOf(value: string): number | undefined {
  if (value.length < MIN_FINGERPRINTED_LENGTH) return undefined;
  let hash = 0x811c9dc5;
  for (let index = 0; index < value.length; index++)
    hash = Math.imul(hash ^ value.charCodeAt(index), 0x01000193);
  return hash >>> 8;
}
