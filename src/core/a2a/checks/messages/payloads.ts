/** Holds cards, params and results to their shapes. */
import type { Json } from '../../../json/json';
import { BoundedMap } from '../../../model/bounded-map';
import { member } from '../../member';
import type { A2aRuleSet, Asked } from '../check';
import { isSending, sentMessage } from '../inquiry';
import { cardFaults, follow, paramsFaults, reportFaults, resultFaults } from '../shapes/index';
import * as rules from '../shapes/rules';
import type { Fault } from '../shapes/walk';

const MAX_REMEMBERED = 1000;

const idOf = (message: Json): string => member(message, 'messageId').string ?? '';

/** HTTP+JSON has the other params in its address, and a list needs none. */
const hasParamsToCheck = (asked: Asked): boolean =>
  asked.transport === 'http+json' ? isSending(asked) : asked.verb !== 'list' || asked.call.params.exists;

export const PAYLOADS: A2aRuleSet = {
  rules: Object.values(rules),
  create() {
    const malformedMessages = new BoundedMap<true>(MAX_REMEMBERED);

    /** A client's bad message comes back in the task's history, and is still the one fault. */
    function isEcho({ path }: Fault, result: Json): boolean {
      const depth = path.indexOf('history');
      return depth >= 0 && malformedMessages.has(idOf(follow(result, path.slice(0, depth + 2))));
    }

    return {
      card(seen) {
        reportFaults(cardFaults(seen.card, seen.version), seen.card, seen.place, seen);
      },
      asked(asked, message) {
        const { params, exchange } = asked.call;
        const faults = hasParamsToCheck(asked) ? paramsFaults(params, asked) : [];
        asked.isMalformed = faults.length > 0;
        if (faults.some(({ path }) => path[0] === 'message'))
          malformedMessages.set(idOf(sentMessage(asked)), true);
        if (exchange.request.follows === undefined) reportFaults(faults, params, message, asked);
      },
      answered({ asked, result, message }) {
        const faults = resultFaults(result, asked);
        if (faults.length === 0) return;
        const own = faults.filter((fault) => !isEcho(fault, result));
        reportFaults(own, result, message, asked);
      },
    };
  },
};
