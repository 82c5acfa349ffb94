import { headerValue } from '../../capture/headers';
import { decodeUtf8 } from '../../framing/bytes';
import type { Envelope } from '../../framing/json-rpc';
import { envelopesIn, jsonIn } from '../signs';
import type { Trace } from './trace';

/** Enough to put one thing before or after another, and too little to show. */
const NUDGE_MS = 0.001;

/**
 * A HAR gives an SSE body one time. Each event is put at the earliest time at which it makes sense: an answer
 * after its request, a question just before its reply, and the last event of a request's own stream at the end.
 */
export function placeEvents(traces: Trace[]): void {
  const sent = new Map<string, number>();
  const numbers = new Map(traces.map((trace, index) => [trace, index]));
  const scopeOf = (trace: Trace): string =>
    `${trace.address} ${headerValue(trace.request.headers, 'mcp-session-id') ?? numbers.get(trace.carrier ?? trace)}`;

  for (const trace of traces) {
    for (const envelope of envelopesIn(jsonIn(decodeUtf8(trace.body)))) {
      for (const key of keysOfSent(envelope)) sent.set(`${scopeOf(trace)} ${key}`, trace.time);
    }
  }
  for (const trace of traces) {
    const events = trace.steps.filter(({ untimed }) => untimed !== undefined);
    const scope = scopeOf(trace);
    for (const step of events) {
      const [envelope] = envelopesIn(jsonIn(step.untimed!));
      const time = envelope && sent.get(`${scope} ${keyOfReceived(envelope)}`);
      if (time) step.time = Math.max(step.time, time + (envelope.type === 'request' ? -NUDGE_MS : NUDGE_MS));
    }
    const last = events.at(-1);
    if (last && trace.request.method !== 'GET') last.time = Math.max(last.time, trace.steps.at(-1)!.time);
  }
}

function keysOfSent(envelope: Envelope): string[] {
  if (envelope.type === 'notification') return [];
  if (envelope.type !== 'request') return [`reply ${envelope.id.text}`];
  return [`call ${envelope.id.text}`, `token ${envelope.params.get('_meta').get('progressToken').text}`];
}

function keyOfReceived(envelope: Envelope): string {
  if (envelope.type === 'notification') return `token ${envelope.params.get('progressToken').text || 'none'}`;
  return `${envelope.type === 'request' ? 'reply' : 'call'} ${envelope.id.text}`;
}
