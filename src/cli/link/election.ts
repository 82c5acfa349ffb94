/** Makes sure that a user has one host at a time, however many processes start or lose theirs at once. */
import { dirname } from 'node:path';
import type { WebSocket } from 'ws';
import type { Companion } from '../companion/companion';
import { RelaySession } from '../companion/relay-session';
import { inTurn } from '../home/turns';
import { receiveTap } from './guest-tap';
import { hostFilePath, readHostFile, writeHostFile, type HostFile } from './host-file';
import {
  listenForGuests,
  newKey,
  openLink,
  reach,
  removeSocket,
  type Listener,
  type Reached,
  type Role,
} from './socket';

export class Election {
  readonly path = hostFilePath();
  /** The socket of a host that has turned us away, or that we take over from. */
  #dismissed: string | undefined;

  async reachHost(): Promise<Reached | undefined> {
    const file = readHostFile(this.path);
    return file?.socket === this.#dismissed ? undefined : reach(file);
  }

  /** Resolves to the host that is running, or else to nothing once `becomeHost` has. No other process does that meanwhile. */
  async findHost(becomeHost: (last: HostFile | undefined) => Promise<void>): Promise<Reached | undefined> {
    const takeTurn = async (): Promise<Reached | undefined> => {
      const host = await this.reachHost();
      if (!host) await becomeHost(readHostFile(this.path));
      return host;
    };
    return (await this.reachHost()) ?? inTurn(this.path, takeTurn);
  }

  /** Resolves to nothing if the host has ended meanwhile, or is not what its file says. */
  async link(host: Reached, role: Role): Promise<WebSocket | undefined> {
    const socket = await openLink(host, role).catch(() => undefined);
    if (!socket) this.dismiss(host.file);
    return socket;
  }

  dismiss({ socket }: HostFile): void {
    this.#dismissed = socket;
  }

  /** Only from `becomeHost`. `onCompanion` is given each companion that starts later. */
  async host(
    companion: Companion,
    { kind, page }: Pick<HostFile, 'kind' | 'page'>,
    onCompanion?: (socket: WebSocket) => void,
  ): Promise<Listener> {
    const last = readHostFile(this.path);
    const listener = await listenForGuests(dirname(this.path), (socket, role) => {
      if (role === 'tap') receiveTap(socket, companion);
      else if (role === 'companion') onCompanion?.(socket);
      else RelaySession.onLink(socket, { send: async (request, signal) => companion.feed(request, signal) });
    });
    const { socket, guestKey, hostKey } = listener;
    const ticketSecret = last?.ticketSecret ?? newKey();
    try {
      writeHostFile(this.path, { kind, socket, page, guestKey, hostKey, ticketSecret });
    } catch (error) {
      listener.close();
      throw error;
    }
    companion.tickets.secret = ticketSecret;
    if (last) removeSocket(last.socket);
    return listener;
  }
}
