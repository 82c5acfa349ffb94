import type { Header, Vantage } from '../../capture/records';
import { whyInvalid } from '../../framing/decode';
import type { SseFields } from '../../framing/frame';
import { prettyPrint } from '../../json/text';
import type { Finding } from '../../model/checks/findings';
import { isHttpError, type Exchange } from '../../model/exchanges/exchange';
import { grpc, grpcFor } from '../../model/exchanges/grpc';
import type { Action } from '../../model/operations/action';
import { excerpt, type Excerpt } from '../../model/operations/content';
import type { State } from '../../model/operations/states';
import { counted } from '../../model/phrases';
import { exchangeBehind } from '../../model/rows/pairs';
import { isTerminalText } from '../../model/rows/row-index';
import type { EngineContext } from '../context';
import { durationOf } from '../operations';
import type { InterventionView } from './intervention-view';
import type { Found, PayloadQuery, PayloadSearch } from './payload-search';
import { rowView, type RowView } from './row-view';

/** A part of a body: its bytes, their offset, and the size of the whole body. */
export interface BytesView {
  bytes: Uint8Array;
  start: number;
  size: number;
}

/** What a row's own bytes hold, which never changes. */
export interface PayloadView {
  /** Indented if it is JSON. */
  text: string;
  isJson: boolean;
  isTerminalText: boolean;
  isCut: boolean;
  problem: string | undefined;
  /** For gRPC, what its ProtoJSON does not say. */
  remarks: string[] | undefined;
  sse: SseFields | undefined;
  rendered: Excerpt;
  raw: BytesView;
}

export interface ExchangeView
  extends Vantage, Pick<Exchange, 'request' | 'response' | 'close' | 'firstByteAt' | 'eventCount'> {
  /** Such as `NOT_FOUND`. */
  grpcStatus: string | undefined;
  chunkCount: number;
  size: number;
  canResend: boolean;
}

/** The exchange, operation and findings around a row. Unlike the payload, these may still change. */
export interface RowContext {
  row: RowView;
  exchange: ExchangeView | undefined;
  /** The call that it is part of, however many requests that takes. */
  call: { duration: number; state: State } | undefined;
  action: Action | undefined;
  /** For an intervention, how many of its deliveries have been recorded. They follow it. */
  deliveries: number | undefined;
  findings: Finding[];
  /** The headers of a push notification, which has no exchange of its own. */
  ownHeaders: Header[] | undefined;
  links: { relation: string; row: RowView }[];
}

export interface DetailApi {
  /** Null for a row that stands for no bytes. */
  payload(row: number): Promise<PayloadView | null>;
  intervention(row: number): Promise<InterventionView>;
  /** Searches the whole payload, ignoring case. It rejects if another search begins before it has ended. */
  findInRow(query: PayloadQuery): Promise<Found>;
  wholeText(row: number): Promise<string>;
  rowContext(row: number): Promise<RowContext>;
  /** The latest bytes of the response that a row belongs to. */
  responseTail(row: number): Promise<BytesView | null>;
}

const TEXT_CHARACTERS = 200_000;
const RENDERED_CHARACTERS = 30_000;
const RAW_BYTES = 16_384;

