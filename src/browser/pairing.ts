import type { Header } from '../core/capture/records';
import { Changes } from '../core/engine/changes';
import { concatBytes, decodeUtf8 } from '../core/framing/bytes';
import { COMPANION_GONE, type Network } from '../core/net/ports';
import { piecesAt, RelayClient } from '../core/relay/client';
import {
  RELAY_PATH,
  RELAY_PROTOCOL,
  FILE_URL,
  helperUrlOf,
  INTERCEPT_URL,
  pack,
  PROJECT_URL,
  tokenProtocol,
  unpack,
  type CompanionMessage,
  type FileChange,
  type Hello,
  type NamedFile,
  type TapNews,
  type Target,
} from '../core/relay/messages';
import type { Workspace } from '../core/workspace/workspace';
import type { Paired } from './tap-watcher';

type ChangeListener = (address: string, change: FileChange) => void;

interface PairingApi {
  /** Resolves to undefined if the companion is not running or refuses us. A page is not told which. */
  pair(host: string, token: string): Promise<Hello | undefined>;
  /** Resolves once the latest pairing has ended. */
  unpaired(): Promise<void>;
  /** Calls the listener, at once and also in a background tab, whenever a watched file has changed. */
  onFileChange(listener: ChangeListener): void;
  /** The latest news of the taps, once its version is not `seen`. Resolves to undefined if the pairing has ended. */
  tapNews(seen?: number): Promise<(TapNews & { version: number }) | undefined>;
  /** Records the taps into the open capture, and resolves once that has what they have seen so far. */
  watchTaps(): Promise<void>;
  /** After a pairing has ended: the token of the next companion at its host, or undefined if the page cannot get it. */
  nextToken(host: string): Promise<string | undefined>;
  openFile(file: NamedFile): Promise<void>;
  runHeadersHelper(target: Target): Promise<Header[]>;
  /** Calls a method of the `ProjectApi`, given as its name and its arguments. */
  askProject(request: unknown[]): Promise<unknown>;
}

/** The socket to a companion, of which there is at most one. */
export class Pairing {
  relay: RelayClient | undefined;
  #socket: WebSocket | undefined;
  #paired: Paired | undefined;
  /** It outlasts its companion, and is only ever in memory. */
  #ticket: TapNews['ticket'];
  readonly #tapChanges = new Changes();
  #onFileChange: ChangeListener | undefined;

  api(workspace: Workspace): PairingApi {
    return {
      unpaired: async () => this.#paired?.closed,
      pair: async (host, token) => {
        const hello = await this.#open(host, token, workspace);
        const { relay } = this;
        if (hello) (await import('./page-hub')).followCompanionHub((call) => ask(INTERCEPT_URL, relay, call));
        return hello;
      },
      onFileChange: (listener) => void (this.#onFileChange = listener),
      tapNews: async (seen = -1) => {
        const version = await this.#tapChanges.after(seen);
        return this.relay && { ...this.#paired!.news, version };
      },
      watchTaps: async () => (await import('./tap-watcher')).watchTaps(workspace.engine, this.#paired!),
      nextToken: async (host) =>
        this.#ticket && (await import('./tap-watcher')).nextToken(host, this.#ticket, () => !this.relay),
      openFile: (file) =>
        workspace.import({ ...file, bytes: piecesAt(`${FILE_URL}${file.index}`, this.relay!) }),
      askProject: (request) => ask(PROJECT_URL, this.relay, request),
      runHeadersHelper: async (target) => {
        if (!this.relay) throw new Error(`The headers helper cannot run, since ${COMPANION_GONE}.`);
        const request = { method: 'GET', url: helperUrlOf(target), headers: [] };
        return (await this.relay.send(request, new AbortController().signal)).head.headers;
      },
    };
  }

  #open(host: string, token: string, workspace: Workspace): Promise<Hello | undefined> {
    const socket = new WebSocket(`ws://${host}${RELAY_PATH}`, [RELAY_PROTOCOL, tokenProtocol(token)]);
    const post = (packed: Uint8Array): void => socket.send(packed as Uint8Array<ArrayBuffer>);
    const relay = new RelayClient(post);
    const closed = new Promise<void>((resolve) => socket.addEventListener('close', () => resolve()));
    socket.binaryType = 'arraybuffer';
    return new Promise((resolve) => {
      socket.onmessage = ({ data }: MessageEvent<ArrayBuffer>) => {
        const [message, bytes] = unpack<CompanionMessage>(new Uint8Array(data));
        if (message.type === 'changed') return this.#onFileChange?.(message.address, message.change);
        if (message.type === 'written') {
          const { reason, writtenAt } = message.write;
          return post(
            pack({
              type: 'working',
              wasWorking: workspace.engine.wasWorking(Date.now() - writtenAt, reason),
            }),
          );
        }
        if (message.type === 'hello') {
          this.#socket?.close();
          [this.#socket, this.relay, this.#paired] = [socket, relay, { relay, closed, news: message }];
          resolve(message);
        } else if (message.type !== 'taps') return relay.receive(message, bytes);
        if (this.relay !== relay) return;
        // Whoever takes the port on [::1] gets the requests for localhost, and could pass them on to get the token.
        const ticket = host.startsWith('127.0.0.1:') ? message.ticket : undefined;
        this.#paired!.news = { ...message, ticket };
        this.#ticket = ticket ?? this.#ticket;
        this.#tapChanges.announce();
      };
      socket.onclose = () => {
        if (this.relay === relay) this.relay = undefined;
        relay.close();
        this.#tapChanges.announce();
        resolve(undefined);
      };
    });
  }
}

/** Calls a method of the companion's, given as its name and its arguments. */
async function ask(url: string, relay: Network | undefined, call: unknown[]): Promise<unknown> {
  if (!relay) throw new Error(`It cannot be reached, since ${COMPANION_GONE}.`);
  const pieces = [];
  for await (const piece of piecesAt(url, relay, JSON.stringify(call))) pieces.push(piece);
  return (JSON.parse(decodeUtf8(concatBytes(pieces))) as { result: unknown }).result;
}
