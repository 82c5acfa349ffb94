import type { Frame } from '../../framing/frame';
import { framesIn } from '../../framing/framers';
import { contentsOf } from '../../model/exchanges/frame-contents';
import type { Operation } from '../../model/operations/operation';
import { isUnfinished } from '../../model/operations/states';
import type { RowClass } from '../../model/rows/row-index';
import type { EngineContext } from '../context';

const BLOCK_BYTES = 64 * 1024;

/** The result is read again from the server's answers, since the model does not keep it. */
export async function resultOf(context: EngineContext, operation: Operation): Promise<string | undefined> {
  const { model, payloads } = context;
  if (operation.isLossy || operation.firstRow === undefined) return undefined;
  const result = payloads.protocolOf(operation.firstRow)?.startResult();
  if (!result) return undefined;
  for (let row = operation.firstRow; row < model.rows.length; row++) {
    const rowClass = model.rows.classOf(row);
    if (!isAnswer(rowClass, operation) || isSteerReply(row, rowClass, operation)) continue;
    const frames = await eventsFrom(context, row);
    for (const frame of frames) {
      if (result.addRepeat?.(frame.text!)) continue;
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

/** The reply to a steer is left out, since it may be newer or older than the stream that is open at the same time. */
function isSteerReply(row: number, { exchange, state }: RowClass, { stream }: Operation): boolean {
  if (exchange?.action?.kind !== 'steer' || !stream || !state) return false;
  return stream.firstRow < exchange.firstRow && row < stream.lastRow && isUnfinished(state);
}

/** The frames of a stream's like events from this row on, read in one piece. None if the row is anything else. */
async function eventsFrom({ model: { rows }, payloads }: EngineContext, first: number): Promise<Frame[]> {
  const { kind, framing, item, exchange } = rows.classOf(first);
  if (kind !== 'event' || framing !== 'sse' || item || exchange?.action?.kind === 'steer') return [];
  const [classId, start] = [rows.classId(first), rows.start(first)];
  let [row, end] = [first, start];
  while (
    row < rows.length &&
    rows.classId(row) === classId &&
    rows.start(row) === end &&
    end < start + BLOCK_BYTES
  )
    end += rows.size(row++);
  const frames = framesIn(framing, await payloads.bodyOf(first)!.read(start, end - start));
  // A comment between an event's lines is a frame too.
  return frames.length === row - first ? frames : [];
}