export function detailApi(context: EngineContext): DetailApi {
  const { capture, model, payloads, active } = context;
  let search: Promise<PayloadSearch> | undefined;

  function exchangeView(exchange: Exchange): ExchangeView {
    const { request, response, close, firstByteAt, eventCount } = exchange;
    const { size, chunkCount } = capture.body(request.exchange, 'server');
    const { route, blindSpots } = exchange.vantage;
    const canResend = active.get(request.connection)?.driver !== undefined && !request.channel;
    return {
      route,
      blindSpots,
      request,
      response,
      close,
      firstByteAt,
      eventCount,
      grpcStatus: grpcFor(request)?.statusName(exchange),
      size,
      chunkCount,
      canResend,
    };
  }

  function linksOf(row: number): [relation: string, row: number | undefined][] {
    const action = model.actionsByRow.get(row);
    const labelled = (relation: string, rows: number[]): [string, number][] =>
      rows.map((link) => [relation, link]);
    if (action) {
      return [
        ...labelled('Sent', action.sentRows),
        ...labelled('Closed', action.closedRows),
        ...labelled('Came back', action.replyRows),
      ];
    }
    const { exchange, kind, intervention, operation } = model.rows.classOf(row);
    if (intervention) {
      const other = intervention.partner?.row;
      return [
        ['Request', operation?.firstRow],
        [(other ?? 0) > row ? 'Ended by' : 'Began with', other],
      ];
    }
    const asked = exchangeBehind(model, row);
    const { alteration, latest } = asked?.interference ?? operation?.interference ?? {};
    const closedFor = kind === 'close' ? model.actions.get(exchange?.close?.action ?? '') : undefined;
    // What comes on an open channel answers other requests than the one that opened it.
    const hasResponse = row === exchange?.firstRow && (!exchange.isCarrier || isHttpError(exchange));
    return [
      ['Action', (closedFor ?? exchange?.action)?.row],
      ['Intervention', (alteration ?? latest)?.row],
      ['Request', asked?.firstRow],
      ['Response', hasResponse ? (exchange.replyRow ?? exchange.lastRow) : undefined],
    ];
  }

  return {
    async payload(row) {
      const payload = await payloads.read(row);
      if (!payload) return null;
      const { bytes, frame, decoded, text, json, envelope } = payload;
      const { exchange, from, framing } = model.rows.classOf(row);
      const shown = text.slice(0, TEXT_CHARACTERS);
      const rest = text.length - shown.length;
      const parts = envelope && payloads.protocolOf(row)?.render(envelope);
      return {
        // The ending keeps a copy of the shortened text from being mistaken for the whole.
        text:
          (json ? prettyPrint(shown) : shown) +
          (rest > 0 ? `\n… and ${counted(rest, 'more character')}` : ''),
        isJson: json !== undefined,
        isTerminalText: isTerminalText(model.rows.classOf(row)),
        isCut: rest > 0,
        problem: model.rows.classOf(row).kind === 'invalid' ? whyInvalid(frame, decoded) : frame.problem,
        remarks: framing!.startsWith('grpc')
          ? grpc().remarksOn(grpc().bodyOf(exchange!, from!), frame, bytes)
          : undefined,
        sse: frame.sse,
        rendered: excerpt(parts ?? [], RENDERED_CHARACTERS, 'end'),
        raw: { bytes: bytes.slice(0, RAW_BYTES), start: 0, size: bytes.length },
      };
    },

    intervention: async (row) => (await import('./intervention-view')).interventionView(context, row),

    async findInRow(query) {
      search ??= import('./payload-search').then((module) => new module.PayloadSearch(context));
      return (await search).find(query);
    },

    wholeText: (row) => payloads.text(row),

    async rowContext(row) {
      const { exchange, operation, intervention } = model.rows.classOf(row);
      const links = linksOf(row)
        .filter(([, link]) => link !== undefined && link !== row)
        .map(async ([relation, link]) => ({ relation, row: await rowView(context, link!) }));
      return {
        row: await rowView(context, row),
        links: await Promise.all(links),
        exchange: exchange && exchangeView(exchange),
        call: operation && { duration: durationOf(context, operation), state: operation.state },
        action: model.actionsByRow.get(row),
        deliveries: intervention?.delivered.length,
        findings: model.findingsSoFar.onRow(row),
        ownHeaders: model.rows.headers.get(row),
      };
    },

    async responseTail(row) {
      const { exchange } = model.rows.classOf(row);
      if (!exchange) return null;
      const body = capture.body(exchange.request.exchange, 'server');
      const { size } = body;
      const start = Math.max(size - RAW_BYTES, 0);
      return { bytes: await body.read(start, size - start), start, size };
    },
  };
}
