import { Json } from '../../json/json';
import { oneLine } from '../../model/phrases';
import { isCardUrl } from '../../net/address';
import type { Detector } from '../../net/client/driver';
import type { LiveConnection } from '../../net/client/live-connection';
import { diagnosisOf, type Explanation } from '../../net/diagnosis/responses';
import type { Probes } from '../../net/transport/probes';
import { defaultBindingAt } from '../bindings';
import { interfacesOf } from '../card/card';
import { pickInterface, type Agent } from '../card/interfaces';
import { A2aDriver } from './driver';
import { findCard } from './fetch-card';

export const detectA2a: Detector = async (live, probes) => {
  const agent = (await findCard(live, probes)) ?? assumedAgent(live, probes);
  if (!agent) return undefined;
  const chosen = pickInterface(agent, live.address, live.pins);
  if (!chosen) return diagnosisOf(probes.made.at(-1)!, explainInterfaces(agent.card, live.pins.transport));
  const driver = new A2aDriver(live, agent, chosen);
  return (await driver.openChannel(probes)) ?? driver;
};

/** If the user pinned A2A and the server has no card, makes one up that has the address as its interface. */
function assumedAgent(live: LiveConnection, probes: Probes): Agent | undefined {
  const { address, pins } = live;
  // A WebSocket server need not answer HTTP requests at all.
  const mayBeUp =
    address.protocol.startsWith('ws') ||
    probes.made.some(({ exchange }) => [404, 405].includes(exchange.response?.status ?? 0));
  if (pins.protocol !== 'a2a' || isCardUrl(address) || !mayBeUp) return undefined;
  live.note('no agent card', 'You pinned A2A, so Wirelens uses the address as the agent’s endpoint.');
  const protocolBinding = pins.transport ?? defaultBindingAt(address).transport;
  const card = {
    supportedInterfaces: [{ url: address.href, protocolBinding }],
    capabilities: { streaming: true },
  };
  return { card: Json.parse(JSON.stringify(card)), cardUrl: address };
}

function explainInterfaces(card: Json, pinned: string | undefined): Explanation {
  const interfaces = interfacesOf(card);
  const offered = interfaces.map(
    ({ version, binding, url }) => `${version} over ${binding} at ${url || 'no URL'}`,
  );
  const cause = `Its card lists A2A ${oneLine(offered.join('; '), 400)}.`;
  if (interfaces.every(({ binding }) => /grpc/i.test(binding))) {
    return {
      title: 'This agent speaks only gRPC',
      cause: `${cause} gRPC is binary and needs HTTP/2 trailers, which a browser cannot use, and Wirelens does not speak it.`,
      action: 'Serve the agent over JSONRPC or HTTP+JSON too, and list that in its card.',
    };
  }
  return {
    title: pinned
      ? `This agent offers no ${pinned} interface`
      : 'This agent offers no interface that Wirelens speaks',
    cause,
    action: pinned
      ? 'Pin a transport that the card lists, or remove the pin.'
      : 'List an interface for A2A 1.0 or 0.3 in the card, over JSONRPC or HTTP+JSON, with an http or https URL.',
  };
}
