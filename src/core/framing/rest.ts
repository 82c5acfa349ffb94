import { Json } from '../json/json';
import type { Decoded } from './decode';
import type { Frame } from './frame';

const NOTHING = Json.parse('{}');

interface RestPlace {
  method: string;
  isRequest: boolean;
  isHttpError: boolean;
}

/** Reads a REST binding's bodies as the messages that they stand for, so that one reader serves every binding. */
export function asRestMessage(frame: Frame, decoded: Decoded, place: RestPlace): Decoded {
  const { method, isRequest, isHttpError } = place;
  // A REST error has a member named "error", and a task one named "id", which can pass for JSON-RPC.
  const document = decoded.type === 'message' ? decoded.envelope.json : 'json' in decoded && decoded.json;
  if (!document && (decoded.type !== 'empty' || isHttpError)) return decoded;
  const json = document || Json.of(undefined, '');
  const id = NOTHING.get('id');
  if (isRequest) return { type: 'message', envelope: { type: 'request', json, id, method, params: json } };
  if (!isHttpError && frame.sse?.event !== 'error') {
    return { type: 'message', envelope: { type: 'result', json, id, result: json } };
  }
  const error = json.get('error').keys.length > 0 ? json.get('error') : json;
  return { type: 'message', envelope: { type: 'error', json, id, error } };
}
