import fc from 'fast-check';
import { expect, it } from 'vitest';
import { inert } from './inert';
import { oneLine } from './phrases';

it('puts one space for each run of white space, of whatever kind', () => {
  const texts = fc.string({ unit: fc.constantFrom('a', '螺', ' ', '\n', '\r', '\t', '\u00A0', '\u2028') });
  fc.assert(
    fc.property(texts, (text) => oneLine(text) === text.trim().split(/\s+/).join(' ')),
    { seed: 21 },
  );
});

it('spells out a carriage return unless a line feed follows it', () => {
  expect(inert('a\r\nb\r\r\nc\x1b\n\t\u202Ed\r')).toBe('a\r\nb\\u000d\r\nc\\u001b\n\t\\u202ed\\u000d');
});
