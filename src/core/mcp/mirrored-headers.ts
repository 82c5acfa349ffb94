/** https://modelcontextprotocol.io/specification/2026-07-28/basic/transports/streamable-http#request-metadata */
import type { Header } from '../capture/records';
import { encodeUtf8, toBase64 } from '../framing/bytes';
import type { Json } from '../json/json';
import { asObject, asString } from '../json/values';
import { isHeaderName } from '../net/address';

const NAME_FIELDS = new Map([
  ['tools/call', 'name'],
  ['prompts/get', 'name'],
  ['resources/read', 'uri'],
  ['tasks/get', 'taskId'],
  ['tasks/update', 'taskId'],
  ['tasks/cancel', 'taskId'],
]);

/** The parts of a request that 2026-07-28 repeats in headers. `schema` is the called tool's. */
export function mirroredHeaders(method: string, params: Json, schema: unknown): Header[] {
  const nameField = NAME_FIELDS.get(method);
  const name = nameField && params.get(nameField).string;
  return [
    ['Mcp-Method', encodeHeaderValue(method)],
    ...(name === undefined ? [] : [['Mcp-Name', encodeHeaderValue(name)] satisfies Header]),
    ...parameterHeaders(schema, params.get('arguments')),
  ];
}

function parameterHeaders(schema: unknown, value: Json): Header[] {
  return Object.entries(asObject(asObject(schema).properties)).flatMap(([key, property]): Header[] => {
    const argument = value.get(key);
    if (!argument.exists) return [];
    if (typeof argument.value === 'object') return parameterHeaders(property, argument);
    const name = asString(asObject(property)['x-mcp-header']);
    if (name === undefined || !isHeaderName(name)) return [];
    return [[`Mcp-Param-${name}`, encodeHeaderValue(argument.string ?? argument.text)]];
  });
}

export function encodeHeaderValue(value: string): string {
  const isSafe = /^[\x20-\x7e]*$/.test(value) && value === value.trim() && !/^=\?base64\?.*\?=$/.test(value);
  if (isSafe) return value;
  return `=?base64?${toBase64(encodeUtf8(value))}?=`;
}
