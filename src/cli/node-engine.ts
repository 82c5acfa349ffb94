import { clock } from '../browser/clock';
import { createEngine, type Engine } from '../core/engine/engine';
import type { Command } from './network/child';
import { nodeNetwork } from './network/node-network';

/** The page's engine, in this process and on Node's network. */
export const nodeEngine = (commands?: Map<string, Command>): Engine =>
  createEngine({ networks: { direct: nodeNetwork({ commands }) }, clock });
