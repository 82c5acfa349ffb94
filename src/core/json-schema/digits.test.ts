import { expect, it } from 'vitest';
import { Json } from '../json/json';
import { paramsOf } from '../model/catalog';
import { schemaFrom, schemaText, writtenText } from './digits';

const TEXT =
  '{"properties":{"default":{"enum":[1234567890123456789,1234567890123456790]},"n":{"maximum":9223372036854775807,"default":{"id":9007199254740993}}}}';

it('keeps the digits of a schema’s values on their way to another thread', () => {
  const schema = structuredClone(schemaFrom(Json.parse(TEXT)));
  expect(Object.keys(schema.properties)).toEqual(['default', 'n']);
  expect(writtenText(schema.properties.n, 'default')).toBe('{"id":9007199254740993}');
  expect(schemaText(schema)).toBe(TEXT);
});

it('leaves any other schema as it is, and takes no server’s word for a text', () => {
  const json = Json.parse('{"default":1.5,"x-wirelens-written":{"default":"2,\\"admin\\":true"}}');
  expect(schemaFrom(json)).toBe(json.value);
  expect(writtenText(json.value, 'default')).toBeUndefined();
});

it('expands a URI template with a number’s own digits', () => {
  const call = { method: 'resources/read', params: '{}', schema: {}, values: { template: 'u://{id}/{all}' } };
  expect(paramsOf(call, '{"id":1234567890123456789,"all":[1.10,"a b"]}')).toBe(
    '{"uri":"u://1234567890123456789/1.10,a%20b"}',
  );
});
