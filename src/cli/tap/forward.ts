/** The one path by which bytes cross the tap, for every transport and in both directions. */
import type { Writable } from 'node:stream';
import type { ExchangeLog, Source } from './log';
import { Interception, type Interceptor } from './interception';
import type { WireFormat } from './wire-formats';
import type { WirePiece } from './wire-piece';

/** One direction of one exchange. */
export interface Flow {
  from: Source;
  format: WireFormat;
  log: ExchangeLog;
}

/** Returns the interceptor that may hold or change a flow's frames, if there is one. */
export type Intercept = (flow: Flow) => Interceptor | undefined;

/** Records each piece and passes it on: as it comes, or frame by frame if there is an interceptor. */
export async function forward(
  { from, format, log }: Flow,
  pieces: AsyncIterable<WirePiece>,
  to: Writable,
  interceptor: Interceptor | undefined,
): Promise<void> {
  if (!interceptor) {
    if (format.head) await send(to, format.head);
    for await (const { wire, data } of pieces) {
      log.record(from, data);
      await send(to, wire);
    }
    return;
  }
  const interception = new Interception(format, interceptor, (bytes) => send(to, bytes));
  try {
    await interception.start();
    for await (const piece of format.align?.(pieces) ?? pieces) {
      log.record(from, piece.data);
      await interception.take(piece);
    }
    await interception.end();
  } finally {
    await interception.release();
  }
}

/** Resolves once the stream can take more. What is sent in one turn, such as a head and its body, leaves together. */
export function send(to: Writable, bytes: Buffer): Promise<void> | undefined {
  if (!to.writable || bytes.length === 0) return undefined;
  if (to.writableCorked === 0) {
    to.cork();
    process.nextTick(() => to.uncork());
  }
  if (to.write(bytes)) return undefined;
  return new Promise((resolve) => {
    function goOn(): void {
      to.off('drain', goOn).off('close', goOn);
      resolve();
    }
    to.on('drain', goOn).on('close', goOn);
  });
}
