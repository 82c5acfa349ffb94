/** The local ports that `wrap --http` has given out, and the server that each stands for. */
import { readFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { FIRST_PORT, LAST_PORT, type PortTarget } from '../../core/formats/config/wrap/addresses';
import type { Names } from '../../core/formats/config/wrap/wrap';
import { asArray, asObject } from '../../core/json/values';
import { webUrl } from '../../core/net/address';
import { UsageError } from '../../core/net/usage-error';
import { plainReason } from '../errors';
import { homeFolder } from '../home/folder';
import { inTurn } from '../home/turns';
import { removeLeftovers, replaceFile } from '../save/replace';

export interface WrappedPort extends PortTarget, Names {
  port: number;
  /** The configs that point at it. With none it is not served, but still known, so that a copy can be unwrapped. */
  configs: string[];
}

export type WrappedPorts = Map<number, WrappedPort>;

export const portsPath = (): string => join(homeFolder(), 'ports.json');

function checked(value: unknown): WrappedPort {
  const { port, name, server, written, configs } = asObject(value);
  const hasTexts = [name, server, written].every((text) => typeof text === 'string');
  if (!Number.isInteger(port) || !hasTexts || !webUrl(server as string) || !Array.isArray(configs))
    throw new Error('an entry is not complete');
  return value as WrappedPort;
}

export function readPorts(): WrappedPorts {
  try {
    const { ports } = asObject(JSON.parse(readFileSync(portsPath(), 'utf8')));
    return new Map(asArray(ports).map((entry) => [checked(entry).port, entry as WrappedPort]));
  } catch (error) {
    if (/^(ENOENT|ENOTDIR)$/.test((error as NodeJS.ErrnoException).code ?? '')) return new Map();
    // The parser's message quotes the file, and a server's path may hold a key.
    const reason = error instanceof SyntaxError ? 'it is not JSON' : plainReason(error);
    throw new UsageError(
      `${portsPath()} cannot be read: ${reason}. Repair it, or delete it and restore your configs’ backups.`,
    );
  }
}

/** Has `change` work on the ports while no other process does, and stores them if they changed. */
export function changePorts<T>(change: (ports: WrappedPorts) => Promise<T>): Promise<T> {
  const path = portsPath();
  const textOf = (ports: WrappedPorts): string =>
    `${JSON.stringify({ ports: [...ports.values()] }, null, 2)}\n`;
  return inTurn(path, async () => {
    const ports = readPorts();
    const before = textOf(ports);
    const result = await change(ports);
    removeLeftovers(path);
    if (textOf(ports) !== before) await replaceFile(path, (file) => file.writeFile(textOf(ports)));
    return result;
  });
}

/** A server keeps its port from one wrap to the next, since a client's sign-in holds only for one address. */
export async function claimPort(ports: WrappedPorts, target: PortTarget & Names): Promise<number> {
  const keys = ['server', 'written', 'name', 'caller'] as const;
  const known = [...ports.values()].find((other) => keys.every((key) => other[key] === target[key]));
  if (known) return known.port;
  for (let port = FIRST_PORT; port <= LAST_PORT; port++) {
    // A local server may be down just now, and must not be made its own tap.
    const isServers = new URL(target.server).port === String(port);
    if (isServers || ports.has(port) || !(await isFree(port))) continue;
    ports.set(port, { port, ...target, configs: [] });
    return port;
  }
  throw new UsageError(`No port from ${FIRST_PORT} to ${LAST_PORT} is free.`);
}

/** Records that a config points at these ports, and at no others. */
export function recordUse(ports: WrappedPorts, config: string, used: (number | undefined)[]): void {
  for (const entry of ports.values()) {
    const configs = new Set(entry.configs);
    configs[used.includes(entry.port) ? 'add' : 'delete'](config);
    entry.configs = [...configs];
  }
}

const isFree = (port: number): Promise<boolean> =>
  new Promise((resolve) => {
    const probe = createServer().on('error', () => resolve(false));
    probe.listen(port, '127.0.0.1', () => probe.close(() => resolve(true)));
  });
