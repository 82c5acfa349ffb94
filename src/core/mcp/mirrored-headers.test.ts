import { expect, it } from 'vitest';
import { Json } from '../json/json';
import { encodeHeaderValue, mirroredHeaders } from './mirrored-headers';

it.each([
  ['us-west1', 'us-west1'],
  ['Zürich', '=?base64?WsO8cmljaA==?='],
  [' a', '=?base64?IGE=?='],
  ['a\n', '=?base64?YQo=?='],
  ['=?base64?x?=', '=?base64?PT9iYXNlNjQ/eD89?='],
])('encodes %j as %s', (value, header) => expect(encodeHeaderValue(value)).toBe(header));

it('mirrors marked arguments at any depth, unless they are absent or null', () => {
  const marked = (name) => ({ 'x-mcp-header': name });
  const schema = {
    properties: {
      a: marked('A'),
      b: marked('B'),
      c: marked('C'),
      bad: marked('no good'),
      o: { properties: { n: marked('N') } },
    },
  };
  const params = Json.parse('{"name":"t","arguments":{"a":false,"b":null,"bad":1,"o":{"n":0}}}');
  expect(mirroredHeaders('tools/call', params, schema)).toEqual([
    ['Mcp-Method', 'tools/call'],
    ['Mcp-Name', 't'],
    ['Mcp-Param-A', 'false'],
    ['Mcp-Param-N', '0'],
  ]);
});
