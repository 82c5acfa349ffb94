import { Json } from '../../json/json';
import { isCardUrl } from '../../net/address';
import type { Detector } from '../../net/client/driver';
import type { LiveConnection } from '../../net/client/live-connection';
import { diagnosisOf } from '../../net/diagnosis/responses';
import type { Probes } from '../../net/transport/probes';
import { defaultBindingAt } from '../bindings';
import { explainInterfaces, pickInterface, type Agent } from '../card/interfaces';
import { A2aDriver } from './driver';
import { findCard } from './fetch-card';
import { readyBinding } from './ready-binding';

export const detectA2a: Detector = async (live, probes) => {
  const agent = (await findCard(live, probes)) ?? assumedAgent(live, probes);
  if (!agent) return undefined;
  const chosen = pickInterface(agent, live);
  if (!chosen) return diagnosisOf(probes.made.at(-1)!, explainInterfaces(agent.card, live.pins.transport));
  const obstacle = await readyBinding(live, chosen.binding);
  if (obstacle) return diagnosisOf(probes.made.at(-1)!, obstacle);
  const driver = new A2aDriver(live, agent, chosen);
  return (await driver.openChannel(probes)) ?? driver;
};

/** If the user pinned A2A and the server has no card, makes one up that has the address as its interface. */
function assumedAgent(live: LiveConnection, probes: Probes): Agent | undefined {
  const { address, pins } = live;
  // A gRPC server cannot serve a card, and refuses the request for one in ways of its own.
  const isPinnedToGrpc = pins.transport === 'grpc';
  // A WebSocket server need not answer HTTP requests at all.
  const mayBeUp =
    address.protocol.startsWith('ws') ||
    probes.made.some(({ exchange: { response } }) =>
      isPinnedToGrpc ? response : [404, 405].includes(response?.status ?? 0),
    );
  if ((pins.protocol !== 'a2a' && !isPinnedToGrpc) || isCardUrl(address) || !mayBeUp) return undefined;
  live.note('no agent card', 'You pinned A2A, so Wirelens uses the address as the agent’s endpoint.');
  const protocolBinding = pins.transport ?? defaultBindingAt(address).transport;
  const card = {
    supportedInterfaces: [{ url: address.href, protocolBinding }],
    capabilities: { streaming: true },
  };
  return { card: Json.parse(JSON.stringify(card)), cardUrl: address, isAssumed: true };
}
