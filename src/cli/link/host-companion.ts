/** The `wirelens` command as the taps' host. It takes over from a tap, and waits its turn behind another companion. */
import type { WebSocket } from 'ws';
import type { Companion } from '../companion/companion';
import { plainReason } from '../errors';
import { tell } from '../terminal';
import { callsOver, type HandoverCalls } from './calls';
import { Election } from './election';
import { endsWithin } from './patience';
import { closed, type Listener, type Reached } from './socket';

/** How long the page's address waits for a host that is frozen, and then for the taps to come over. */
const PATIENCE_MS = 1500;

export class HostCompanion {
  readonly #companion: Companion;
  readonly #election = new Election();
  #listener: Listener | undefined;
  #isStopped = false;
  /** The link to the host before us. A tap steps down when it closes. */
  #predecessor: Reached | undefined;
  #handover: Promise<unknown> = Promise.resolve();
  #expectedTaps: string[] = [];

  constructor(companion: Companion) {
    this.#companion = companion;
  }

  /** Call it before serving the page. If a tap has this port, its open pages and stored captures become ours. */
  async claimPort(port: number): Promise<void> {
    const host = await this.#election.reachHost();
    if (host?.file.kind === 'tap') await this.#askToHandOver(host, port);
    else host?.stream.destroy();
  }

  /** Resolves once the taps that are running are in the page, or in another companion's. */
  async start(page: string): Promise<void> {
    const settled = new Promise<void>((onSettled) => {
      this.#campaign(page, onSettled)
        .catch((error: unknown) =>
          tell(`Taps cannot join this page: ${plainReason(error)}. WIRELENS_HOME can name another folder.`),
        )
        .finally(onSettled);
    });
    await endsWithin(PATIENCE_MS, settled);
  }

  /** Whether the taps show in a companion that was started first. */
  get isWaiting(): boolean {
    return !this.#listener && this.#predecessor?.file.kind === 'companion';
  }

  stop(): void {
    this.#isStopped = true;
    this.#listener?.close();
    this.#predecessor?.stream.destroy();
  }

  async #campaign(page: string, onSettled: () => void): Promise<void> {
    const becomeHost = async (): Promise<void> => {
      if (!this.#isStopped)
        this.#listener = await this.#election.host(this.#companion, { kind: 'companion', page });
    };
    for (let host; !this.#isStopped && (host = await this.#election.findHost(becomeHost));) {
      if (host.file.kind === 'tap') {
        await this.#askToHandOver(host, 0);
        continue;
      }
      this.#releasePredecessor();
      this.#predecessor = host;
      tell(
        `Taps show in the companion that was started first, at ${new URL(host.file.page).origin}, while it runs.`,
      );
      onSettled();
      const socket = await this.#election.link(host, 'companion');
      if (socket) await closed(socket);
    }
    this.#releasePredecessor();
    await this.#companion.taps.awaitRejoin(this.#expectedTaps);
  }

  async #askToHandOver(host: Reached, port: number): Promise<void> {
    const ask = async (socket: WebSocket | undefined): Promise<void> => {
      if (socket)
        this.#expectedTaps = await callsOver<HandoverCalls, object>(socket, {}, () => 'The tap').handOver(
          port,
        );
    };
    this.#releasePredecessor();
    this.#predecessor = host;
    this.#election.dismiss(host.file);
    this.#handover = this.#election
      .link(host, 'companion')
      .then(ask)
      .catch(() => {});
    await endsWithin(PATIENCE_MS, this.#handover);
  }

  /** A tap that is frozen is asked once it goes on, and is let go then. */
  #releasePredecessor(): void {
    const { stream } = this.#predecessor ?? {};
    void this.#handover.then(() => stream?.destroy());
  }
}
