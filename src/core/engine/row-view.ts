import { mediaType } from '../capture/headers';
import type { Side } from '../capture/records';
import type { Outcome } from '../model/action';
import type { RowClass, RowKind } from '../model/row-index';
import type { State } from '../model/states';
import type { EngineContext } from './context';

export interface RowView {
  row: number;
  at: number;
  /** Since the row before it in the list that it is part of. */
  delta: number | undefined;
  kind: RowKind;
  from: Side | undefined;
  via: string;
  label: string;
  summary: string;
  size: number | undefined;
  state: State | undefined;
  outcome: Outcome | undefined;
  isError: boolean;
  connectionOrdinal: number;
  connectionName: string;
  operation: string | undefined;
}

const VIA: Partial<Record<RowKind, string>> = { action: 'YOU', close: 'END', log: 'NOTE' };

function via({ kind, from, framing, exchange }: RowClass): string {
  const isJson = from === 'server' && mediaType(exchange?.response?.headers).endsWith('json');
  return VIA[kind] ?? (framing === 'sse' ? 'SSE' : isJson ? 'JSON' : 'HTTP');
}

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
    isError: rowClass.isError === true,
    connectionOrdinal: connection.ordinal,
    connectionName: connection.name,
    operation: operation?.id,
  };
}
