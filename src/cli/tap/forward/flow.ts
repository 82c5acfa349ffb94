/** Bytes cross the tap in flows: a body through `forwardBody`, and anything with many frames through a `FrameStream`. */
import type { Writable } from 'node:stream';
import type { Frame } from '../../../core/framing/frame';
import type { MessageDirection } from '../../../core/intercept/api';
import type { InterceptedExchange } from '../../../core/intercept/exchange';
import { byteSize } from '../../../core/model/phrases';
import type { ExchangeLog } from '../log';
import type { WireFormat } from '../wire-formats';

/** One direction of one exchange. */
export interface Flow {
  dir: MessageDirection;
  format: WireFormat;
  log: ExchangeLog;
  rules: InterceptedExchange;
  rewriter?: FrameRewriter | undefined;
}

/** A body, an SSE event or comment, a line of stdio or a WebSocket message, uncompressed. */
export interface TappedFrame extends Frame {
  bytes: Buffer;
}

/** Makes the tap's own changes, such as to an address. They come before the user's rules. */
export interface FrameRewriter {
  /** A larger frame passes as it is. */
  maxFrameBytes: number;
  /** Gets the start of the next frame. Once it returns false, it is given no more. */
  wants?: (start: Buffer) => boolean;
  /** With an `obstacle`, which says why, the frame is delivered unchanged whatever is returned. */
  rewrite(frame: TappedFrame, obstacle: string | undefined): Buffer;
}

/** The largest frames that are read: for rules to act on, and only to learn of the calls that rules may later name. */
export const READ_LIMITS = { acted: 32e6, watched: 1e6 };

export const CUT = 'cut by a rule';

export const tooLarge = (): string => `it is over ${byteSize(READ_LIMITS.acted)}`;

/** For a flow that passes as it comes. */
export const watchLimit = ({ dir, rules }: Flow): number =>
  dir === 'out' || rules.awaitsListing ? READ_LIMITS.acted : READ_LIMITS.watched;

/** One wait for each stream, however many pieces of a whole body are written to it at once. */
const draining = new WeakMap<Writable, Promise<undefined>>();

/** Resolves once the stream can take more. What is sent in one turn, such as a head and its body, leaves together. */
export function send(to: Writable, bytes: Buffer): Promise<undefined> | undefined {
  if (!to.writable || bytes.length === 0) return undefined;
  if (to.writableCorked === 0) {
    to.cork();
    process.nextTick(() => to.uncork());
  }
  if (to.write(bytes)) return undefined;
  const drained =
    draining.get(to) ??
    new Promise<undefined>((resolve) => {
      function goOn(): void {
        draining.delete(to);
        to.off('drain', goOn).off('close', goOn);
        resolve(undefined);
      }
      to.on('drain', goOn).on('close', goOn);
    });
  draining.set(to, drained);
  return drained;
}
