import type { Side } from '../../../capture/records';
import { isResponse } from '../../../framing/json-rpc';
import type { Json } from '../../../json/json';
import { isObject } from '../../../json/values';
import { requestPlace, type Place, type Rule } from '../../../model/checks/rule';
import type { Call, Message } from '../../../model/exchanges/exchange';
import { LISTS } from '../../lists';
import { CLIENT_INFO } from '../../revisions';
import type { ConductRules } from '../context';
import { isAnonymous } from '../conversations';
import { legacyLink } from '../passages';
import { ANONYMOUS, isLegacy } from '../traffic';
import { declares, needsOf, NEEDY_METHODS, restsOnCapability, type Need } from './capability-needs';

const FIRST_WITH_MUST = '2025-06-18';
const BASE = { number: 12, level: 'error', scope: '2024-11-05 to 2025-11-25' } as const;

const NOT_NEGOTIATED: Rule = {
  ...BASE,
  id: 'mcp-capability-not-negotiated',
  side: 'sender',
  summary: `Each side uses only the capabilities that were negotiated (a warning before ${FIRST_WITH_MUST}).`,
  fix: 'Look at the peer’s capabilities before using one, and declare your own in the handshake.',
  spec: legacyLink('basic/lifecycle#operation'),
};

const UNDECLARED: Rule = {
  ...BASE,
  id: 'mcp-capability-undeclared',
  side: 'server',
  summary: 'A server that has tools, prompts, resources or completions declares them.',
  fix: 'Add the capability to the result of initialize. Clients do not ask for what is not declared.',
  spec: legacyLink('server/tools#capabilities'),
};

const FEATURE_PAGES = new Map([
  ['tools', 'server/tools'],
  ['prompts', 'server/prompts'],
  ['resources', 'server/resources'],
  ['completions', 'server/utilities/completion'],
]);

/** An empty list may be no more than politeness. */
function showsFeature({ method }: Call, result: Json): boolean {
  const list = LISTS.find((candidate) => candidate.method === method);
  const items = list ? result.get(list.member) : result.get('completion').get('values');
  return (!list && method !== 'completion/complete') || items.at(0).exists;
}

export const CAPABILITIES: ConductRules = {
  rules: [NOT_NEGOTIATED, UNDECLARED],
  create({ report, cannotSee, conversations, evidence }) {
    function unmetNeed(
      { exchange, call }: Message,
      method: string,
      params: Json,
      from: Side,
    ): Need | undefined {
      const revision = evidence.revisionOf(exchange, call);
      if (!isLegacy(revision)) return undefined;
      const { handshake, greeting } = conversations.of(call?.exchange ?? exchange);
      if (!handshake || !greeting) {
        cannotSee(NOT_NEGOTIATED, 'The handshake was not seen.');
        return undefined;
      }
      const need = needsOf(method, params, from, revision).find(({ owner, capability }) => {
        const declared = (owner === 'client' ? handshake.params : greeting).get('capabilities');
        // Capabilities that are missing altogether are one fault, of the handshake's shape.
        return isObject(declared.value) && !declares(declared, capability);
      });
      if (need?.owner !== 'client' || !isAnonymous(exchange)) return need;
      cannotSee(NOT_NEGOTIATED, ANONYMOUS);
      return undefined;
    }

    function reportUse({ owner, capability }: Need, method: string, place: Place): void {
      const level = evidence.revisionOf(place.exchange)! < FIRST_WITH_MUST ? 'warning' : 'error';
      report(
        NOT_NEGOTIATED,
        `${method} needs the capability ${capability}, which the ${owner} did not declare.`,
        place,
        { level },
      );
    }

    /** The answer shows who is at fault: a server that has the feature, or else the client that asked for it. */
    function checkAnswer(message: Message, call: Call): void {
      const { envelope } = message;
      const need = unmetNeed(message, call.method, call.params, 'client');
      if (!need) return;
      const page = FEATURE_PAGES.get(need.capability);
      if (page && envelope.type === 'result' && showsFeature(call, envelope.result)) {
        const sentence = `The server serves ${call.method}, but did not declare ${need.capability}.`;
        return report(UNDECLARED, sentence, message, { spec: legacyLink(`${page}#capabilities`) });
      }
      // That is how Wirelens finds out whether a server forgot to declare its tools.
      const client = conversations.of(call.exchange).handshake!.params.get('clientInfo').get('name').string;
      if (call.method !== 'tools/list' || client !== CLIENT_INFO.name)
        reportUse(need, call.method, requestPlace(call.exchange, 'client'));
    }

    return {
      notifications: NEEDY_METHODS,
      message(message) {
        const { envelope, call, from } = message;
        if (isResponse(envelope)) {
          if (from === 'server' && call && restsOnCapability(call.method)) checkAnswer(message, call);
        } else if (restsOnCapability(envelope.method) && !(from === 'client' && call)) {
          const need = unmetNeed(message, envelope.method, envelope.params, from);
          if (need) reportUse(need, envelope.method, message);
        }
      },
    };
  },
};
