/** Rewrites a recorded card so that it leads to the mock, and nowhere else. */
import { encodingOf } from '../../a2a/bindings/binding';
import { grpcAddressAt } from '../../a2a/bindings/grpc';
import { HTTP_JSON } from '../../a2a/bindings/http-json';
import { usableInterfaces, type Agent, type UsableInterface } from '../../a2a/card/interfaces';
import { member, snakeCase } from '../../a2a/member';
import { arrayText, withMembers } from '../../json/text';
import { DIALECTS } from './dialects';

/** A signature would no longer fit, and a scheme would send the client to the real sign-in. */
const DROPPED = ['signatures', 'securitySchemes', 'securityRequirements', 'security'];
const ADDRESSES = ['url', 'preferredTransport', 'additionalInterfaces', 'supportedInterfaces'];

export interface Serving {
  /** Those that were recorded. */
  dialects: Set<string>;
  hasGrpc: boolean;
}

/** The card's interfaces in which the recording can be played. With no call recorded, all that Wirelens speaks. */
export function servedInterfaces(agent: Agent, { dialects, hasGrpc }: Serving): UsableInterface[] {
  // Without gRPC, HTTP+JSON takes its place, since the two have the same JSON in every version.
  const usable = usableInterfaces(agent).map((one) =>
    one.binding.protobuf && !hasGrpc ? { ...one, binding: HTTP_JSON } : one,
  );
  const served = usable.filter((one) => dialects.has(DIALECTS[encodingOf(one)]));
  return served.length > 0 ? served : usable;
}

function addressAt(origin: string, { binding, address, url }: UsableInterface): string {
  if (binding.protobuf) return grpcAddressAt(new URL(origin).host, address);
  return (binding.isMultiplexed ? origin.replace(/^http/, 'ws') : origin) + url.pathname;
}

export function cardAt(origin: string, agent: Agent, serving: Serving): string {
  const all = servedInterfaces(agent, serving).map((one) => ({
    url: addressAt(origin, one),
    protocolBinding:
      one.binding.cardNames.find((name) => name.includes(':')) ?? one.binding.cardNames[0]!.toUpperCase(),
    protocolVersion: one.version,
    tenant: one.tenant,
  }));
  const interfaces = [...new Map(all.map((one) => [JSON.stringify(one), one])).values()];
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
