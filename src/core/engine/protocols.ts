import { detectA2a, namesCard } from '../a2a/detect';
import { a2a } from '../a2a/protocol';
import { detectMcp } from '../mcp/detect';
import { mcp } from '../mcp/protocol';
import type { Protocols } from '../model/connection';
import type { Detector } from '../net/driver';

export const PROTOCOLS: Protocols = { mcp, a2a };

/** The likelier protocol first: agents are known by their origin or their card, MCP servers by a path. */
export function detectorsFor(address: URL): Detector[] {
  if (namesCard(address)) return [detectA2a];
  return address.pathname === '/' ? [detectA2a, detectMcp] : [detectMcp, detectA2a];
}
