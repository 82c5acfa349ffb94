import type { Measure } from '../../core/engine/overviews/statistics';
import type { Figures, Spread } from '../../core/engine/overviews/statistics/tally';
import { byteSize, joined } from '../../core/model/phrases';
import { numberText } from '../../ui/format/units';

interface Column {
  measure: Measure;
  title: string;
  definition: string;
  text: (figures: Figures) => string | undefined;
  /** The cell's tooltip. */
  detail?: (figures: Figures) => string | undefined;
}

function time(milliseconds: number | undefined): string | undefined {
  if (milliseconds === undefined) return undefined;
  if (milliseconds < 1000) return `${milliseconds.toFixed(milliseconds < 100 ? 1 : 0)} ms`;
  return `${milliseconds < 100_000 ? (milliseconds / 1000).toPrecision(3) : milliseconds / 1000} s`;
}

const spreadText = (spread: Spread | undefined): string | undefined =>
  spread &&
  joined(
    `${numberText(spread.count)} timed`,
    `p50 ${time(spread.p50)}`,
    `p95 ${time(spread.p95)}`,
    `max ${time(spread.max)}`,
  );

export const COLUMNS: Column[] = [
  {
    measure: 'count',
    title: 'Count',
    definition:
      'Requests that the client sent; a redirect or a resumed stream is the same request. For a tool: its calls, each with its rounds and polls.',
    text: ({ count }) => numberText(count),
  },
  {
    measure: 'errors',
    title: 'Errors',
    definition:
      'Requests that ended in an error response, a tool error, a failed or rejected task, a broken frame or a lost connection. For a tool: calls that ended failed or rejected.',
    text: ({ errors }) => numberText(errors),
  },
  {
    measure: 'p50',
    title: 'p50',
    definition:
      'The median time from a request to its answer, or to the A2A event that ends its stream. For a tool: to the end of the call, as on its card. Calls that were canceled, got no answer or got only an HTTP error are left out.',
    text: ({ duration }) => time(duration?.p50),
    detail: ({ duration }) => spreadText(duration),
  },
  {
    measure: 'p95',
    title: 'p95',
    definition:
      'The 95th percentile of that time, by nearest rank. With fewer than 20 requests, this is the slowest one.',
    text: ({ duration }) => time(duration?.p95),
    detail: ({ duration }) => spreadText(duration),
  },
  {
    measure: 'firstEvent',
    title: 'First',
    definition:
      'The median time from a request to the server’s first message about it. Headers, a bare 202, heartbeats and priming events are not messages.',
    text: ({ firstEvent }) => time(firstEvent?.p50),
    detail: ({ firstEvent }) => spreadText(firstEvent),
  },
  {
    measure: 'gap',
    title: 'Gap',
    definition:
      'The median time between one such message and the next of the same request. Messages that arrive together are 0 ms apart.',
    text: ({ gap }) => time(gap?.p50),
    detail: ({ gap }) => spreadText(gap),
  },
  {
    measure: 'maxGap',
    title: 'Max gap',
    definition: 'The longest of those gaps.',
    text: ({ gap }) => time(gap?.max),
    detail: ({ gap }) => spreadText(gap),
  },
  {
    measure: 'bytes',
    title: 'Bytes',
    definition:
      'Payloads and framing in both directions, uncompressed. A connection also counts what belongs to no request, such as opening its stream or socket.',
    text: ({ sent, received }) => byteSize(sent + received),
    detail: ({ sent, received }) => `${numberText(sent)} B sent · ${numberText(received)} B received`,
  },
  {
    measure: 'framing',
    title: 'Framing',
    definition:
      'The share of those bytes that is not payload: HTTP heads as HTTP/1.1 writes them, SSE field names, ids and comments, “Accepted”, line ends, and one WebSocket frame header a message. It is a lower bound: TLS, chunking and the headers that a browser hides are not seen.',
    text: ({ sent, received, framing }) =>
      sent + received > 0 ? `${((framing / (sent + received)) * 100).toFixed(1)}%` : undefined,
    detail: ({ sent, received, framing }) =>
      `${numberText(framing)} B of framing · ${numberText(sent + received - framing)} B of payload`,
  },
];
