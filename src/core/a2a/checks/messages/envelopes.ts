/** Rules on the JSON-RPC envelope around each message. */
import { INVALID_REQUEST, isResponse, PARSE_ERROR, type Envelope } from '../../../framing/json-rpc';
import type { Json } from '../../../json/json';
import { asObject } from '../../../json/values';
import { ALL_MESSAGES } from '../../../model/checks/evidence';
import { isHttpError, type Message } from '../../../model/exchanges/exchange';
import { oneLine } from '../../../model/phrases';
import { bindingOf } from '../../bindings';
import { A2A_ERRORS } from '../../errors';
import { isResent } from '../call';
import type { A2aContext, A2aRuleSet, CheckedCall } from '../context';
import { sections, type A2aRule } from '../rule';

const ENVELOPE_SHAPE: A2aRule = {
  id: 'a2a-envelope-shape',
  number: 13,
  level: 'error',
  side: 'sender',
  summary: 'Every message has jsonrpc "2.0", and every response and event has either a result or an error.',
  fix: 'Write jsonrpc, id, and just one of result and error. Leave the other out: do not set it to null.',
  ...sections('9-json-rpc-protocol-binding', '611-json-rpc-structures'),
};

const RESPONSE_ID: A2aRule = {
  id: 'a2a-response-id',
  number: 13,
  level: 'error',
  side: 'server',
  summary: 'Every response and event has the id of its request, or null if that could not be read.',
  fix: 'Copy the request’s id, with its type, into the response and into each event of a stream.',
  ...sections('9-json-rpc-protocol-binding', '6112-jsonrpcresponse-object'),
};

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

function shapeProblem(
  { json, type }: Envelope,
  isFromServer: boolean,
): [text: string, key: string] | undefined {
  const members = asObject(json.value);
  if (members.jsonrpc !== '2.0') return ['The message does not have jsonrpc "2.0".', 'jsonrpc'];
  if (!isFromServer) return undefined;
  if (type !== 'result' && type !== 'error')
    return ['The agent sent a request or a notification in place of a response.', 'method'];
  if (members.result !== undefined && members.error !== undefined)
    return ['The response has both a result and an error.', type === 'result' ? 'error' : 'result'];
  return undefined;
}

function checkId(message: Message, id: Json, call: CheckedCall): void {
  if (id.value === call.id.value || call.isInferred || (!id.exists && mayLackId(message))) return;
  // An id that is an object is the client's fault, and equals nothing.
  if (typeof call.id.value === 'object') return;
  const text = `The request has ${shownId(call.id)}, but its response has ${shownId(id)}.`;
  call.report(RESPONSE_ID, text, message, { at: id, compared: [call.id.string] });
}

/** On a shared channel, a response that matches no call has the wrong id. A file may just lack the call. */
function checkUnmatched(message: Message, context: A2aContext): void {
  const { envelope, exchange, from, call } = message;
  if (!isResponse(envelope) || from !== 'server' || call || !bindingOf(exchange).isMultiplexed) return;
  if (envelope.type === 'error' && !envelope.id.exists) return;
  const text = `The response has ${shownId(envelope.id)}, which matches no request on this socket.`;
  context.report(RESPONSE_ID, text, message, { at: envelope.id, needs: [ALL_MESSAGES] });
}

export const ENVELOPES: A2aRuleSet = {
  rules: [ENVELOPE_SHAPE, RESPONSE_ID],
  create: (context) => ({
    envelope(message, call) {
      if (!call) return checkUnmatched(message, context);
      const { envelope, exchange, from } = message;
      // A gateway's error may have `id` and `error` members, and still not be JSON-RPC.
      if (isHttpError(exchange) && from === 'server' && !envelope.json.get('jsonrpc').exists) return;
      if (from === 'client' && isResent(exchange)) return;
      const problem = shapeProblem(envelope, from === 'server');
      if (problem) call.report(ENVELOPE_SHAPE, problem[0], message, { at: envelope.json.get(problem[1]) });
      if (isResponse(envelope)) checkId(message, envelope.id, call);
    },
  }),
};
