import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { Json } from './json';
import { objectProblem } from './parse';
import { compact, elementsOf, membersOf, prettyPrint, withMembers } from './text';

const AWKWARD = '{"big":9007199254740993,"price":1.10,"big":[1e3,{}],"__proto__":"a,]}\\""}';

describe('JSON as text', () => {
  it('keeps digits and duplicate keys through every change', () => {
    expect(compact(prettyPrint(AWKWARD))).toBe(AWKWARD);
    expect(withMembers(AWKWARD, { more: '2' })).toBe(`${AWKWARD.slice(0, -1)},"more":2}`);
    expect(Json.parse(AWKWARD).get('big').items[0].text).toBe('1e3');
  });

  it('sets a member in place and removes another', () => {
    expect(withMembers('{"a":1,"b":2,"c":3}', { a: '[]', b: undefined })).toBe('{"a":[],"c":3}');
  });

  it('agrees with JSON.parse and JSON.stringify on any value', () => {
    fc.assert(
      fc.property(fc.jsonValue(), (value) => {
        const text = JSON.stringify(value);
        expect(prettyPrint(text)).toBe(JSON.stringify(value, undefined, 2));
        expect(elementsOf(`[${text}, ${text}]`)).toEqual([text, text]);
        expect(membersOf(`{ "k" : ${text} }`)).toEqual([['k', text]]);
      }),
      { seed: 1, numRuns: 300 },
    );
  });

  it('takes any depth of nesting', () => {
    const deep = '['.repeat(20_000) + ']'.repeat(20_000);
    expect(compact(prettyPrint(deep))).toBe(deep);
    expect(objectProblem(deep.slice(0, -1), 'It')).toMatch(/^It must be JSON/);
  });

  it('finds nothing on the prototype', () => {
    expect(Json.parse('{}').get('constructor').exists).toBe(false);
  });

  it('points at a syntax error', () => {
    expect(objectProblem('{\n "a": 2,}', 'It')).toBe(
      'It must be JSON: property name expected at line 2, column 9.',
    );
    expect(objectProblem('[]', 'It')).toBe('It must be a JSON object.');
  });
});
