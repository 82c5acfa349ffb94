/** Checks cards, params and results against their shapes. The rules are in shapes/rules.ts. */
import type { Json } from '../../../json/json';
import { BoundedMap } from '../../../model/bounded-map';
import { messageIdOf } from '../../content';
import { isSendVerb } from '../../methods';
import { isResent, sentMessage } from '../call';
import type { A2aRuleSet, CheckedCall } from '../context';
import { cardFaults, follow, paramsFaults, reportFaults, resultFaults } from '../shapes';
import * as rules from '../shapes/rules';
import type { Fault } from '../shapes/walk';

const MAX_REMEMBERED = 1000;

/** With routes, only a send has all of its params in the body. A list needs none. */
const hasParamsToCheck = ({ binding, verb, params }: CheckedCall): boolean =>
  binding.routes ? isSendVerb(verb) : verb !== 'list' || params.exists;

export const PAYLOADS: A2aRuleSet = {
  rules: Object.values(rules),
  create() {
    const malformedMessages = new BoundedMap<true, string | undefined>(MAX_REMEMBERED);

    /** A client's malformed message comes back in the task's history, which is not the agent's fault. */
    function isEcho({ path }: Fault, result: Json): boolean {
      const depth = path.indexOf('history');
      return depth >= 0 && malformedMessages.has(messageIdOf(follow(result, path.slice(0, depth + 2))));
    }

    return {
      card(checked) {
        reportFaults(cardFaults(checked.card, checked.version), checked.card, checked.place, checked);
      },
      request(call, message) {
        const { params, exchange } = call;
        const faults = hasParamsToCheck(call) ? paramsFaults(params, call) : [];
        call.isMalformed = faults.length > 0;
        if (faults.some(({ path }) => path[0] === 'message'))
          malformedMessages.set(messageIdOf(sentMessage(call)), true);
        if (!isResent(exchange)) reportFaults(faults, params, message, call);
      },
      result({ call, result, message }) {
        const faults = resultFaults(result, call);
        if (faults.length === 0) return;
        const own = faults.filter((fault) => !isEcho(fault, result));
        reportFaults(own, result, message, call);
      },
    };
  },
};
