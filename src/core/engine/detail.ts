import type { CloseRecord, Header, RequestRecord, ResponseRecord, Timed, Vantage } from '../capture/records';
import { whyInvalid } from '../framing/decode';
import type { SseFields } from '../framing/frame';
import { prettyPrint } from '../json/text';
import type { Action } from '../model/action';
import { excerpt, type Excerpt } from '../model/content';
import type { Exchange } from '../model/exchange';
import type { Finding } from '../model/findings';
import { exchangeBehind } from '../model/pairs';
import type { EngineContext } from './context';
import { rowView, type RowView } from './row-view';

/** Some of a run of bytes. */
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
  isCut: boolean;
  problem: string | undefined;
  sse: SseFields | undefined;
  rendered: Excerpt;
  raw: BytesView;
}

export interface ExchangeView extends Vantage {
  request: Timed<RequestRecord>;
  response: Timed<ResponseRecord> | undefined;
  close: Timed<CloseRecord> | undefined;
  firstByteAt: number | undefined;
  chunkCount: number;
  eventCount: number;
  size: number;
  canResend: boolean;
}

/** What surrounds a row, which may still be growing. */
export interface RowContext {
  row: RowView;
  exchange: ExchangeView | undefined;
  action: Action | undefined;
  findings: Finding[];
  /** Of a delivery to the webhook. */
  ownHeaders: Header[] | undefined;
  links: { relation: string; row: RowView }[];
}

export interface DetailApi {
  /** Null for a row that stands for no bytes. */
  payload(row: number): Promise<PayloadView | null>;
  wholeText(row: number): Promise<string>;
  /** The same, without the page ever holding it. */
  wholeFile(row: number): Promise<Blob>;
  rowContext(row: number): Promise<RowContext>;
  /** The latest bytes of the response that a row belongs to. */
  responseTail(row: number): Promise<BytesView | null>;
}

const TEXT_CHARACTERS = 200_000;
const RENDERED_CHARACTERS = 30_000;
const RAW_BYTES = 16_384;

export function detailApi(context: EngineContext): DetailApi {
  const { capture, model, payloads, live } = context;

  function exchangeView(exchange: Exchange): ExchangeView {
    const { request, response, close, firstByteAt, eventCount } = exchange;
    const { size, chunkCount } = capture.body(request.exchange, 'server');
    const { route, blindSpots } = exchange.vantage;
    const canResend = live.get(request.connection)?.driver !== undefined && !request.channel;
    return {
      request,
      response,
      close,
      firstByteAt,
      eventCount,
      size,
      chunkCount,
      route,
      blindSpots,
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
    const { exchange, kind } = model.rows.classOf(row);
    const closedFor = kind === 'close' ? model.actions.get(exchange?.close?.action ?? '') : undefined;
    return [
      ['Action', (closedFor ?? exchange?.action)?.row],
      ['Request', exchangeBehind(model, row)?.firstRow],
      ['Response', row === exchange?.firstRow ? (exchange.replyRow ?? exchange.lastRow) : undefined],
    ];
  }

  return {
    async payload(row) {
      const payload = await payloads.read(row);
      if (!payload) return null;
      const { bytes, frame, decoded, text } = payload;
      const isJson = decoded.type === 'message' || decoded.type === 'document';
      const shown = text.slice(0, TEXT_CHARACTERS);
      const parts =
        decoded.type === 'message' ? payloads.protocolOf(row)?.render(decoded.envelope) : undefined;
      return {
        text: isJson ? prettyPrint(shown) : shown,
        isJson,
        isCut: shown.length < text.length,
        problem: model.rows.classOf(row).kind === 'invalid' ? whyInvalid(frame, decoded) : undefined,
        sse: frame.sse,
        rendered: excerpt(parts ?? [], RENDERED_CHARACTERS, 'end'),
        raw: { bytes: bytes.slice(0, RAW_BYTES), start: 0, size: bytes.length },
      };
    },

    wholeText: (row) => payloads.text(row),
    wholeFile: async (row) => new Blob([await payloads.text(row)], { type: 'application/octet-stream' }),

    async rowContext(row) {
      const { exchange } = model.rows.classOf(row);
      const links = linksOf(row)
        .filter(([, link]) => link !== undefined && link !== row)
        .map(async ([relation, link]) => ({ relation, row: await rowView(context, link!) }));
      return {
        row: await rowView(context, row),
        links: await Promise.all(links),
        exchange: exchange && exchangeView(exchange),
        action: model.actionsByRow.get(row),
        findings: model.findings.onRow(row),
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
