import { Json } from '../../json/json';
import { oneLine } from '../../model/phrases';
import { namesCard } from '../../net/address';
import type { Detector } from '../../net/client/driver';
import type { LiveConnection } from '../../net/client/live-connection';
import { diagnosisOf, type Explanation } from '../../net/diagnosis/responses';
import { interfacesOf } from '../card/card';
import { pickInterface, type Agent } from '../card/interfaces';
import { A2aDriver } from './driver';
import { findCard } from './fetch-card';

export const detectA2a: Detector = async (live, probes) => {
  const agent =
    (await findCard(live, probes)) ??
    assumedAgent(
      live,
      probes.made.some(({ exchange }) => [404, 405].includes(exchange.response?.status ?? 0)),
    );
  if (!agent) return undefined;
  const chosen = pickInterface(agent, live.address, live.pins);
  if (!chosen) return diagnosisOf(probes.made.at(-1)!, explainInterfaces(agent.card, live.pins.transport));
  const driver = new A2aDriver(live, agent, chosen);
  return (await driver.openSocket(probes)) ?? driver;
};

/** Where the user pinned A2A and the server is up but has no card, the address is taken for its endpoint. */
function assumedAgent(live: LiveConnection, isUp: boolean): Agent | undefined {
  const { address, pins } = live;
  const isSocket = address.protocol.startsWith('ws');
  if (pins.protocol !== 'a2a' || namesCard(address) || !(isUp || isSocket)) return undefined;
  live.note('no agent card', 'You pinned A2A, so the address is taken for the agent’s endpoint.');
  const protocolBinding = pins.transport ?? (isSocket ? 'websocket' : 'json-rpc');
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
      ? 'Pin one that it offers, or none.'
      : 'List an interface for A2A 1.0 or 0.3 in the card, over JSONRPC or HTTP+JSON, with an http or https URL.',
  };
}
