import { expect, it } from 'vitest';
import { catalogFrom, emptyCatalog, paramsOf, slicesOf } from './catalog';

it('fills a template with nothing that an object inherits', () => {
  const call = { params: '{}', schema: {}, values: { template: 'note://a{?constructor,__proto__}' } };
  expect(paramsOf(call, '{}')).toBe('{"uri":"note://a"}');
  expect(paramsOf(call, '{"__proto__":"b"}')).toBe('{"uri":"note://a?__proto__=b"}');
});

const named = (length) => Array.from({ length }, (_, index) => ({ name: `item ${index}` }));

it.each([0, 500, 1001])('puts a catalog of %i tools together from its slices', (count) => {
  const catalog = { ...emptyCatalog(), tools: named(count), prompts: named(count / 2), about: { row: 3 } };
  expect(catalogFrom(slicesOf(catalog))).toEqual(catalog);
});
