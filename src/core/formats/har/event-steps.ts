import { encodeUtf8 } from '../../framing/bytes';
import type { Frame } from '../../framing/frame';
import { SseParser } from '../../framing/sse-parser';
import { stepAt, type Step } from './trace';

/** As Chrome lists them. Its sanitized export leaves the data out. */
interface ListedEvent {
  time: number;
  eventName?: string;
  eventId?: string;
  data?: string;
}

/** An SSE body, cut after each event so that what the client sent meanwhile can come in between. */
export function eventSteps(
  body: Uint8Array | undefined,
  listed: ListedEvent[],
  start: number,
  end: number,
): Step[] {
  if (!body?.length) return rebuilt(listed);
  const events: Frame[] = [];
  const parser = new SseParser({
    frame: (frame) => frame.type === 'event' && frame.text && events.push(frame),
    extendLast: (offset) => events.at(-1)?.end === offset - 1 && events.at(-1)!.end++,
  });
  parser.push(body);
  const times = listed.filter(({ data }) => data !== '');
  const steps = events.map((event, index): Step => {
    const bytes = body.subarray(events[index - 1]?.end ?? 0, event.end);
    const step = stepAt(times[index]?.time ?? start, { type: 'chunk' }, bytes);
    return times[index] ? step : { ...step, untimed: event.text };
  });
  const rest = body.subarray(events.at(-1)?.end ?? 0);
  return rest.length > 0 ? [...steps, stepAt(end, { type: 'chunk' }, rest)] : steps;
}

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
