import { Capture } from '../../../src/core/capture/capture';
import { entriesOf } from '../../../src/core/capture/entries';
import { CaptureMask } from '../../../src/core/capture/masking/capture-mask';
import { Secrets } from '../../../src/core/capture/masking/secrets';

/** A response's body as the store would hold it, if it came in chunks of this size with a write after each. */
export async function storedBody(text, chunkSize = Infinity, secrets = new Secrets()) {
  const [capture, body] = [new Capture(), Buffer.from(text)];
  const mask = new CaptureMask(capture, secrets);
  const [records, segments] = [[], []];
  async function write(...entry) {
    capture.append(...entry);
    const step = await mask.step();
    records.push(...step.records);
    for (const index of step.segments) segments[index] = await mask.segment(index);
  }
  for (let start = 0; start < body.length; start += chunkSize)
    await write({ type: 'chunk', exchange: 1 }, body.subarray(start, start + chunkSize));
  await write({ type: 'close', exchange: 1, by: 'server' });
  const chunks = [];
  for await (const [, bytes] of entriesOf(records, async (index) => segments[index])) chunks.push(bytes);
  return Buffer.concat(chunks).toString();
}

/** Whether five characters in a row of the secret are left, which the rest of the text did not have. */
export function leaks(masked, text, secret) {
  const rest = text.replace(secret, '');
  const pieces = Array.from({ length: Math.max(secret.length - 4, 1) }, (_, start) =>
    secret.slice(start, start + 5),
  );
  return pieces.some((piece) => masked.includes(piece) && !rest.includes(piece));
}
