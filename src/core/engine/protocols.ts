import { detectA2a } from '../a2a/detect';
import { namesCard } from '../a2a/find-card';
import { A2aOnlooker } from '../a2a/onlooker';
import { a2a } from '../a2a/protocol';
import type { Pins, ProtocolId } from '../capture/records';
import { detectMcp } from '../mcp/detect';
import { McpOnlooker } from '../mcp/onlooker';
import { mcp } from '../mcp/protocol';
import type { Protocols } from '../model/connection';
import { channelOf } from '../net/address';
import type { Detector } from '../net/driver';
import type { Line } from '../net/line';
import type { Onlookers } from '../net/witness';
import { protocolOf } from './pins';

export const PROTOCOLS: Protocols = { mcp, a2a };

const DETECTORS: Record<ProtocolId, Detector> = { mcp: detectMcp, a2a: detectA2a };

/** The likelier protocol first: agents are known by their origin or their card, MCP servers by a path. */
export function detectorsFor(address: URL, pins: Pins): Detector[] {
  const pinned = channelOf(address) === 'stdio' ? 'mcp' : protocolOf(pins);
  if (pinned) return [DETECTORS[pinned]];
  if (namesCard(address)) return [detectA2a];
  return address.pathname === '/' && !channelOf(address) ? [detectA2a, detectMcp] : [detectMcp, detectA2a];
}

/** A2A first, since MCP takes whatever else is JSON-RPC. */
export const onlookersFor = (line: Line): Onlookers => [
  ['a2a', new A2aOnlooker(line)],
  ['mcp', new McpOnlooker(line)],
];
