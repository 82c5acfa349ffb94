import { expect, it } from 'vitest';
import { paramsOf } from './catalog';

it('fills a template with nothing that an object inherits', () => {
  const call = { params: '{}', schema: {}, values: { template: 'note://a{?constructor,__proto__}' } };
  expect(paramsOf(call, '{}')).toBe('{"uri":"note://a"}');
  expect(paramsOf(call, '{"__proto__":"b"}')).toBe('{"uri":"note://a?__proto__=b"}');
});
