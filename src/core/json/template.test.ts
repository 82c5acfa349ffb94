import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { Template } from './template';

const around = (value) => `{"kind": "a.b(c)", "free": {"list": [${value}, true]}}`;

describe('a template', () => {
  it.each([
    ['"text"', 'string'],
    ['-1.5', 'number'],
  ])('made from %s fits only valid JSON with a %s there', (sample, type) => {
    const template = Template.of(around(sample), [], ['free', 'list', 0]);
    const piece = fc.constantFrom(...'"\\u0019e.-+,]\t é'.split(''), '\\"', '\\u00e9', '999');
    const text = fc.array(piece, { maxLength: 6 }).map((pieces) => pieces.join(''));
    let fits = 0;
    const isSound = fc.property(text, (inner) => {
      const value = type === 'string' ? `"${inner}"` : inner;
      if (template.match(around(value)) === undefined) return;
      fits++;
      expect(template.match(around(value))).toBe(value);
      expect(JSON.parse(value)).toBeTypeOf(type);
      expect([Infinity, -Infinity, '']).not.toContain(JSON.parse(value));
    });
    fc.assert(isSound, { seed: 20270102, numRuns: 3000 });
    expect(fits).toBeGreaterThan(100);
  });

  it('lets only the free values differ', () => {
    const template = Template.of(around('1'), [['free']]);
    expect(template.match(around('22'))).toBe('');
    for (const other of [around('"1"'), around('1').replace('true', 'null'), around('1').replace('.', 'x')])
      expect(template.match(other)).toBeUndefined();
  });

  it('is not made if a duplicate key hides the kept value', () => {
    expect(Template.of('{"text": "a", "t\\u0065xt": "b"}', [], ['text'])).toBeUndefined();
  });
});
