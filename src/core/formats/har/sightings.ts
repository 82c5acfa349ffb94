import type { Observation } from '../../capture/records';
import type { TrafficRecording } from '../recording';
import type { Step, Trace } from './trace';

/** Weaves the exchanges together by time. Within each, the order stays whatever its times say. */
export async function* sightingsOf(traces: Trace[]): TrafficRecording['sightings'] {
  const moments: { time: number; order: number; trace: Trace; step?: Step }[] = [];
  for (const trace of traces) {
    let { time, order = 0 } = trace;
    moments.push({ time, order, trace });
    for (const step of trace.steps) {
      time = Math.max(time, step.time);
      order = Math.max(order, step.order ?? 0);
      moments.push({ time, order, trace, step });
    }
  }
  moments.sort((a, b) => a.time - b.time || a.order - b.order);

  const ids = new Map<Trace | undefined, number>();
  let lastId = 0;
  function observe(trace: Trace, what: Step['what'] | undefined): Observation {
    if (what?.type === 'note') return what;
    if (what && what.type !== 'send') return { ...what, exchange: ids.get(trace)! };
    const request = { type: 'request', connection: '', cause: {}, exchange: ++lastId } as const;
    const { url, protocol } = trace.request;
    if (what) return { ...request, method: 'SEND', url, headers: [], protocol, carrier: ids.get(trace) };
    const links = { carrier: ids.get(trace.carrier), follows: ids.get(trace.follows) };
    ids.set(trace, lastId);
    return { ...request, ...trace.request, ...links };
  }
  for (const { time, trace, step } of moments) {
    const bytes = step?.bytes ?? trace.body;
    yield { address: trace.address!, observation: observe(trace, step?.what), bytes, time };
  }
}
