import fc from 'fast-check';
import { expect, it } from 'vitest';
import { INNOCENT, SECRETS } from '../../../../../e2e/support/masking/secret-corpus';
import { asCharacters } from '../known/spellings';
import { findSecrets } from './find-secrets';
import { candidatesIn } from './prefilter';

const anyPiece = fc.oneof(
  fc.constantFrom(...SECRETS.map(([text]) => text), ...INNOCENT),
  fc.constantFrom(' ', '\n', '\\n', '"', 'é', '数据', '😀', '…', 'key', 'SG.'),
  fc.stringMatching(/^[\w+/-]{11,19}$/),
);
/** Cut anywhere, so that a text starts and ends inside a word, and lies at any offset in its buffer. */
const anyBytes = fc
  .tuple(fc.array(anyPiece, { maxLength: 5 }), fc.nat(7), fc.nat(7))
  .map(([pieces, start, end]) =>
    new TextEncoder().encode(pieces.join('')).subarray(start, -end || undefined),
  );

it('rules out no place at which a rule finds a secret, and finds every long run of base64', () => {
  const property = fc.property(anyBytes, (bytes) => {
    const text = asCharacters(bytes);
    expect(text).toBe(new TextDecoder('latin1').decode(bytes));
    const everywhere = Array.from(bytes, (_, index) => index);
    const base64 = Array.from(text.matchAll(/[\w+/-]{16,}/g), ({ index }) => index);
    const candidates = candidatesIn(text, bytes);
    expect(candidates).toEqual(candidatesIn(text));
    expect(candidates.base64).toEqual(base64);
    expect(findSecrets(text, [], candidates)).toEqual(
      findSecrets(text, [], { words: everywhere, shapes: everywhere, base64 }),
    );
  });
  fc.assert(property, { seed: 21, numRuns: 500 });
});
