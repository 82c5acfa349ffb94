import type { Pins, ProtocolId } from '../capture/records';
import type { Protocols } from '../model/connection';
import { channelOf, namesCard } from '../net/address';
import type { LiveConnection } from '../net/client/live-connection';
import type { ProtocolModule } from '../net/client/protocol-module';
import type { TapObservers } from '../net/client/traffic-recorder';
import { protocolOf } from './connections/pins';

/** With their rules they are most of the engine's code, and a visit often needs just one. */
const LOADERS: Record<ProtocolId, () => Promise<ProtocolModule>> = {
  mcp: async () => (await import('../mcp/protocol')).mcp,
  a2a: async () => (await import('../a2a/protocol')).a2a,
};

const loaded = {} as Record<ProtocolId, ProtocolModule>;

/** One must have been loaded before any of its traffic is recorded. */
export const PROTOCOLS: Protocols = loaded;

export const loadProtocol = async (id: ProtocolId): Promise<ProtocolModule> =>
  (loaded[id] ??= await LOADERS[id]());

export const loadProtocols = (): Promise<ProtocolModule[]> =>
  Promise.all([loadProtocol('mcp'), loadProtocol('a2a')]);

/** The likelier protocol first: agents are known by their origin or their card, MCP servers by a path. */
export function protocolsFor(address: URL, pins: Pins): ProtocolId[] {
  const pinned = channelOf(address) === 'stdio' ? 'mcp' : protocolOf(pins);
  if (pinned) return [pinned];
  if (namesCard(address)) return ['a2a'];
  return address.pathname === '/' && !channelOf(address) ? ['a2a', 'mcp'] : ['mcp', 'a2a'];
}

/** A2A first, since MCP takes whatever else is JSON-RPC. */
export const tapObserversFor = (live: LiveConnection): TapObservers =>
  (['a2a', 'mcp'] as const).map((id) => [id, loaded[id].createTapObserver(live)]);
