import { Json } from '../../json/json';
import { headerValue } from '../../capture/headers';
import { encodeUtf8, decodeUtf8 } from '../../framing/bytes';
import { framesIn } from '../../framing/framers';
import type { Envelope } from '../../framing/json-rpc';
import { envelopesIn } from '../detect-protocol';
import { stepAt, type Step, type Flow } from './flow';

/** An event in Chrome's `_eventSourceMessages`. Its sanitized export leaves the data out. */
interface ListedEvent {
  time: number;
  eventName?: string;
  eventId?: string;
  data?: string;
}

/** Splits an SSE body into its events, so that the client's requests can be placed between them. */
export function eventSteps(
  body: Uint8Array | undefined,
  listed: ListedEvent[],
  start: number,
  end: number,
): Step[] {
  if (!body?.length) return rebuilt(listed);
  const events = framesIn('sse', body).filter(({ type, text }) => type === 'event' && text);
  const times = listed.filter(({ data }) => data !== '');
  const steps = events.map((event, index): Step => {
    const bytes = body.subarray(events[index - 1]?.end ?? 0, event.end);
    const step = stepAt(times[index]?.time ?? start, { type: 'chunk' }, bytes);
    return times[index] ? step : { ...step, untimed: event.text };
  });
  const rest = body.subarray(events.at(-1)?.end ?? 0);
  return rest.length > 0 ? [...steps, stepAt(end, { type: 'chunk' }, rest)] : steps;
}

/** Chrome may list a stream's events and leave out its body, which is then written again from them. */
function rebuilt(listed: ListedEvent[]): Step[] {
  return listed.flatMap(({ time, eventName, eventId, data }, index) => {
    if (data === undefined) return [];
    const lines = [
      eventName && eventName !== 'message' && `event: ${eventName}`,
      // The list repeats the last id for an event that had none.
      eventId && eventId !== listed[index - 1]?.eventId && `id: ${eventId}`,
      `data: ${data.replaceAll('\n', '\ndata: ')}`,
    ];
    return stepAt(time, { type: 'chunk' }, encodeUtf8(`${lines.filter(Boolean).join('\n')}\n\n`));
  });
}

/** This changes the order of two rows, but not the times that they show. */
const NUDGE_MS = 0.001;

/**
 * A HAR gives an SSE body one time. Each event is put at the earliest time at which it makes sense: an answer
 * after its request, a question just before its reply, and the last event of a request's own stream at the end.
 */
export function placeEvents(flows: Flow[]): void {
  const sent = new Map<string, number>();
  const numbers = new Map(flows.map((flow, index) => [flow, index]));
  const scopeOf = (flow: Flow): string =>
    `${flow.address} ${headerValue(flow.request.headers, 'mcp-session-id') ?? numbers.get(flow.carrier ?? flow)}`;

  for (const flow of flows) {
    for (const envelope of envelopesIn(Json.tryParse(decodeUtf8(flow.body)))) {
      for (const key of keysOfSent(envelope)) sent.set(`${scopeOf(flow)} ${key}`, flow.time);
    }
  }
  for (const flow of flows) {
    const events = flow.steps.filter(({ untimed }) => untimed !== undefined);
    const scope = scopeOf(flow);
    for (const step of events) {
      const [envelope] = envelopesIn(Json.tryParse(step.untimed!));
      const time = envelope && sent.get(`${scope} ${keyOfReceived(envelope)}`);
      if (time) step.time = Math.max(step.time, time + (envelope.type === 'request' ? -NUDGE_MS : NUDGE_MS));
    }
    const last = events.at(-1);
    if (last && flow.request.method !== 'GET') last.time = Math.max(last.time, flow.steps.at(-1)!.time);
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
