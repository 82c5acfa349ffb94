import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { parseJson } from './parse';
import { Template } from './template';

const around = (value) => `{"kind": "a.b(c)", "free": {"list": [${value}, true]}}`;

describe('a template', () => {
  it.each([
    ['"text"', 'string'],
    ['-1.5', 'number'],
  ])('made from %s fits only valid JSON with a %s there', (sample, type) => {
    const template = Template.of(around(sample), { kept: [['free', 'list', 0]] });
    const piece = fc.constantFrom(...'"\\u0019e.-+,]\t é'.split(''), '\\"', '\\u00e9', '999');
    const text = fc.array(piece, { maxLength: 6 }).map((pieces) => pieces.join(''));
    let fits = 0;
    const isSound = fc.property(text, (inner) => {
      const value = type === 'string' ? `"${inner}"` : inner;
      if (template.match(around(value)) === undefined) return;
      fits++;
      expect(template.match(around(value))).toEqual([value]);
      expect(JSON.parse(value)).toBeTypeOf(type);
      expect([Infinity, -Infinity, '']).not.toContain(JSON.parse(value));
    });
    fc.assert(isSound, { seed: 20270102, numRuns: 3000 });
    expect(fits).toBeGreaterThan(100);
  });

  it('fits any object as deep as its sample’s, and nothing that is not JSON', () => {
    const template = Template.of(around('{"a": [1]}'), { free: [['free', 'list', 0]] });
    const piece = fc.constantFrom('{', '}', '[', ']', ',', ', ', '"k":', '"k"', '1', 'null', '"k":1', '[]');
    let fits = 0;
    const isSound = fc.property(fc.array(piece, { maxLength: 5 }), (pieces) => {
      const value = `{${pieces.join('')}}`;
      const isFit = template.match(around(value)) !== undefined;
      expect(isFit).toBe(parseJson(value).ok);
      if (isFit && pieces.length > 0) fits++;
    });
    fc.assert(isSound, { seed: 20270102, numRuns: 2000 });
    expect(fits).toBeGreaterThan(20);
    expect(template.match(around('{"a": [[1]]}'))).toBeUndefined();
  });

  it('lets only the free values differ', () => {
    const template = Template.of(around('1'), { free: [['free', 'list', 0]] });
    expect(template.match(around('22'))).toEqual([]);
    for (const other of [around('"1"'), around('1').replace('true', 'null'), around('1').replace('.', 'x')])
      expect(template.match(other)).toBeUndefined();
  });

  it('returns the kept values in the order in which they were named', () => {
    const template = Template.of('{"a": 1, "b": "x"}', { kept: [['b'], ['a']] });
    expect(template.match('{"a": 2, "b": "y"}')).toEqual(['"y"', '2']);
  });

  it('lets a timestamp be any valid time of its day, in its zone', () => {
    const template = Template.of('["2026-02-28T10:00:00.5Z"]', { times: [[0]] });
    const fits = (time) => template.match(`["${time}"]`) !== undefined;
    expect(['2026-02-28T23:59:59Z', '2026-02-28T00:00:00.123456Z'].every(fits)).toBe(true);
    expect(['2026-02-30T10:00:00Z', '2026-02-28T25:00:00Z', '2026-02-28T10:00:00'].some(fits)).toBe(false);
  });

  it('leaves a text to the parser if its escapes would overflow a pattern', () => {
    const long = `{"text": "${'\\n'.repeat(5e6)}"}`;
    expect(Template.of('{"text": "a"}', { kept: [['text']] }).match(long)).toBeUndefined();
    expect(Template.of(long, { kept: [['text']] })).toBeUndefined();
  });

  it('is not made if a duplicate key hides the kept value', () => {
    expect(Template.of('{"text": "a", "t\\u0065xt": "b"}', { kept: [['text']] })).toBeUndefined();
  });
});
