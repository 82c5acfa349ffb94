import { CaptureMask } from '../../capture/masking/capture-mask';
import { maskRecord } from '../../capture/masking/mask-record';
import { Secrets } from '../../capture/masking/secrets';
import { frameCaption } from '../../model/captions';
import { contentsOf } from '../../model/frame-contents';
import { byteSize } from '../../model/phrases';
import type { Caption } from '../../model/protocol';
import { paced } from '../../net/pacing';
import type { EngineContext } from '../context';

/** A larger payload is given by its size. */
const MAX_BYTES = 32_768;

/** Captions made from masked payloads, since a caption can cut a secret short and so hide it from the mask. */
export async function maskedCaptions(
  { capture, model, payloads, recorder }: EngineContext,
  rows: number[],
): Promise<{ captions: Caption[]; mask: (text: string) => string }> {
  const secrets = new Secrets();
  const isLarge = (row: number): boolean => model.rows.size(row) > MAX_BYTES;
  // What names a secret may lie anywhere in the capture, also in a row that is not drawn.
  const [whole, limit] = [new CaptureMask(capture, secrets), capture.length];
  for (; whole.done.records < limit; await recorder.clock.nextTask()) await whole.step(limit);
  secrets.restartNumbering();
  // Only so many are remembered, so those of the drawn rows come last.
  for await (const row of paced(rows, recorder.clock)) {
    const { exchange } = model.rows.classOf(row);
    if (exchange) maskRecord(exchange.request, secrets);
    if (!isLarge(row)) secrets.spansIn(await payloads.text(row));
  }

  async function captionOf(row: number): Promise<Caption> {
    if (isLarge(row)) return { ...(await payloads.caption(row)), summary: byteSize(model.rows.size(row)) };
    const { frame } = (await payloads.read(row)) ?? {};
    if (!frame?.text) return payloads.caption(row);
    const rowClass = model.rows.classOf(row);
    const masked = { ...frame, text: secrets.text(frame.text) };
    const decoded = contentsOf(masked, rowClass.exchange!, rowClass.from!)[rowClass.item ?? 0];
    return frameCaption(masked, decoded ?? { type: 'empty' }, rowClass, payloads.protocolOf(row));
  }

  const captions: Caption[] = [];
  for await (const row of paced(rows, recorder.clock)) captions.push(await captionOf(row));
  return { captions, mask: (text) => secrets.text(text) };
}
