import { secretsOf } from '../../../capture/masking/learned-secrets';
import { contentsOf } from '../../../model/exchanges/frame-contents';
import { byteSize } from '../../../model/phrases';
import type { Caption } from '../../../model/protocol';
import { frameCaption } from '../../../model/rows/captions';
import { inSlices } from '../../../net/ports/time-slices';
import type { EngineContext } from '../../context';

/** A larger payload is given by its size. */
const MAX_BYTES = 32_768;

/** Captions made from masked payloads, since a caption can cut a secret short and so hide it from the mask. */
export async function maskedCaptions(
  { capture, model, payloads, recorder }: EngineContext,
  rows: number[],
): Promise<{ captions: Caption[]; mask: (text: string) => string }> {
  const secrets = await secretsOf(capture, () => recorder.clock.nextTask());
  const isLarge = (row: number): boolean => model.rows.size(row) > MAX_BYTES;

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
  for await (const row of inSlices(rows, recorder.clock)) captions.push(await captionOf(row));
  return { captions, mask: (text) => secrets.text(text) };
}
