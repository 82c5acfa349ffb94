import type { Engine } from '../core/engine/engine';
import type { Sighted } from '../core/formats/recording';
import type { Network } from '../core/net/ports';
import { RelayClient } from '../core/relay/client';
import {
  RELAY_PATH,
  RELAY_PROTOCOL,
  TAP_URL,
  tokenProtocol,
  unpack,
  type CompanionMessage,
  type Hello,
  type TapEntry,
} from '../core/relay/messages';

export interface PairingApi {
  /** Nothing if the companion is not there or refuses us; a page is not told which. */
  pair(host: string, token: string): Promise<Hello | undefined>;
  /** Resolves once the latest pairing has ended. */
  unpaired(): Promise<void>;
}

/** The socket to a companion, of which there is at most one. */
export class Pairing {
  relay: RelayClient | undefined;
  #socket: WebSocket | undefined;
  #closed = Promise.resolve();

  api(engine: Engine): PairingApi {
    return {
      unpaired: () => this.#closed,
      pair: async (host, token) => {
        const hello = await this.#open(host, token);
        if (hello?.tap)
          void engine.observe(hello.tap.address, 'relay', hello.tap.since, tapFeed(this.relay!));
        return hello;
      },
    };
  }

  #open(host: string, token: string): Promise<Hello | undefined> {
    const socket = new WebSocket(`ws://${host}${RELAY_PATH}`, [RELAY_PROTOCOL, tokenProtocol(token)]);
    const relay = new RelayClient((packed) => socket.send(packed as Uint8Array<ArrayBuffer>));
    const closed = new Promise<void>((resolve) => socket.addEventListener('close', () => resolve()));
    socket.binaryType = 'arraybuffer';
    return new Promise((resolve) => {
      socket.onmessage = ({ data }: MessageEvent<ArrayBuffer>) => {
        const [message, bytes] = unpack<CompanionMessage>(new Uint8Array(data));
        if (message.type !== 'hello') return relay.receive(message, bytes);
        this.#socket?.close();
        [this.#socket, this.relay, this.#closed] = [socket, relay, closed];
        resolve(message);
      };
      socket.onclose = () => {
        if (this.relay === relay) this.relay = undefined;
        relay.close();
        resolve(undefined);
      };
    });
  }
}

/** Ends when the tap does, however that comes about. */
async function* tapFeed(relay: Network): AsyncGenerator<Sighted> {
  const watching = new AbortController();
  try {
    const feed = await relay.send({ method: 'WATCH', url: TAP_URL, headers: [] }, watching.signal);
    for (let piece = await feed.read(); 'bytes' in piece; piece = await feed.read()) {
      const [entry, bytes] = unpack<TapEntry>(piece.bytes);
      yield { ...entry, bytes };
    }
  } catch {
    // The companion has stopped.
  } finally {
    watching.abort();
  }
}
