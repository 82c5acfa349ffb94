import { Json } from '../json/json';
import { parseJson } from '../json/parse';
import type { Frame } from './frame';
import { flawText, garbledAnswersIn } from './garbled';
import { readEnvelope, type Envelope } from './json-rpc';

export type Decoded =
  | { type: 'message'; envelope: Envelope }
  /** JSON, but not JSON-RPC. */
  | { type: 'document'; json: Json }
  /** An SSE event that is not meant as a message, such as a priming event or one with a name of its own. */
  | { type: 'event' }
  | { type: 'comment' }
  | { type: 'log' }
  | { type: 'empty' }
  | { type: 'undecodable'; reason: string };

let ahead: Json | undefined;

/** Parses a message that is about to be recorded. If it is the next frame to be decoded, it is not parsed again. */
export function parseAhead(message: string | Json): Json | undefined {
  if (typeof message !== 'string') return (ahead = message);
  const text = message.endsWith('\n') ? message.slice(0, -1) : message;
  return ahead?.text === text ? ahead : (ahead = Json.tryParse(text));
}

/** Returns the JSON, or else what is wrong with the text. */
function jsonIn(text: string): Json | string {
  const known = ahead;
  ahead = undefined;
  if (known?.text === text) return known;
  const parsed = parseJson(text);
  return parsed.ok ? Json.of(parsed.value, text) : parsed.problem;
}

/** What a frame holds: one thing, or one for each element of a batch. Never throws. */
export function decodeFrame(frame: Frame): Decoded[] {
  if (frame.type === 'comment') return [{ type: 'comment' }];
  if (frame.type === 'stderr') return [{ type: 'log' }];
  if (frame.problem) return [undecodable(frame.problem)];
  if (frame.type === 'unfinished') {
    return [
      undecodable('Unterminated: the stream ended before this event’s blank line, so clients drop it.'),
    ];
  }
  if (frame.type !== 'line' && frame.type !== 'message' && !frame.text) {
    if (frame.sse?.stray === undefined) return [{ type: frame.type === 'body' ? 'empty' : 'event' }];
    return [undecodable('This line is not an SSE field, so clients drop it. A payload must follow “data:”.')];
  }

  const json = jsonIn(frame.text ?? '');
  if (typeof json === 'string')
    return [isNamedEvent(frame) ? { type: 'event' } : undecodable(`Not JSON: ${json}.`)];

  const envelope = readEnvelope(json);
  if (envelope && !(frame.type === 'line' && isLogRecord(json))) return [{ type: 'message', envelope }];
  const batch = json.items.map(decodeBatchItem);
  if (batch.some(({ type }) => type === 'message')) return batch;
  return [isNamedEvent(frame) ? { type: 'event' } : { type: 'document', json }];
}

/** A structured log may have an `id`, a `method` or an `error` of its own, and would pass for a message without `jsonrpc`. */
const isLogRecord = (json: Json): boolean =>
  !json.get('jsonrpc').exists && json.keys.some((key) => !/^(id|method|params|result|error)$/.test(key));

const isNamedEvent = ({ sse }: Frame): boolean => !['', 'message', 'error'].includes(sse?.event ?? '');

function decodeBatchItem({ value, text }: Json): Decoded {
  // Each item gets a row of its own, so its paths must start at the item and not at the batch.
  const json = Json.of(value, text);
  const envelope = readEnvelope(json);
  return envelope ? { type: 'message', envelope } : { type: 'document', json };
}

const undecodable = (reason: string): Decoded => ({ type: 'undecodable', reason });

/** Says what is wrong with a frame that holds an answer, and nothing for a log line or other text. */
export function whyGarbled({ type, text = '', problem }: Frame): string | undefined {
  if (type === 'unfinished' || problem) return undefined;
  const [answer] = garbledAnswersIn(text, { framing: type === 'line' ? 'lines' : 'messages' });
  return answer && !answer.mayBeLog ? flawText(answer) : undefined;
}

export function whyInvalid(frame: Frame, decoded: Decoded): string {
  const garbled = whyGarbled(frame);
  if (garbled) return garbled;
  if (frame.type === 'line')
    return 'Only MCP messages may go to stdout, one to a line. Write logs to stderr.';
  return decoded.type === 'undecodable' ? decoded.reason : 'JSON, but not a JSON-RPC message.';
}

/** The message that a request's body holds, if it holds just one. */
export function envelopeIn(text: string): Envelope | undefined {
  const json = Json.tryParse(text);
  return json && readEnvelope(json);
}

/** The JSON of a message or a document. */
export function jsonOf(decoded: Decoded): Json | undefined {
  if (decoded.type === 'message') return decoded.envelope.json;
  return decoded.type === 'document' ? decoded.json : undefined;
}
