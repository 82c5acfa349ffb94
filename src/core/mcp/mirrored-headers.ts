/** https://modelcontextprotocol.io/specification/2026-07-28/basic/transports/streamable-http#request-metadata */
import type { Header } from '../capture/records';
import { decodeUtf8, encodeUtf8, fromBase64, toBase64 } from '../framing/bytes';
import type { Json } from '../json/json';
import { asObject, asString } from '../json/values';
import { isHeaderName } from '../net/header-rules';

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
  const values = mirroredValues(method, params, schema).filter(([, value]) => isMirrorable(value));
  return [
    ['Mcp-Method', encodeHeaderValue(method)],
    ...values.map(([name, value]): Header => [name, encodeHeaderValue(value.string ?? value.text)]),
  ];
}

/** Each header that can repeat a part of the params, with that part, whether or not it is there. */
export function mirroredValues(method: string, params: Json, schema: unknown): [string, Json][] {
  const nameField = NAME_FIELDS.get(method);
  const parameters = parameterValues(schema, params.get('arguments'));
  return nameField ? [['Mcp-Name', params.get(nameField)], ...parameters] : parameters;
}

export const isMirrorable = ({ exists, value }: Json): boolean => exists && typeof value !== 'object';

function parameterValues(schema: unknown, value: Json): [string, Json][] {
  return Object.entries(asObject(asObject(schema).properties)).flatMap(([key, property]) => {
    const name = asString(asObject(property)['x-mcp-header']);
    const nested = parameterValues(property, value.get(key));
    return name !== undefined && isHeaderName(name)
      ? [[`Mcp-Param-${name}`, value.get(key)], ...nested]
      : nested;
  });
}

export function encodeHeaderValue(value: string): string {
  const isSafe = /^[\x20-\x7e]*$/.test(value) && value === value.trim() && !/^=\?base64\?.*\?=$/.test(value);
  if (isSafe) return value;
  return `=?base64?${toBase64(encodeUtf8(value))}?=`;
}

/** Nothing if it holds what no header may, or its base64 is broken. */
export function decodeHeaderValue(sent: string): string | undefined {
  if (/[^\t\x20-\x7e]/.test(sent)) return undefined;
  const encoded = /^=\?base64\?(.*)\?=$/.exec(sent)?.[1];
  if (encoded === undefined) return sent;
  const bytes = fromBase64(encoded);
  return bytes && decodeUtf8(bytes);
}
