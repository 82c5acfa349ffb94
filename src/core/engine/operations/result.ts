import type { Frame } from '../../framing/frame';
import { framesIn } from '../../framing/framers';
import { contentsOf, frameOf } from '../../model/exchanges/frame-contents';
import type { Operation } from '../../model/operations/operation';
import { isUnfinished } from '../../model/operations/states';
import type { RowClass, RowIndex } from '../../model/rows/row-index';
import type { EngineContext } from '../context';

const BLOCK_BYTES = 64 * 1024;
/** Past so many bytes that are not needed, a new read is quicker. */
const GAP_BYTES = 2048;

/** The result is read again from the server's answers, since the model does not keep it. */
export async function resultOf(context: EngineContext, operation: Operation): Promise<string | undefined> {
  const { model, payloads } = context;
  if (operation.isLossy || operation.firstRow === undefined) return undefined;
  const result = payloads.protocolOf(operation.firstRow)?.startResult();
  if (!result) return undefined;
  for (let row = operation.firstRow; row < model.rows.length; row++) {
    const rowClass = model.rows.classOf(row);
    if (
      !isAnswer(rowClass, operation) ||
      isOutdated(model.rows, row) ||
      isSteerReply(row, rowClass, operation)
    )
      continue;
    const frames = await eventsFrom(context, row);
    for (const [index, frame] of frames.entries()) {
      if (isOutdated(model.rows, row + index) || result.addRepeat?.(frame.text!)) continue;
      const [decoded] = contentsOf(frame, rowClass.exchange!, 'server');
      if (decoded?.type === 'message') result.add(decoded.envelope);
    }
    row += Math.max(frames.length - 1, 0);
    const envelope = frames.length === 0 && (await payloads.read(row))?.envelope;
    if (envelope) result.add(envelope);
  }
  return result.text();
}

const isAnswer = ({ operation: own, from, kind, method }: RowClass, operation: Operation): boolean =>
  own === operation && from === 'server' && (kind !== 'notification' || method === 'notifications/tasks');

/** A status inside a run, whose last row says the same and is newer. */
const isOutdated = (rows: RowIndex, row: number): boolean =>
  rows.repeats.has(row) && rows.classOf(row).state !== undefined;

/** The reply to a steer is left out, since it may be newer or older than the stream that is open at the same time. */
function isSteerReply(row: number, { exchange, state }: RowClass, { stream }: Operation): boolean {
  if (exchange?.action?.kind !== 'steer' || !stream || !state) return false;
  return stream.firstRow < exchange.firstRow && row < stream.lastRow && isUnfinished(state);
}

/** The frames of a stream's events from this row on, read in one piece. None if the row is anything else. */
async function eventsFrom({ model: { rows }, payloads }: EngineContext, first: number): Promise<Frame[]> {
  const { framing, exchange, operation } = rows.classOf(first);
  if ((framing !== 'sse' && framing !== 'grpc') || exchange!.action?.kind === 'steer') return [];
  const isEvent = (other: RowClass): boolean =>
    other.kind === 'event' &&
    other.exchange === exchange &&
    other.operation === operation &&
    other.framing === framing &&
    !other.item;
  const start = rows.start(first);
  let [count, end] = [0, start];
  for (let row = first, next = start; row < rows.length && end < start + BLOCK_BYTES; row++) {
    if (!isEvent(rows.classOf(row)) || rows.start(row) !== next || next > end + GAP_BYTES) break;
    next += rows.size(row);
    if (!isOutdated(rows, row)) [count, end] = [row + 1 - first, next];
  }
  if (count === 0) return [];
  const bytes = await payloads.bodyOf(first)!.read(start, end - start);
  if (framing === 'grpc')
    return Array.from({ length: count }, (_, index) => {
      const from = rows.start(first + index) - start;
      return frameOf(exchange!, 'server', framing, bytes.subarray(from, from + rows.size(first + index)));
    });
  const frames = framesIn(framing, bytes);
  // A comment between an event's lines is a frame too.
  return frames.length === count ? frames : [];
}
