/** The companion's end of `wrap --http`: an HTTP tap on each port that a config points at. */
import { once } from 'node:events';
import { createServer, type Server, type Socket } from 'node:net';
import type { TapList } from '../companion/taps/tap-list';
import { plainReason } from '../errors';
import type { Dialer } from '../network/dial/dialer';
import { tell } from '../terminal';
import { readPorts, type WrappedPort } from './ports';

/** How often it looks for ports that are new, or that another companion has given up. */
const POLL_MS = 250;

export class PortTaps {
  readonly #taps: TapList;
  readonly #dialer: Dialer;
  readonly #pollMs: number;
  readonly #served = new Map<string, PortTap>();
  /** What has been said, so that a lasting problem is told once. */
  #told = new Set<string>();
  #timer: NodeJS.Timeout | undefined;
  #isStopped = false;

  constructor(taps: TapList, dialer: Dialer, pollMs = POLL_MS) {
    this.#pollMs = pollMs;
    this.#taps = taps;
    this.#dialer = dialer;
  }

  /** Serves the ports that are wanted now, and from then on follows `wrap` and `unwrap`. It leaves them to an earlier companion. */
  async follow(host: { isWaiting: boolean }): Promise<void> {
    const lines = host.isWaiting ? [] : await this.#update().catch((error: unknown) => [plainReason(error)]);
    for (const line of lines) if (!this.#told.has(line)) tell(line);
    this.#told = new Set(lines);
    if (this.#isStopped) this.stop();
    else this.#timer = setTimeout(() => void this.follow(host), this.#pollMs);
  }

  stop(): void {
    this.#isStopped = true;
    clearTimeout(this.#timer);
    for (const tap of this.#served.values()) tap.close();
    this.#served.clear();
  }

  /** Resolves to a line about each port. */
  async #update(): Promise<string[]> {
    const used = [...readPorts().values()].filter(({ configs }) => configs.length > 0);
    const wanted = new Map(used.map((entry) => [`${entry.port} ${entry.server}`, entry]));
    for (const [key, tap] of this.#served) {
      if (wanted.has(key)) continue;
      tap.close();
      this.#served.delete(key);
    }
    const lines = Array.from(wanted, async ([key, entry]) => {
      const { name, port } = entry;
      try {
        if (!this.#served.has(key))
          this.#served.set(key, await new PortTap(entry, this.#taps, this.#dialer).listen());
        return `Tapping “${name}” on port ${port}.`;
      } catch (error) {
        const isTaken = (error as NodeJS.ErrnoException).code === 'EADDRINUSE';
        const reason = isTaken ? 'another program has it' : plainReason(error);
        return `Waiting for port ${port}, to tap “${name}”: ${reason}.`;
      }
    });
    return Promise.all(lines);
  }
}

/** It becomes a tap only when a client connects, so that a page lists no server that is not in use. */
class PortTap {
  readonly #entry: WrappedPort;
  readonly #taps: TapList;
  readonly #dialer: Dialer;
  readonly #listener = createServer(
    { allowHalfOpen: true, noDelay: true },
    (client) => void this.#accept(client),
  );
  readonly #clients = new Set<Socket>();
  #tap: Promise<{ proxy: Server; end(): void }> | undefined;

  constructor(entry: WrappedPort, taps: TapList, dialer: Dialer) {
    this.#entry = entry;
    this.#taps = taps;
    this.#dialer = dialer;
  }

  async listen(): Promise<this> {
    await once(this.#listener.listen(this.#entry.port, '127.0.0.1'), 'listening');
    return this;
  }

  close(): void {
    this.#listener.close();
    for (const client of this.#clients) client.destroy(new Error('the tap has ended'));
    this.#tap?.then(
      (tap) => tap.end(),
      () => {},
    );
  }

  async #accept(client: Socket): Promise<void> {
    this.#clients.add(client);
    client.on('error', () => {}).on('close', () => this.#clients.delete(client));
    try {
      const { proxy } = await (this.#tap ??= this.#start());
      if (!client.destroyed) proxy.emit('connection', client);
    } catch (error) {
      tell(`wirelens: “${this.#entry.name}” cannot be tapped: ${plainReason(error)}.`);
      client.destroy();
    }
  }

  async #start(): Promise<{ proxy: Server; end(): void }> {
    const [{ createHttpTap }, { TapLog }, { interceptorFor }] = await Promise.all([
      import('../tap/http-tap'),
      import('../tap/log'),
      import('../tap/interceptor-for'),
    ]);
    const log = new TapLog(this.#entry.server, [], this.#entry);
    const tap = { log, dialer: this.#dialer, interceptor: interceptorFor(log) };
    this.#taps.add(tap);
    const access = { pageOrigins: [], admitsLocalPages: true };
    return {
      proxy: createHttpTap({ ...tap, server: new URL(log.address), headers: [], access }),
      end: () => log.end(),
    };
  }
}
