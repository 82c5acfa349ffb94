import { version } from '../../../../package.json';
import { extended } from '../../json/values';
import type { Exchange } from '../../model/exchanges/exchange';
import { CallTree } from '../../model/hops/call-tree';
import type { Parent } from '../../model/hops/parents';
import { answeredTraceOf, traceContextOf } from '../../model/hops/trace-context';
import type { Model } from '../../model/model';
import type { Operation } from '../../model/operations/operation';
import { isUnfinished } from '../../model/operations/states';
import type { Payloads } from '../../model/rows/payloads';
import type { CaptureInfo } from '../recording';
import { attributesOf, hasFailed, keyValues, type Attributes, type Subject } from './attributes';
import { idsFor } from './ids';

const CLIENT_SPAN = 3;
const ERROR_STATUS = 2;

export const OTLP_ENDING = '\n]}]}]}\n';

/** Writes an ExportTraceServiceRequest in OTLP's JSON encoding, with a span for each operation, one to a line. */
export async function* otlpText(info: CaptureInfo, model: Model, payloads: Payloads): AsyncGenerator<string> {
  yield otlpOpening(info);
  let separator = '\n';
  const { branches } = new CallTree(model);
  const operations = branches.map(({ operation }) => operation);
  const parents = new Map(branches.map(({ operation, parent }) => [operation, parent]));
  for await (const span of spanTexts(info, model, payloads, operations, parents)) {
    yield separator + span;
    separator = ',\n';
  }
  yield OTLP_ENDING;
}

export function otlpOpening({ name }: CaptureInfo): string {
  const resource = { attributes: keyValues({ 'service.name': 'wirelens', 'wirelens.capture.name': name }) };
  const scope = { name: 'wirelens', version };
  return `{"resourceSpans":[{"resource":${JSON.stringify(resource)},"scopeSpans":[{"scope":${JSON.stringify(scope)},"spans":[`;
}

/** An operation must come after its parent. */
export async function* spanTexts(
  info: CaptureInfo,
  model: Model,
  payloads: Payloads,
  operations: Operation[],
  parents?: Map<Operation, Parent | undefined>,
): AsyncGenerator<string> {
  const written = new Map<Operation | undefined, SpanIds>();
  const exchanges = exchangesByOperation(model);
  const end = model.rows.length > 0 ? model.rows.at(model.rows.length - 1) : 0;

  for (const operation of operations) {
    const { first, last } = exchanges.get(operation) ?? {};
    const row = hasFailed(operation) ? last?.replyRow : undefined;
    const decoded = row === undefined ? undefined : (await payloads.read(row))?.decoded;
    const reply = decoded?.type === 'message' ? decoded.envelope : undefined;
    const subject: Subject = {
      operation,
      connection: model.connections.get(operation.connection)!,
      first,
      params: first?.call?.params,
      errorCode: reply?.type === 'error' ? reply.error.get('code').number : undefined,
    };
    const parent = parents?.get(operation);
    const ids = spanIdsOf(subject, info.startedAt, written.get(parent?.operation));
    if (parents) written.set(operation, ids);
    yield JSON.stringify(extended(ids, spanOf(subject, parent, info.startedAt, end)));
  }
}

function exchangesByOperation(model: Model): Map<Operation, { first: Exchange; last: Exchange }> {
  const found = new Map<Operation, { first: Exchange; last: Exchange }>();
  for (const exchange of model.exchanges.values()) {
    const { operation } = exchange;
    if (operation) found.set(operation, { first: found.get(operation)?.first ?? exchange, last: exchange });
  }
  return found;
}

interface SpanIds {
  traceId: string;
  spanId: string;
  parentSpanId?: string;
  links?: { traceId: string; spanId: string }[];
}

/** A span goes under the same parent as its lane. The caller's own span, which we never saw, then becomes a link. */
function spanIdsOf({ operation, connection, first }: Subject, startedAt: number, parent?: SpanIds): SpanIds {
  const { id, method, trail } = operation;
  const own = idsFor(`${id} ${startedAt} ${connection.record.address} ${method} ${trail[0]!.at}`);
  const context = first && traceContextOf(first);
  const ids = { ...own, traceId: (first && answeredTraceOf(first)) ?? own.traceId, ...context };
  if (!parent) return ids;
  const links = context && [{ traceId: context.traceId, spanId: context.parentSpanId }];
  return { ...ids, traceId: parent.traceId, parentSpanId: parent.spanId, links };
}

function spanOf(subject: Subject, parent: Parent | undefined, startedAt: number, captureEnd: number): object {
  const { operation } = subject;
  const { trail, actions } = operation;
  const attributes = attributesOf(subject);
  const target = attributes['gen_ai.tool.name'] || attributes['gen_ai.prompt.name'];
  const event = (at: number, name: string, more: Attributes) => ({ at, name, attributes: keyValues(more) });
  const events = [
    ...trail.map(({ at, state, word }) =>
      event(at, state, { 'wirelens.state': state, 'wirelens.state.word': word }),
    ),
    ...actions.map(({ at, kind, outcome }) =>
      event(at, kind, { 'wirelens.action': kind, 'wirelens.action.outcome': outcome }),
    ),
  ];
  const lastChange = trail.at(-1)!.at;
  const nanoseconds = (at: number): string => String(toNanoseconds(startedAt) + toNanoseconds(at));
  return {
    name: target ? `${operation.method} ${target}` : operation.method,
    kind: CLIENT_SPAN,
    startTimeUnixNano: nanoseconds(trail[0]!.at),
    // A span must have an end, so an unfinished operation ends with the capture.
    endTimeUnixNano: nanoseconds(
      isUnfinished(operation.state) ? Math.max(captureEnd, lastChange) : lastChange,
    ),
    attributes: keyValues(Object.assign(attributes, { 'wirelens.parent.by': parent?.by })),
    events: events
      .toSorted((a, b) => a.at - b.at)
      .map(({ at, name, attributes: own }) => ({ timeUnixNano: nanoseconds(at), name, attributes: own })),
    status: hasFailed(operation) ? { code: ERROR_STATUS } : {},
  };
}

/** A clock time in nanoseconds is too large for a number. */
const toNanoseconds = (milliseconds: number): bigint => BigInt(Math.round(milliseconds * 1000)) * 1000n;
