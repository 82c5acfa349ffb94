import { isStream, type Exchange } from '../../exchanges/exchange';
import { counted, duration } from '../../phrases';
import type { RuleSet } from '../check';
import { TIMES } from '../evidence';
import type { Rule } from '../rule';

export const BUFFERED: Rule = {
  id: 'sse-buffered',
  level: 'note',
  side: 'server',
  scope: 'Any',
  summary: 'A stream’s events arrive as they are sent, and not all together at its end.',
  fix: 'Send X-Accel-Buffering: no, and turn off buffering and compression for text/event-stream in every proxy.',
  spec: 'https://modelcontextprotocol.io/specification/2026-07-28/basic/transports/streamable-http#receiving-messages',
  needs: [TIMES],
};

const SILENCE_MS = 1500;
const BURST_MS = 100;
const BURST_EVENTS = 3;

/** Events that were spread over time and arrive together were held back on the way. */
function lateBurst(exchange: Exchange): string | undefined {
  const { request, firstByteAt, close, eventCount, pauses } = exchange;
  if (!isStream(exchange) || firstByteAt === undefined || close?.by !== 'server') return undefined;
  const silence = pauses.listened(request.at, firstByteAt);
  if (silence < SILENCE_MS || close.at - firstByteAt > BURST_MS || eventCount < BURST_EVENTS)
    return undefined;
  return `${duration(silence)} of silence, then ${counted(eventCount, 'event')} at once: a proxy is probably buffering (X-Accel-Buffering: no).`;
}

/** A file that gives a whole stream one time makes any stream look buffered. */
export const bufferingSign = (exchange: Exchange): string | undefined =>
  TIMES.isMet(exchange) && !exchange.interference ? lateBurst(exchange) : undefined;

export const BUFFERING: RuleSet = {
  rules: [BUFFERED],
  create: ({ report }) => ({
    closed(exchange) {
      const sign = lateBurst(exchange);
      if (sign) report(BUFFERED, sign, { row: exchange.lastRow, exchange, from: 'server' });
    },
  }),
};
