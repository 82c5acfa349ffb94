import type { Envelope } from '../../framing/json-rpc';
import type { Operation } from '../../model/operations/operation';
import { isUnfinished } from '../../model/operations/states';
import type { RowClass } from '../../model/rows/row-index';
import type { EngineContext } from '../context';

/** An operation's result as JSON text. It is read again from the server's answers, since the model does not keep it. */
export async function resultOf(
  { model, payloads }: EngineContext,
  operation: Operation,
): Promise<string | undefined> {
  if (operation.firstRow === undefined) return undefined;
  const answers: Envelope[] = [];
  for (let row = operation.firstRow; row < model.rows.length; row++) {
    const rowClass = model.rows.classOf(row);
    const isAnswer =
      rowClass.operation === operation &&
      rowClass.from === 'server' &&
      (rowClass.kind !== 'notification' || rowClass.method === 'notifications/tasks');
    if (!isAnswer || isSteerReply(row, rowClass, operation)) continue;
    const decoded = (await payloads.read(row))?.decoded;
    if (decoded?.type === 'message') answers.push(decoded.envelope);
  }
  return payloads.protocolOf(operation.firstRow)?.resultOf(answers);
}

/** The reply to a steer is left out, since it may be newer or older than the stream that is open at the same time. */
function isSteerReply(row: number, { exchange, state }: RowClass, { stream }: Operation): boolean {
  if (exchange?.action?.kind !== 'steer' || !stream || !state) return false;
  return stream.firstRow < exchange.firstRow && row < stream.lastRow && isUnfinished(state);
}
