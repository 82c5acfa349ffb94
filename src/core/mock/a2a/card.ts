/** Rewrites a recorded card so that it leads to the mock, and nowhere else. */
import { encodingOf } from '../../a2a/bindings/binding';
import { usableInterfaces, type Agent, type UsableInterface } from '../../a2a/card/interfaces';
import { member, snakeCase } from '../../a2a/member';
import { arrayText, withMembers } from '../../json/text';
import { DIALECTS } from './dialects';

/** A signature would no longer fit, and a scheme would send the client to the real sign-in. */
const DROPPED = ['signatures', 'securitySchemes', 'securityRequirements', 'security'];
const ADDRESSES = ['url', 'preferredTransport', 'additionalInterfaces', 'supportedInterfaces'];

/** The card's interfaces in which the recording can be played. With no call recorded, all that Wirelens speaks. */
export function servedInterfaces(agent: Agent, dialects: Set<string>): UsableInterface[] {
  const usable = usableInterfaces(agent);
  const served = usable.filter((one) => dialects.has(DIALECTS[encodingOf(one)]));
  return served.length > 0 ? served : usable;
}

export function cardAt(origin: string, agent: Agent, dialects: Set<string>): string {
  const interfaces = servedInterfaces(agent, dialects).map(({ url, binding, version, tenant }) => ({
    url: (binding.isMultiplexed ? origin.replace(/^http/, 'ws') : origin) + url.pathname,
    protocolBinding:
      binding.cardNames.find((name) => name.includes(':')) ?? binding.cardNames[0]!.toUpperCase(),
    protocolVersion: version,
    tenant,
  }));
  const legacy = interfaces.map(({ url, protocolBinding }) => ({ url, transport: protocolBinding }));
  const { card } = agent;
  const isCurrent = member(card, 'supportedInterfaces').exists;
  const removed = [...DROPPED, ...ADDRESSES].flatMap((name) => [name, snakeCase(name)]);
  return withMembers(card.text, {
    ...Object.fromEntries(removed.map((name) => [name, undefined])),
    ...(isCurrent && { supportedInterfaces: JSON.stringify(interfaces) }),
    ...((!isCurrent || card.get('url').exists) && {
      url: JSON.stringify(legacy[0]?.url ?? origin),
      preferredTransport: JSON.stringify(legacy[0]?.transport),
      additionalInterfaces: arrayText(legacy.map((one) => JSON.stringify(one))),
    }),
  });
}
