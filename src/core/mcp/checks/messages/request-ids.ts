import { BoundedMap } from '../../../model/bounded-map';
import { ALL_MESSAGES, type Need } from '../../../model/checks/evidence';
import type { Rule } from '../../../model/checks/rule';
import {
  carrierOf,
  isOnChannel,
  isOpen,
  isSuccess,
  type Call,
  type Message,
} from '../../../model/exchanges/exchange';
import { isLegacy } from '../../revisions';
import { legacyLink, specLink } from '../../spec-links';
import { idKey, isInSession, isResumed, MAX_REMEMBERED, nameText, ONE_CLIENT, valueText } from '../facts';
import type { McpRuleSet } from '../rule-set';

const ONE_SESSION: Need = {
  isMet: (exchange) => ALL_MESSAGES.isMet(exchange) || carrierOf(exchange)?.request.channel !== 'stdio',
  reason: 'A log may hold several sessions, or a message twice.',
};

const REUSED: Rule = {
  id: 'mcp-request-id-reused',
  number: 3,
  level: 'error',
  side: 'sender',
  scope: 'Any',
  summary:
    'A request id is used only once in a session. In 2026-07-28, it is not reused until it has been answered.',
  fix: 'Take ids from a counter that only goes up.',
  spec: specLink('basic#requests'),
  needs: [ONE_CLIENT, ONE_SESSION],
};

const BROADCAST: Rule = {
  id: 'mcp-message-broadcast',
  number: 25,
  level: 'error',
  side: 'server',
  scope: '2025-03-26 to 2025-11-25',
  summary: 'A server sends each message on one stream only.',
  fix: 'Choose one stream for each message: that of the call which it concerns, or else one GET stream.',
  spec: legacyLink('basic/transports#multiple-connections'),
  needs: [ONE_CLIENT],
};

/** A request that was redirected, refused or lost on the way may be sent again with the same id. */
const wasReceived = ({ exchange }: Call): boolean =>
  isOnChannel(exchange) || exchange.isCarrier || (exchange.response ? isSuccess(exchange) : !exchange.close);

const isCopy = (call: Call, earlier: Call): boolean =>
  call.exchange !== earlier.exchange &&
  !earlier.answered &&
  call.method === earlier.method &&
  call.params.text === earlier.params.text;

export const REQUEST_IDS: McpRuleSet = {
  rules: [REUSED, BROADCAST],
  create({ report, traffic }) {
    const idsOf = traffic.perSide(() => new BoundedMap<Call, string | number>(MAX_REMEMBERED));

    function checkReuse(message: Message, call: Call, earlier: Call): void {
      const { exchange, from } = message;
      const isModern = from === 'client' && traffic.asksModern(call);
      const isTaken = isModern
        ? !earlier.answered && isOpen(earlier.exchange.carrier ?? earlier.exchange)
        : isInSession(exchange) && isLegacy(traffic.revisionOf(exchange, call));
      if (!isTaken) return;
      if (from === 'server' && isCopy(call, earlier)) {
        if (isOpen(earlier.exchange))
          report(BROADCAST, `This ${nameText(call.method)} also went out on another stream.`, message);
        return;
      }
      const clash = `${isModern ? 'is still in use by' : 'was already used for'} ${nameText(earlier.method)}`;
      report(REUSED, `The id ${valueText(call.id)} ${clash}.`, message, { at: call.id });
    }

    return {
      notifications: [],
      message(message) {
        const { envelope, call, exchange, from } = message;
        // A resumed stream may repeat what the broken one had carried.
        if (envelope.type !== 'request' || !call || (from === 'server' && isResumed(exchange))) return;
        const ids = idsOf(exchange);
        // Ids start again with a handshake, and when Wirelens connects again.
        if (from === 'client' && (call.method === 'initialize' || exchange.isDetection))
          for (const used of Object.values(ids)) used.clear();
        const earlier = ids[from].get(idKey(call.id));
        ids[from].set(idKey(call.id), call);
        if (earlier && wasReceived(earlier)) checkReuse(message, call, earlier);
      },
    };
  },
};
