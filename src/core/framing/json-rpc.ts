import type { Json } from '../json/json';
import { objectText, type Member } from '../json/text';
import { isObject } from '../json/values';

export type Envelope =
  | { type: 'request'; json: Json; id: Json; method: string; params: Json }
  | { type: 'notification'; json: Json; method: string; params: Json }
  | { type: 'result'; json: Json; id: Json; result: Json }
  | { type: 'error'; json: Json; id: Json; error: Json };

export const PARSE_ERROR = -32700;
export const INVALID_REQUEST = -32600;
export const METHOD_NOT_FOUND = -32601;
export const INVALID_PARAMS = -32602;
export const INTERNAL_ERROR = -32603;

let lastMethod = '';

/** Using a string as a key interns it, so the dozens of comparisons that checks make of each method are by pointer. */
const interned = (method: string): string =>
  method === lastMethod ? lastMethod : (lastMethod = Object.keys({ [method]: true })[0]!);

/** Lenient on purpose: a message that bends the rules is still read, so that the work can go on. */
export function readEnvelope(json: Json): Envelope | undefined {
  const message = json.value;
  if (!isObject(message)) return undefined;
  const method = typeof message.method === 'string' ? interned(message.method) : undefined;
  // Some servers repeat the method in its response.
  const isAnswer = 'id' in message && (json.get('result').exists || json.get('error').exists);
  if (method !== undefined && !isAnswer) {
    const params = json.get('params');
    return message.id === undefined || message.id === null
      ? { type: 'notification', json, method, params }
      : { type: 'request', json, id: json.get('id'), method, params };
  }
  // Plenty of web frameworks answer {"error": …}; that alone is not JSON-RPC.
  if (!('jsonrpc' in message || 'id' in message)) return undefined;
  const id = json.get('id');
  const error = json.get('error');
  if (error.exists) return { type: 'error', json, id, error };
  return 'result' in message ? { type: 'result', json, id, result: json.get('result') } : undefined;
}

/** An id as JSON text. Finding how it was written takes a pass over its message, which only a long or odd one needs. */
export const idSpelling = (id: Json): string =>
  Number.isSafeInteger(id.value) || id.string !== undefined ? JSON.stringify(id.value) : id.text;

export function errorText(error: Json): string {
  const code = error.get('code');
  const message = error.get('message').string ?? error.string ?? error.text;
  // gRPC's codes are small numbers, which are known by their names.
  const status = (code.number ?? 100) < 100 && error.get('status').string;
  if (status) return message ? `${message} (${status})` : status;
  return code.number === undefined ? message : `${message} (${code.text})`;
}

const envelopeText = (...members: Member[]): string => objectText([['jsonrpc', '"2.0"'], ...members]);

function callMembers(method: string, params: string | undefined): Member[] {
  const named: Member = ['method', JSON.stringify(method)];
  return params === undefined ? [named] : [named, ['params', params]];
}

/** `params`, `id` and the outcomes below are JSON text, and are sent as they are. */
export const requestText = (id: number | string, method: string, params?: string): string =>
  envelopeText(['id', JSON.stringify(id)], ...callMembers(method, params));

export const notificationText = (method: string, params?: string): string =>
  envelopeText(...callMembers(method, params));

export const responseText = (id: string, outcome: 'result' | 'error', value: string): string =>
  envelopeText(['id', id], [outcome, value]);

export const isResponse = (envelope: Envelope): envelope is Extract<Envelope, { type: 'result' | 'error' }> =>
  envelope.type === 'result' || envelope.type === 'error';

export const errorCodeOf = (envelope: Envelope): number | undefined =>
  envelope.type === 'error' ? envelope.error.get('code').number : undefined;
