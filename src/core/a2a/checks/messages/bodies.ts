/** The type that an HTTP body is given, and whether it can be read at all. */
import { mediaType } from '../../../capture/headers';
import type { Side } from '../../../capture/records';
import { hasGaps } from '../../../model/checks/race';
import { requestPlace } from '../../../model/checks/rule';
import { isStream, isSuccess, type Exchange } from '../../../model/exchanges/exchange';
import { oneLine } from '../../../model/phrases';
import type { A2aRuleSet, Asked } from '../check';
import { isStreamed } from '../inquiry';
import { defineRule, specLink } from '../rule';

const UNREADABLE = defineRule({
  id: 'a2a-response-unreadable',
  number: 13,
  level: 'error',
  side: 'server',
  summary:
    'A successful response, and each event of a stream, is JSON. Over JSON-RPC it is a JSON-RPC response.',
  fix: 'Send one whole response in each body or event, and end each event with a blank line. Send no marker such as [DONE].',
  sections: ['942-sendstreamingmessage', '7-protocol-rpc-methods'],
});

const CONTENT_TYPE = defineRule({
  id: 'a2a-content-type',
  number: 14,
  level: 'error',
  side: 'sender',
  summary: 'JSON-RPC and 0.3’s HTTP+JSON are sent as application/json, and streams as text/event-stream.',
  fix: 'Set that Content-Type. A streaming method answers with a stream, even of one event.',
  sections: ['91-protocol-requirements', '32-supported-transport-protocols'],
});

const REST_CONTENT_TYPE = defineRule({
  id: 'a2a-rest-content-type',
  number: 14,
  level: 'warning',
  side: 'sender',
  summary: 'HTTP+JSON is sent as application/a2a+json, or as application/json, which 1.0.0 asked for.',
  fix: 'Set Content-Type to application/a2a+json.',
  sections: ['111-protocol-requirements'],
});

const JSON_TYPE = 'application/json';
const REST_TYPE = 'application/a2a+json';
const STREAM_TYPE = 'text/event-stream';

function checkType(asked: Asked, exchange: Exchange, from: Side, isStreamDue: boolean): void {
  if (exchange.isCarrier || exchange.carrier) return;
  const type = mediaType((from === 'client' ? exchange.request : exchange.response)?.headers);
  const isCurrentRest = asked.version === '1.0' && asked.transport === 'http+json';
  const wanted = isStreamDue ? [STREAM_TYPE] : isCurrentRest ? [REST_TYPE, JSON_TYPE] : [JSON_TYPE];
  if (wanted.includes(type)) return;
  const rule = isCurrentRest && !isStreamDue ? REST_CONTENT_TYPE : CONTENT_TYPE;
  if (!type && hasGaps(exchange)) return asked.cannotSee(rule, 'The file does not hold every Content-Type.');
  const found = type ? `is sent as ${oneLine(type, 60)}` : 'has no Content-Type';
  const text = `The ${from === 'client' ? 'request' : 'response'} ${found}, where ${wanted[0]} is due.`;
  const section =
    asked.version === '0.3' ? '33-streaming-transport-server-sent-events' : isCurrentRest && '117-streaming';
  asked.report(rule, text, requestPlace(exchange, from), {
    header: 'Content-Type',
    ...(isStreamDue && section && { spec: specLink(section, asked.version) }),
  });
}

export const BODIES: A2aRuleSet = {
  rules: [UNREADABLE, CONTENT_TYPE, REST_CONTENT_TYPE],
  create: ({ agents }) => ({
    asked(asked, { exchange }) {
      const hasBody = asked.transport !== 'http+json' || asked.call.params.exists;
      if (hasBody && exchange.request.follows === undefined) checkType(asked, exchange, 'client', false);
    },
    answered({ asked, message, result, isFirst }) {
      if (isFirst && result.value !== undefined && !asked.isAssumed)
        checkType(asked, message.exchange, 'server', isStreamed(asked));
    },
    refused({ asked, message: { exchange }, isFirst }) {
      // A stream that fails before its first event may do so in either form.
      if (isFirst && isSuccess(exchange))
        checkType(asked, exchange, 'server', isStreamed(asked) && isStream(exchange));
    },
    unreadable(asked, text, place) {
      const { exchange } = place;
      const isEvent = isStream(exchange);
      if (!isEvent && !exchange.isCarrier && isStreamed(asked) && /^data:/m.test(text.slice(0, 1000)))
        return checkType(asked, exchange, 'server', true);
      // A sign-in page, or some other server's answer to everything.
      if (mediaType(exchange.response?.headers) === 'text/html' || !(isEvent || agents.speaks(asked))) return;
      if (asked.transport === 'http+json' && asked.verb === 'deletePush') return;
      const wanted = asked.transport === 'http+json' ? 'JSON' : 'a JSON-RPC response';
      const subject = isEvent ? 'This event' : exchange.isCarrier ? 'This message' : 'The body';
      asked.report(UNREADABLE, `${subject} cannot be read as ${wanted}.`, place);
    },
  }),
};
