import { Json } from '../../json/json';
import { sessionIn } from '../../capture/headers';
import { encodeUtf8, decodeUtf8 } from '../../framing/bytes';
import { framesIn } from '../../framing/framers';
import { idSpelling, type Envelope } from '../../framing/json-rpc';
import { envelopesIn } from '../detect-protocol';
import { CHUNK, stepAt, type Step, type Flow } from './flow';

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
    const step = stepAt(times[index]?.time ?? start, CHUNK, bytes);
    if (!times[index]) step.untimed = event.text;
    return step;
  });
  const rest = body.subarray(events.at(-1)?.end ?? 0);
  return rest.length > 0 ? [...steps, stepAt(end, CHUNK, rest)] : steps;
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
    return stepAt(time, CHUNK, encodeUtf8(`${lines.filter(Boolean).join('\n')}\n\n`));
  });
}

/** This changes the order of two rows, but not the times that they show. */
const NUDGE_MS = 0.001;
/** An event without one of these keys, however it is spelled, is tied to no request. */
const MAY_NAME_CALL = /"id"|progressToken|\\u00/;
const MAX_CHUNK_BYTES = 65_536;

/**
 * A HAR gives an SSE body one time. Each event is put at the earliest time at which it makes sense: an answer
 * after its request, a question just before its reply, and the last event of a request's own stream at the end.
 */
export function placeEvents(flows: Flow[]): void {
  const streams = flows.filter(({ steps }) => steps.some(({ untimed }) => untimed !== undefined));
  if (streams.length === 0) return;
  /** For each session, or else each stream: when the client sent what. */
  const scopes = new Map<string | Flow, Map<string, number>>();
  const scopeOf = (flow: Flow): string | Flow => {
    const session = sessionIn(flow.request.headers);
    return session === undefined ? (flow.carrier ?? flow) : `${flow.address} ${session}`;
  };
  for (const flow of streams) scopes.set(scopeOf(flow), new Map());

  for (const flow of flows) {
    const sent = scopes.get(scopeOf(flow));
    for (const envelope of sent ? envelopesIn(Json.tryParse(decodeUtf8(flow.body))) : [])
      for (const key of keysOfSent(envelope)) sent!.set(key, flow.time);
  }
  for (const flow of streams) {
    const events = flow.steps.filter(({ untimed }) => untimed !== undefined);
    const sent = scopes.get(scopeOf(flow))!;
    for (const step of events) {
      const [envelope] = MAY_NAME_CALL.test(step.untimed!) ? envelopesIn(Json.tryParse(step.untimed!)) : [];
      const time = envelope && sent.get(keyOfReceived(envelope));
      if (time) step.time = Math.max(step.time, time + (envelope.type === 'request' ? -NUDGE_MS : NUDGE_MS));
    }
    const last = events.at(-1)!;
    if (flow.request.method !== 'GET') last.time = Math.max(last.time, flow.steps.at(-1)!.time);
    if (events.length > 1) flow.steps = joined(flow.steps);
  }
}

/** Makes one chunk of events that have no time between them, since the engine reads a run of events faster. */
function joined(steps: Step[]): Step[] {
  const kept: Step[] = [];
  for (const step of steps) {
    const previous = kept.at(-1);
    const size = (previous?.bytes.length ?? 0) + step.bytes.length;
    // Such events are neighbours in the stream's body.
    if (previous?.untimed && step.untimed && step.time <= previous.time && size <= MAX_CHUNK_BYTES)
      previous.bytes = new Uint8Array(previous.bytes.buffer, previous.bytes.byteOffset, size);
    else kept.push(step);
  }
  return kept;
}

function keysOfSent(envelope: Envelope): string[] {
  if (envelope.type === 'notification') return [];
  if (envelope.type !== 'request') return [`reply ${idSpelling(envelope.id)}`];
  const token = idSpelling(envelope.params.get('_meta').get('progressToken'));
  return token ? [`call ${idSpelling(envelope.id)}`, `token ${token}`] : [`call ${idSpelling(envelope.id)}`];
}

function keyOfReceived(envelope: Envelope): string {
  if (envelope.type === 'notification') return `token ${idSpelling(envelope.params.get('progressToken'))}`;
  return `${envelope.type === 'request' ? 'reply' : 'call'} ${idSpelling(envelope.id)}`;
}
