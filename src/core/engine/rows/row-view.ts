import type { Channel } from '../../capture/records';
import type { Finding } from '../../model/checks/findings';
import type { Model } from '../../model/model';
import type { Outcome } from '../../model/operations/action';
import type { Caption } from '../../model/protocol';
import { isFault } from '../../model/rows/faults';
import { partnerOf } from '../../model/rows/pairs';
import type { RowClass, RowKind } from '../../model/rows/row-index';
import type { EngineContext } from '../context';

export interface RowView extends Caption, Pick<RowClass, 'kind' | 'from' | 'state'> {
  row: number;
  at: number;
  /** Milliseconds since the previous row of the list. */
  delta: number | undefined;
  via: string;
  size: number | undefined;
  outcome: Outcome | undefined;
  isError: boolean;
  findings: Pick<Finding, 'rule' | 'level'>[];
  /** The row of a request's response, or of a response's request. */
  partner: number | undefined;
  connectionOrdinal: number;
  connectionName: string;
  operation: string | undefined;
}

export const MAX_FINDINGS = 99;

const VIA: Partial<Record<RowKind, string>> = { action: 'YOU', close: 'END', log: 'NOTE' };

const CHANNEL_VIA: Record<Channel, string> = { websocket: 'WS', stdio: 'PIPE', webhook: 'PUSH' };

function via({ kind, from, framing, exchange }: RowClass): string {
  const isJson = from === 'server' && exchange?.responseType?.endsWith('json');
  const channel = (exchange?.carrier ?? exchange)?.request.channel;
  if (framing === 'stderr') return 'ERR';
  return (
    VIA[kind] ??
    (channel ? CHANNEL_VIA[channel] : framing?.endsWith('sse') ? 'SSE' : isJson ? 'JSON' : 'HTTP')
  );
}

export const findingsOn = ({ findings }: Model, rows: number[]): RowView['findings'] =>
  rows
    .flatMap((row) => findings.onRow(row))
    .slice(0, MAX_FINDINGS)
    .map(({ rule, level }) => ({ rule, level }));

export async function rowView(
  { model, payloads }: EngineContext,
  row: number,
  previous?: number,
): Promise<RowView> {
  const { rows } = model;
  const rowClass = rows.classOf(row);
  const { kind, from, state, connection, operation, framing } = rowClass;
  return {
    row,
    kind,
    from,
    state,
    ...(await payloads.caption(row)),
    at: rows.at(row),
    delta: previous === undefined ? undefined : rows.at(row) - rows.at(previous),
    via: via(rowClass),
    size: framing && rows.size(row),
    outcome: model.actionsByRow.get(row)?.outcome,
    isError: isFault(rowClass),
    findings: findingsOn(model, [row]),
    partner: partnerOf(rows, row),
    connectionOrdinal: connection.ordinal,
    connectionName: connection.name,
    operation: operation?.id,
  };
}
