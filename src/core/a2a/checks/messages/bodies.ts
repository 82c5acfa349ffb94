/** Rules on a body's Content-Type, and on whether it can be read at all. */
import { mediaType } from '../../../capture/headers';
import type { Side } from '../../../capture/records';
import { ALL_HEADERS, ALL_MESSAGES } from '../../../model/checks/evidence';
import { requestPlace } from '../../../model/checks/rule';
import { isStream, isSuccess, type Exchange } from '../../../model/exchanges/exchange';
import { oneLine } from '../../../model/phrases';
import { isResent, isStreamed } from '../call';
import type { A2aRuleSet, CheckedCall } from '../context';
import { sections, specLink, type A2aRule } from '../rule';

const UNREADABLE: A2aRule = {
  id: 'a2a-response-unreadable',
  number: 13,
  level: 'error',
  side: 'server',
  summary:
    'A successful response, and each event of a stream, is JSON. Over JSON-RPC it is a JSON-RPC response, and over gRPC the method’s message in protobuf.',
  fix: 'Send one whole response in each body or event, and end each event with a blank line. Send no marker such as [DONE].',
  ...sections('942-sendstreamingmessage', '7-protocol-rpc-methods'),
};

const AS_PROTOBUF = {
  fix: 'Send each message whole, in the type that a2a.proto gives the method, and in an encoding that the client accepts.',
  spec: specLink('101-protocol-requirements'),
};

const CONTENT_TYPE: A2aRule = {
  id: 'a2a-content-type',
  number: 14,
  level: 'error',
  side: 'sender',
  summary: 'JSON-RPC and 0.3’s HTTP+JSON are sent as application/json, and streams as text/event-stream.',
  fix: 'Set that Content-Type. A streaming method answers with a stream, even of one event.',
  ...sections('91-protocol-requirements', '32-supported-transport-protocols'),
};

const REST_CONTENT_TYPE: A2aRule = {
  id: 'a2a-rest-content-type',
  number: 14,
  level: 'warning',
  side: 'sender',
  summary: 'HTTP+JSON is sent as application/a2a+json, or as application/json, which 1.0.0 asked for.',
  fix: 'Set Content-Type to application/a2a+json.',
  ...sections('111-protocol-requirements'),
};

function checkType(call: CheckedCall, exchange: Exchange, from: Side, mustStream: boolean): void {
  // A message on a channel has no headers, and gRPC is known by its Content-Type.
  if (exchange.isCarrier || exchange.carrier || call.binding.protobuf) return;
  const type = mediaType((from === 'client' ? exchange.request : exchange.response)?.headers);
  const { body, isRequired, streamSection } = call.binding.mediaTypes(call.version);
  const expected = mustStream ? ['text/event-stream'] : body;
  if (expected.includes(type)) return;
  const found = type ? `has the Content-Type ${oneLine(type, 60)}` : 'has no Content-Type';
  const text = `The ${from === 'client' ? 'request' : 'response'} ${found}, but should have ${expected[0]}.`;
  const section = call.version === '0.3' ? '33-streaming-transport-server-sent-events' : streamSection;
  const spec = mustStream && section ? specLink(section, call.version) : undefined;
  const details = { header: 'Content-Type', needs: [!type && ALL_HEADERS], spec };
  const rule = mustStream || isRequired ? CONTENT_TYPE : REST_CONTENT_TYPE;
  call.report(rule, text, requestPlace(exchange, from), details);
}

export const BODIES: A2aRuleSet = {
  rules: [UNREADABLE, CONTENT_TYPE, REST_CONTENT_TYPE],
  create: ({ agents }) => ({
    request(call, { envelope, exchange }) {
      if (envelope.json.exists && !isResent(exchange)) checkType(call, exchange, 'client', false);
    },
    result({ call, message, result, isFirst }) {
      if (isFirst && result.value !== undefined && !call.isInferred)
        checkType(call, message.exchange, 'server', isStreamed(call));
    },
    error({ call, message: { exchange }, isFirst }) {
      // A stream that fails before its first event may do so in either form.
      if (isFirst && isSuccess(exchange))
        checkType(call, exchange, 'server', isStreamed(call) && isStream(exchange));
    },
    unreadable(call, text, place) {
      const { exchange, frame, contents } = place;
      const isEvent = isStream(exchange);
      if (!isEvent && !exchange.isCarrier && isStreamed(call) && /^data:/m.test(text.slice(0, 1000)))
        return checkType(call, exchange, 'server', true);
      // This may be a sign-in page, or the catch-all response of a server that is no agent.
      if (mediaType(exchange.response?.headers) === 'text/html' || !(isEvent || agents.speaks(call))) return;
      const { hasEnvelopes, protobuf } = call.binding;
      // A deletion has no result, so without an envelope its body may be anything.
      if (!hasEnvelopes && call.verb === 'deletePush') return;
      // A file may have left out a body, or the end of a stream.
      const needs = [(frame.type === 'unfinished' || contents[0]?.type === 'empty') && ALL_MESSAGES];
      if (frame.problem)
        return call.report(UNREADABLE, frame.problem, place, { needs: [ALL_MESSAGES], ...AS_PROTOBUF });
      const expected = hasEnvelopes ? 'a JSON-RPC response' : protobuf ? 'gRPC' : 'JSON';
      const subject = isEvent ? 'This event' : exchange.isCarrier ? 'This message' : 'The body';
      call.report(UNREADABLE, `${subject} cannot be read as ${expected}.`, place, { needs });
    },
  }),
};
