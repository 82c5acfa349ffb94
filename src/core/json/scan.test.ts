import fc from 'fast-check';
import { expect, it } from 'vitest';
import { parseJson } from './parse';
import { endOfString } from './scan';

const PIECES = ['a', '世😀', '\\"', '\\\\', '\\n', '\\u00e9', 'long '.repeat(9), '\\"'.repeat(999)];
const FLAWS = ['"', '\\', '\\x', '\\u12', '\n', '\0'];

it('ends a string where JSON.parse accepts one', () => {
  const pieces = fc.array(fc.constantFrom(...PIECES, ...PIECES, ...FLAWS), { maxLength: 6 });
  fc.assert(
    fc.property(pieces, (inside) => {
      const text = `["${inside.join('')}"]`;
      const end = endOfString(text, 1);
      const quotes = end < 0 ? Array.from(text.matchAll(/(?<!\\)(\\\\)*"/g)) : [];
      if (end > 0) expect(parseJson(text.slice(1, end)).ok).toBe(true);
      for (const { index, 0: quote } of quotes)
        expect(parseJson(text.slice(1, index + quote.length)).ok).toBe(false);
    }),
    { seed: 1, numRuns: 300 },
  );
});

it('steps over millions of escapes', () => {
  expect(endOfString(`"${'\\n'.repeat(5e6)}"`, 0)).toBe(1e7 + 2);
});
