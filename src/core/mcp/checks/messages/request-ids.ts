import type { Side } from '../../../capture/records';
import { hasGaps } from '../../../model/checks/race';
import type { Rule } from '../../../model/checks/rule';
import {
  carrierOf,
  isOnChannel,
  isOpen,
  isSuccess,
  type Call,
  type Message,
} from '../../../model/exchanges/exchange';
import { specLink } from '../../spec-links';
import type { ConductRules } from '../context';
import { isAnonymous, isInSession } from '../conversations';
import { Generations, stateBy } from '../memory';
import { legacyLink } from '../passages';
import { ANONYMOUS, found, idKey, isLegacy, isResumed, named } from '../traffic';

const REUSED: Rule = {
  id: 'mcp-request-id-reused',
  number: 3,
  level: 'error',
  side: 'sender',
  scope: 'Any',
  summary: 'A sender uses an id once in a session; in 2026-07-28, not again until it is answered.',
  fix: 'Take ids from a counter that only goes up.',
  spec: specLink('basic#requests'),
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
};

/** What was redirected, refused a sign-in or lost on the way is rightly sent again as it was. */
const wasTaken = ({ exchange }: Call): boolean =>
  isOnChannel(exchange) || exchange.isCarrier || (exchange.response ? isSuccess(exchange) : !exchange.close);

const isCopy = (call: Call, earlier: Call): boolean =>
  call.exchange !== earlier.exchange &&
  !earlier.answered &&
  call.method === earlier.method &&
  call.params.text === earlier.params.text;

const noIds = (): Record<Side, Generations<string | number, Call>> => ({
  client: new Generations(),
  server: new Generations(),
});

export const REQUEST_IDS: ConductRules = {
  rules: [REUSED, BROADCAST],
  create({ report, cannotSee, conversations, evidence }) {
    const stateOf = stateBy(() => ({ ids: noIds() }));

    function judge(message: Message, call: Call, earlier: Call): void {
      const { exchange, from } = message;
      const isModern = from === 'client' && evidence.asksModern(call);
      const isTaken = isModern
        ? !earlier.answered && isOpen(earlier.exchange.carrier ?? earlier.exchange)
        : isInSession(exchange) && isLegacy(evidence.revisionOf(exchange, call));
      if (!isTaken) return;
      if (isAnonymous(exchange)) return cannotSee(REUSED, ANONYMOUS);
      if (hasGaps(exchange) && carrierOf(exchange)?.request.channel === 'stdio')
        return cannotSee(REUSED, 'A log may hold several sessions, or a message twice.');
      if (from === 'server' && isCopy(call, earlier)) {
        if (isOpen(earlier.exchange))
          report(BROADCAST, `This ${named(call.method)} also went out on another stream.`, message);
        return;
      }
      const clash = `${isModern ? 'is still that of' : 'was already used for'} ${named(earlier.method)}`;
      report(REUSED, `The id ${found(call.id)} ${clash}.`, message, { at: call.id });
    }

    return {
      notifications: [],
      message(message) {
        const { envelope, call, exchange, from } = message;
        // A resumed stream may repeat what the broken one had carried.
        if (envelope.type !== 'request' || !call || (from === 'server' && isResumed(exchange))) return;
        const state = stateOf(conversations.of(exchange));
        // Counting starts afresh with a handshake, and when Wirelens connects again.
        if (from === 'client' && (call.method === 'initialize' || exchange.isDetection)) state.ids = noIds();
        const earlier = state.ids[from].get(idKey(call.id));
        state.ids[from].set(idKey(call.id), call);
        if (earlier && wasTaken(earlier)) judge(message, call, earlier);
      },
    };
  },
};
