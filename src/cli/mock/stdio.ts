import type { Readable, Writable } from 'node:stream';
import { createFramer } from '../../core/framing/framers';
import type { MockServer } from '../../core/mock';
import { frameLimitText, LIMITS } from '../../core/model/limits';
import { UsageError } from '../../core/net/usage-error';

/** Resolves once the input has ended, and what it asked for has been answered. */
export async function serveStdio({ endpoint }: MockServer, input: Readable, output: Writable): Promise<void> {
  const channel = endpoint.openChannel((text) => output.write(`${text}\n`), '');
  let unframedBytes = 0;
  const lines = createFramer('lines', {
    frame({ text }) {
      unframedBytes = 0;
      if (text?.trim()) channel.receive(text);
    },
    extendLast() {},
  });
  for await (const bytes of input as AsyncIterable<Buffer>) {
    if ((unframedBytes += bytes.length) > LIMITS.frameBytes) throw new UsageError(frameLimitText());
    lines.push(bytes);
  }
  lines.end();
  await channel.drained();
  channel.close();
}
