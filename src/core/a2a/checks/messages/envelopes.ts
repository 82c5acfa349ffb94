import { INVALID_REQUEST, isResponse, PARSE_ERROR, type Envelope } from '../../../framing/json-rpc';
import type { Json } from '../../../json/json';
import { asObject } from '../../../json/values';
import { hasGaps } from '../../../model/checks/race';
import { isHttpError, type Message } from '../../../model/exchanges/exchange';
import { oneLine } from '../../../model/phrases';
import { A2A_ERRORS } from '../../errors';
import type { A2aRuleSet, Asked } from '../check';
import { defineRule, reporterFor } from '../rule';

const ENVELOPE_SHAPE = defineRule({
  id: 'a2a-envelope-shape',
  number: 13,
  level: 'error',
  side: 'sender',
  summary: 'Every message says jsonrpc "2.0", and every response and event has either a result or an error.',
  fix: 'Write jsonrpc, id, and just one of result and error. Leave the other out, rather than null.',
  sections: ['9-json-rpc-protocol-binding', '611-json-rpc-structures'],
});

const RESPONSE_ID = defineRule({
  id: 'a2a-response-id',
  number: 13,
  level: 'error',
  side: 'server',
  summary: 'Every response and event has the id of its request, or null if that could not be read.',
  fix: 'Copy the request’s id, with its type, into the response and into each event of a stream.',
  sections: ['9-json-rpc-protocol-binding', '6112-jsonrpcresponse-object'],
});

/** Errors that may come before the request's body has been read. */
const EARLY_ERRORS = new Set<unknown>([
  PARSE_ERROR,
  INVALID_REQUEST,
  A2A_ERRORS.CONTENT_TYPE_NOT_SUPPORTED.code,
  A2A_ERRORS.VERSION_NOT_SUPPORTED.code,
]);

const mayLackId = ({ envelope, exchange }: Message): boolean =>
  envelope.type === 'error' && (isHttpError(exchange) || EARLY_ERRORS.has(envelope.error.get('code').value));

const shownId = (id: Json): string => (id.value === undefined ? 'no id' : `the id ${oneLine(id.text, 40)}`);

function shapeProblem({ json, type }: Envelope, isAnswer: boolean): [text: string, key: string] | undefined {
  const members = asObject(json.value);
  if (members.jsonrpc !== '2.0') return ['The message does not say jsonrpc "2.0".', 'jsonrpc'];
  if (!isAnswer) return undefined;
  if (type !== 'result' && type !== 'error')
    return ['An answer must be a response, and this is a call.', 'method'];
  if (members.result !== undefined && members.error !== undefined)
    return ['The response has both a result and an error.', type === 'result' ? 'error' : 'result'];
  return undefined;
}

function checkId(message: Message, id: Json, asked: Asked): void {
  if (id.value === asked.call.id.value || asked.isAssumed || (!id.exists && mayLackId(message))) return;
  // An id that is an object is the client's fault, and equals nothing.
  if (typeof asked.call.id.value === 'object') return;
  asked.report(
    RESPONSE_ID,
    `The request has ${shownId(asked.call.id)}, and its answer has ${shownId(id)}.`,
    message,
    { at: id, compared: [asked.call.id.string] },
  );
}

export const ENVELOPES: A2aRuleSet = {
  rules: [ENVELOPE_SHAPE, RESPONSE_ID],
  create: (context) => ({
    envelope(message, asked) {
      const { envelope, exchange, from, call } = message;
      if (!asked) {
        const isStray =
          isResponse(envelope) && from === 'server' && !call && exchange.request.channel === 'websocket';
        if (!isStray || hasGaps(exchange) || (envelope.type === 'error' && !envelope.id.exists)) return;
        const text = `The response has ${shownId(envelope.id)}, and answers no request on this socket.`;
        return reporterFor(context, '1.0').report(RESPONSE_ID, text, message, { at: envelope.id });
      }
      // A gateway's error may pass for JSON-RPC by an id of its own.
      if (isHttpError(exchange) && from === 'server' && !envelope.json.get('jsonrpc').exists) return;
      if (from === 'client' && exchange.request.follows !== undefined) return;
      const problem = shapeProblem(envelope, from === 'server');
      if (problem) asked.report(ENVELOPE_SHAPE, problem[0], message, { at: envelope.json.get(problem[1]) });
      if (isResponse(envelope)) checkId(message, envelope.id, asked);
    },
  }),
};
