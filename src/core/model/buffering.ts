import { isStream, type Exchange } from './exchange';
import type { Rule } from './findings';
import { counted, duration } from './phrases';

export const BUFFERED: Rule = {
  id: 'sse-buffered',
  level: 'note',
  side: 'server',
  fix: 'Send X-Accel-Buffering: no, and turn off buffering and compression for text/event-stream in every proxy.',
};

const SILENCE_MS = 1500;
const BURST_MS = 100;
const BURST_EVENTS = 3;

/** Events that were spread over time and arrive together were held back on the way. */
export function bufferingSign(exchange: Exchange): string | undefined {
  const { request, firstByteAt, close, eventCount } = exchange;
  if (!isStream(exchange) || firstByteAt === undefined || close?.by !== 'server') return undefined;
  const silence = firstByteAt - request.at;
  if (silence < SILENCE_MS || close.at - firstByteAt > BURST_MS || eventCount < BURST_EVENTS)
    return undefined;
  return `${duration(silence)} of silence, then ${counted(eventCount, 'event')} at once: a proxy is probably buffering (X-Accel-Buffering: no).`;
}
