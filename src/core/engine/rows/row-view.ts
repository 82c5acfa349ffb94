import type { Channel } from '../../capture/records';
import type { Finding } from '../../model/checks/findings';
import type { Model } from '../../model/model';
import type { Outcome } from '../../model/operations/action';
import type { Caption } from '../../model/protocol';
import { isActive } from '../../model/operations/states';
import { explained, isFault } from '../../model/rows/faults';
import { exactPartnerOf, partnerOf } from '../../model/rows/pairs';
import { isMessage, type RowClass, type RowKind } from '../../model/rows/row-index';
import type { EngineContext } from '../context';

export interface RowView extends Caption, Pick<RowClass, 'kind' | 'from' | 'state'> {
  row: number;
  at: number;
  /** Milliseconds since the previous row of the list. */
  delta: number | undefined;
  /** For an answer, the milliseconds since its request. */
  took: number | undefined;
  via: string;
  size: number | undefined;
  outcome: Outcome | undefined;
  isError: boolean;
  /** It is an error, but not a fault. */
  isExpected: boolean;
  findings: Pick<Finding, 'rule' | 'level' | 'row'>[];
  /** The row of a request's response, or of a response's request. */
  partner: number | undefined;
  connectionOrdinal: number;
  connectionName: string;
  operation: string | undefined;
  /** It is a message of a tap that still runs, so a rule can hold others like it. */
  canIntercept: boolean;
}

export const MAX_FINDINGS = 99;

const VIA: Partial<Record<RowKind, string>> = {
  action: 'YOU',
  intervention: 'TAP',
  close: 'END',
  log: 'NOTE',
};

const CHANNEL_VIA: Record<Channel, string> = { websocket: 'WS', stdio: 'PIPE', webhook: 'PUSH', app: 'APP' };

function via({ kind, from, framing, exchange }: RowClass): string {
  const isJson = from === 'server' && exchange?.responseType?.endsWith('json');
  const channel = (exchange?.carrier ?? exchange)?.request.channel;
  if (framing === 'stderr') return 'ERR';
  if (!VIA[kind] && framing?.startsWith('grpc')) return 'gRPC';
  return (
    VIA[kind] ??
    (channel ? CHANNEL_VIA[channel] : framing?.endsWith('sse') ? 'SSE' : isJson ? 'JSON' : 'HTTP')
  );
}

export const findingsOn = ({ findingsSoFar }: Model, rows: number[]): RowView['findings'] =>
  rows
    .flatMap((row) => findingsSoFar.onRow(row))
    .slice(0, MAX_FINDINGS)
    .map(({ rule, level, row }) => ({ rule, level, row }));

/** Absent where the source has no times of its own, and gave both rows the same. */
export const timeBetween = ({ rows }: Model, first: number, last: number): number | undefined =>
  rows.at(last) - rows.at(first) || undefined;

/** An agent's stream has no response, so the event with which its task ends or waits stands for one. */
function isTimed({ kind, state, method, isBookkeeping, exchange }: RowClass): boolean {
  const isLastEvent = kind === 'event' && (state ? !isActive(state) : method === 'message');
  return (
    (kind === 'response' || isLastEvent) &&
    !isBookkeeping &&
    !exchange!.vantage.blindSpots.includes('requests')
  );
}

export async function rowView(context: EngineContext, row: number, previous?: number): Promise<RowView> {
  const { model, payloads } = context;
  const { rows } = model;
  const rowClass = rows.classOf(row);
  const isError = isFault(rowClass);
  const { kind, from, state, connection, operation, framing } = rowClass;
  const caption = explained(payloads.captionAtHand(row) ?? (await payloads.caption(row)), rowClass);
  const partner = partnerOf(rows, row);
  const request = !isTimed(rowClass)
    ? undefined
    : kind === 'event'
      ? await exactPartnerOf(payloads, row)
      : partner;
  return {
    row,
    kind,
    from,
    state,
    at: rows.at(row),
    delta: previous === undefined ? undefined : rows.at(row) - rows.at(previous),
    took: request === undefined ? undefined : timeBetween(model, request, row),
    via: via(rowClass),
    size: framing && rows.size(row),
    outcome: model.actionsByRow.get(row)?.outcome,
    isError,
    isExpected: rowClass.isError === true && !isError,
    findings: findingsOn(model, [row]),
    partner,
    connectionOrdinal: connection.ordinal,
    connectionName: connection.name,
    operation: operation?.id,
    canIntercept: isMessage(rowClass) && context.active.get(connection.id)?.tapId !== undefined,
    ...caption,
  };
}
