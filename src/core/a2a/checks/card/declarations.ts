/** Rules that compare calls with what the card declares: tenants, capabilities and extensions. */
import { unpadded } from '../../../capture/masking/stand-ins';
import { METHOD_NOT_FOUND } from '../../../framing/json-rpc';
import { REQUEST_HEADERS } from '../../../model/checks/evidence';
import type { Message } from '../../../model/exchanges/exchange';
import { oneLine } from '../../../model/phrases';
import { requiredExtensions } from '../../card/card';
import { A2A_ERRORS, errorName } from '../../errors';
import { member } from '../../member';
import type { Verb } from '../../methods';
import { isResent, isSending, paramOf, sentMessage, serviceParam } from '../call';
import type { A2aRuleSet, CheckedCall } from '../context';
import type { DeclaredInterface } from '../known-agents';
import { sections, type A2aRule } from '../rule';

const TENANT: A2aRule = {
  id: 'a2a-tenant-mismatch',
  number: 9,
  level: 'error',
  side: 'client',
  summary: 'A request has the tenant that its interface declares, and no tenant if it declares none.',
  fix: 'Copy the interface’s tenant into the params of every request. In HTTP+JSON it starts the path.',
  ...sections('832-client-protocol-selection'),
};

const UNDECLARED: A2aRule = {
  id: 'a2a-capability-undeclared',
  number: 10,
  level: 'error',
  side: 'server',
  summary:
    'An agent refuses a capability that its card does not declare: push configs with -32003, streams and the extended card with -32004.',
  fix: 'Declare the capability in the card, or refuse the method with that error.',
  ...sections('334-capability-validation'),
};

const EXTENSION_WAIVED: A2aRule = {
  id: 'a2a-required-extension-waived',
  number: 11,
  level: 'error',
  side: 'server',
  summary: 'A message that does not ask for a required extension is refused with -32008.',
  fix: 'Compare A2A-Extensions with the card’s required extensions, or do not mark this one as required.',
  needs: [REQUEST_HEADERS],
  ...sections('334-capability-validation'),
};

const NO_CARD = 'No card was seen that lists this endpoint.';
const UNSUPPORTED = A2A_ERRORS.UNSUPPORTED_OPERATION.code;
const NO_PUSH = A2A_ERRORS.PUSH_NOTIFICATION_NOT_SUPPORTED.code;
/** These errors say that something is not offered. Any other error may have a cause of its own. */
const NOT_OFFERED = [
  UNSUPPORTED,
  NO_PUSH,
  A2A_ERRORS.EXTENDED_AGENT_CARD_NOT_CONFIGURED.code,
  METHOD_NOT_FOUND,
];

const STREAMING = { capability: 'streaming', code: UNSUPPORTED };
const PUSH = { capability: 'pushNotifications', code: NO_PUSH };
const CAPABILITIES: Partial<Record<Verb, typeof PUSH>> = {
  stream: STREAMING,
  subscribe: STREAMING,
  setPush: PUSH,
  getPush: PUSH,
  listPush: PUSH,
  deletePush: PUSH,
  card: { capability: 'extendedAgentCard', code: UNSUPPORTED },
};

const declares = (interfaces: DeclaredInterface[], capability: string): boolean =>
  interfaces.some(
    ({ card }) =>
      Boolean(member(card.get('capabilities'), capability).value) ||
      // A card for both versions may say so only as 0.3 did.
      (capability === 'extendedAgentCard' && card.get('supportsAuthenticatedExtendedCard').value === true),
  );

function checkTenant(call: CheckedCall, interfaces: DeclaredInterface[], message: Message): void {
  const given = unpadded(paramOf(call, 'tenant') ?? '');
  if (interfaces.some(({ tenant = '', pathTenant = given }) => unpadded(tenant) === pathTenant)) return;
  const { tenant, pathTenant } = interfaces[0]!;
  const text =
    tenant === undefined
      ? 'The request has a tenant, but its interface declares none.'
      : `The request has ${given || pathTenant ? 'a different' : 'no'} tenant, but must have the one that its interface declares.`;
  call.report(TENANT, text, message, {
    at: pathTenant === undefined ? call.params.get('tenant') : undefined,
    compared: tenant === undefined ? [] : [tenant, pathTenant],
  });
}

function checkExtensions(call: CheckedCall, interfaces: DeclaredInterface[], message: Message): void {
  const headers = ['A2A-Extensions', 'X-A2A-Extensions'].flatMap(
    (name) => serviceParam(call.serviceParams, name)?.split(',') ?? [],
  );
  const named = new Set(
    [...headers, ...sentMessage(call).get('extensions').strings].map((uri) => unpadded(uri.trim())),
  );
  // With a public and an extended card, either may be the one that applies.
  const omitted = interfaces.map(({ card }) =>
    requiredExtensions(card).find((uri) => !named.has(unpadded(uri))),
  );
  if (omitted.includes(undefined)) return;
  const text = `The card requires the extension ${oneLine(omitted[0]!, 100)}, but a message without it was accepted.`;
  call.report(EXTENSION_WAIVED, text, message);
}

export const DECLARATIONS: A2aRuleSet = {
  rules: [TENANT, UNDECLARED, EXTENSION_WAIVED],
  create: ({ agents }) => ({
    request(call, message) {
      if (call.version !== '1.0' || isResent(call.exchange)) return;
      const interfaces = agents.interfacesFor(call);
      if (interfaces.length > 0) checkTenant(call, interfaces, message);
      else call.cannotSee(TENANT, NO_CARD);
    },
    result({ call, message, isFirst }) {
      if (!isFirst || call.version !== '1.0') return;
      const interfaces = agents.interfacesFor(call);
      const required = CAPABILITIES[call.verb];
      if (interfaces.length === 0) {
        if (required) call.cannotSee(UNDECLARED, NO_CARD);
        if (isSending(call)) call.cannotSee(EXTENSION_WAIVED, NO_CARD);
        return;
      }
      if (required && !declares(interfaces, required.capability)) {
        const text = `${call.method} succeeded, though the card does not declare ${required.capability}.`;
        call.report(UNDECLARED, text, message);
      }
      if (isSending(call)) checkExtensions(call, interfaces, message);
    },
    error({ call, message, error, code, isFirst }) {
      const required = CAPABILITIES[call.verb];
      if (!isFirst || !required || code === required.code || !code || !NOT_OFFERED.includes(code)) return;
      // An agent that speaks only the other version gives this error too.
      if (code === METHOD_NOT_FOUND && !agents.hasAnswered(call)) return;
      const interfaces = agents.interfacesFor(call);
      if (interfaces.length === 0 || declares(interfaces, required.capability)) return;
      const text = `The card does not declare ${required.capability}, so ${call.method} must get ${errorName(required.code)}, but it got ${errorName(code)}.`;
      call.report(UNDECLARED, text, message, { at: error });
    },
  }),
};
