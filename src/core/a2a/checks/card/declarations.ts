/** Holds both sides to what the card declares. */
import { METHOD_NOT_FOUND } from '../../../framing/json-rpc';
import { lacksHeaders } from '../../../model/checks/race';
import type { Message } from '../../../model/exchanges/exchange';
import { oneLine } from '../../../model/phrases';
import { requiredExtensions } from '../../card/card';
import { A2A_ERRORS, errorName } from '../../errors';
import { member } from '../../member';
import type { Verb } from '../../methods';
import type { A2aRuleSet, Asked } from '../check';
import { isSending, paramOf, sentMessage, serviceParam } from '../inquiry';
import type { Offer } from '../known-agents';
import { defineRule } from '../rule';
import { MISSING_HEADERS, unpadded } from '../sight';

const TENANT = defineRule({
  id: 'a2a-tenant-mismatch',
  number: 9,
  level: 'error',
  side: 'client',
  summary: 'A request names exactly the tenant of its interface, and none if that has none.',
  fix: 'Copy the interface’s tenant into the params of every request. In HTTP+JSON it starts the path.',
  sections: ['832-client-protocol-selection'],
});

const UNDECLARED = defineRule({
  id: 'a2a-capability-undeclared',
  number: 10,
  level: 'error',
  side: 'server',
  summary:
    'What the card does not declare is refused: push configs with -32003, streams and the extended card with -32004.',
  fix: 'Declare the capability in the card, or refuse the method with that error.',
  sections: ['334-capability-validation'],
});

const EXTENSION_WAIVED = defineRule({
  id: 'a2a-required-extension-waived',
  number: 11,
  level: 'error',
  side: 'server',
  summary: 'A message that does not ask for a required extension is refused with -32008.',
  fix: 'Compare A2A-Extensions with the card’s required extensions, or do not mark this one as required.',
  sections: ['334-capability-validation'],
});

const NO_CARD = 'No card was seen that lists this endpoint.';
const UNSUPPORTED = A2A_ERRORS.UNSUPPORTED_OPERATION.code;
const NO_PUSH = A2A_ERRORS.PUSH_NOTIFICATION_NOT_SUPPORTED.code;
/** These say that something is not offered. Any other error may have a cause of its own. */
const NOT_OFFERED = [
  UNSUPPORTED,
  NO_PUSH,
  A2A_ERRORS.EXTENDED_AGENT_CARD_NOT_CONFIGURED.code,
  METHOD_NOT_FOUND,
];

const STREAMING = { capability: 'streaming', code: UNSUPPORTED };
const PUSH = { capability: 'pushNotifications', code: NO_PUSH };
const NEEDS: Partial<Record<Verb, typeof PUSH>> = {
  stream: STREAMING,
  subscribe: STREAMING,
  setPush: PUSH,
  getPush: PUSH,
  listPush: PUSH,
  deletePush: PUSH,
  card: { capability: 'extendedAgentCard', code: UNSUPPORTED },
};

const declares = (offers: Offer[], capability: string): boolean =>
  offers.some(
    ({ card }) =>
      Boolean(member(card.get('capabilities'), capability).value) ||
      // A card for both versions may say so only as 0.3 did.
      (capability === 'extendedAgentCard' && card.get('supportsAuthenticatedExtendedCard').value === true),
  );

function checkTenant(asked: Asked, offers: Offer[], message: Message): void {
  const given = unpadded(paramOf(asked, 'tenant') ?? '');
  if (offers.some(({ tenant = '', pathTenant = given }) => unpadded(tenant) === pathTenant)) return;
  const { tenant, pathTenant } = offers[0]!;
  const text =
    tenant === undefined
      ? 'The request names a tenant, and its interface has none.'
      : `The request names ${given || pathTenant ? 'another tenant than' : 'no tenant, unlike'} its interface.`;
  asked.report(TENANT, text, message, {
    at: pathTenant === undefined ? asked.call.params.get('tenant') : undefined,
    compared: tenant === undefined ? [] : [tenant, pathTenant],
  });
}

function checkExtensions(asked: Asked, offers: Offer[], message: Message): void {
  const headers = ['A2A-Extensions', 'X-A2A-Extensions'].flatMap(
    (name) => serviceParam(asked, name)?.split(',') ?? [],
  );
  const named = new Set(
    [...headers, ...sentMessage(asked).get('extensions').strings].map((uri) => unpadded(uri.trim())),
  );
  // With a public and an extended card, either may be the one that applies.
  const omitted = offers.map(({ card }) => requiredExtensions(card).find((uri) => !named.has(unpadded(uri))));
  if (omitted.includes(undefined)) return;
  if (lacksHeaders(asked.opener)) return asked.cannotSee(EXTENSION_WAIVED, MISSING_HEADERS);
  const name = oneLine(omitted[0]!, 100);
  asked.report(
    EXTENSION_WAIVED,
    `The card requires ${name}, and a message without it was accepted.`,
    message,
  );
}

export const DECLARATIONS: A2aRuleSet = {
  rules: [TENANT, UNDECLARED, EXTENSION_WAIVED],
  create: ({ agents }) => ({
    asked(asked, message) {
      if (asked.version !== '1.0' || message.exchange.request.follows !== undefined) return;
      const offers = agents.offersFor(asked);
      if (offers.length > 0) checkTenant(asked, offers, message);
      else asked.cannotSee(TENANT, NO_CARD);
    },
    answered({ asked, message, isFirst }) {
      if (!isFirst || asked.version !== '1.0') return;
      const offers = agents.offersFor(asked);
      const need = NEEDS[asked.verb];
      if (offers.length === 0) {
        if (need) asked.cannotSee(UNDECLARED, NO_CARD);
        if (isSending(asked)) asked.cannotSee(EXTENSION_WAIVED, NO_CARD);
        return;
      }
      if (need && !declares(offers, need.capability))
        asked.report(
          UNDECLARED,
          `${asked.call.method} succeeded, though the card does not declare ${need.capability}.`,
          message,
        );
      if (isSending(asked)) checkExtensions(asked, offers, message);
    },
    refused({ asked, message, error, code, isFirst }) {
      const need = NEEDS[asked.verb];
      if (!isFirst || !need || code === undefined || code === need.code || !NOT_OFFERED.includes(code))
        return;
      // So says an agent that speaks only the other version.
      if (code === METHOD_NOT_FOUND && !agents.hasAnswered(asked)) return;
      const offers = agents.offersFor(asked);
      if (offers.length === 0 || declares(offers, need.capability)) return;
      const text = `Without ${need.capability}, ${asked.call.method} must get ${errorName(need.code)}, and got ${errorName(code)}.`;
      asked.report(UNDECLARED, text, message, { at: error });
    },
  }),
};
