/**
 * What passes over a link. Text frames are calls in either direction. Binary frames are the relay's streams, in which
 * the end that asks plays the page.
 */
import { createBirpc, type BirpcReturn } from 'birpc';
import type { WebSocket } from 'ws';
import type { GivenSecret } from '../../core/capture/masking/known/given-secrets';
import type { HubControl, InterceptRule, TapControl } from '../../core/intercept/api';
import { UsageError } from '../../core/net/usage-error';
import { RelayClient } from '../../core/relay/client';
import { unpack, type StreamMessage, type TapInfo } from '../../core/relay/messages';

/** A request to a tap for this address streams the blocks of its log. */
export const LOG_URL = 'log:';

const CALL_LIMIT_MS = 5000;

/** What a host offers a tap. */
export interface HostCalls extends HubControl {
  /** A tap that has ended brings no rules, and takes none. */
  join(tap: { info: TapInfo; secrets: GivenSecret[]; rules: InterceptRule[] | undefined }): void;
  /** Resolves once the host's copy of the log has ended. */
  copied(): Promise<void>;
}

/** What a tap offers its host. */
export interface TapCalls extends TapControl {
  logSize(): number;
}

/** What a host that is a tap offers a companion. */
export interface HandoverCalls {
  /** Frees the port if its page is on it, and resolves to the ids of its taps. It steps down once the link closes. */
  handOver(port: number): Promise<string[]>;
}

export function callsOver<Theirs extends object, Ours extends object>(
  socket: WebSocket,
  ours: Ours,
  peer: () => string,
): BirpcReturn<Theirs, Ours> {
  const calls = createBirpc<Theirs, Ours>(ours, {
    post: (text: string) => socket.send(text),
    on: (receive) => void socket.on('message', (data: Buffer, isBinary) => isBinary || receive(String(data))),
    serialize: ({ e, ...message }: { e?: Error }) => JSON.stringify({ ...message, e: e?.message }),
    deserialize(text: string) {
      const { e, ...message } = JSON.parse(text) as { e?: string };
      return { ...message, e: e === undefined ? undefined : new UsageError(e) };
    },
    timeout: CALL_LIMIT_MS,
    onTimeoutError() {
      throw new UsageError(
        `${peer()} does not answer. If it is only paused, it will get this when it goes on.`,
      );
    },
  });
  socket.on('close', () => calls.$close(new UsageError(`${peer()} has ended.`)));
  return calls;
}

export function relayOver(socket: WebSocket): RelayClient {
  const relay = new RelayClient((packed) => socket.send(packed));
  socket.on(
    'message',
    (packed: Buffer, isBinary) => isBinary && relay.receive(...unpack<StreamMessage>(packed)),
  );
  socket.on('close', () => relay.close());
  return relay;
}
