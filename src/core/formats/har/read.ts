import type { BlindSpot } from '../../capture/records';
import { counted } from '../../model/phrases';
import { UsageError } from '../../net/usage-error';
import type { Bytes } from '../input/peek';
import { Troubles } from '../input/troubles';
import type { TrafficRecording } from '../recording';
import { eachEntry } from './entries';
import { placeEvents } from './event-times';
import { foreignTrace } from './foreign-trace';
import { groupTraces } from './grouping';
import { ownTrace } from './own-trace';
import { relevanceOf } from './relevance';
import { harEntry, type HarEntry, type OwnFacts } from './schema';
import { sightingsOf } from './sightings';
import type { Trace } from './trace';

/** Reads to the end before it resolves, since the entries of a HAR can come in any order. */
export async function readHar(bytes: Bytes, remarks: string[]): Promise<TrafficRecording> {
  const troubles = new Troubles('entry', 'entries');
  const own = new Map<Trace, OwnFacts>();
  const foreign: Trace[] = [];
  const certain = new Set<Trace>();
  let count = 0;
  let readable = 0;
  let preflights = 0;

  const problem = await eachEntry(bytes, (value) => {
    count++;
    const entry = harEntry.safeParse(value).data;
    if (!entry) return troubles.add('Skipped for having no method or no valid URL', count);
    readable++;
    if (entry._wirelens) own.set(ownTrace(entry, entry._wirelens), entry._wirelens);
    else if (entry.request.method === 'OPTIONS') preflights++;
    else sift(entry);
  });

  function sift(entry: HarEntry): void {
    const trace = foreignTrace(entry, foreign.at(-1)?.time ?? 0);
    const relevance = relevanceOf(trace);
    if (!relevance) return;
    if (Number.isNaN(Date.parse(entry.startedDateTime ?? '')))
      troubles.add('Placed by order, for lack of a date', count);
    foreign.push(trace);
    if (relevance === 'certain') certain.add(trace);
  }

  const kept = groupTraces(
    foreign.toSorted((a, b) => a.time - b.time),
    certain,
  );
  placeEvents(kept);
  linkOwn(own);
  if (kept.length + own.size === 0) {
    const among = `no MCP or A2A traffic among ${counted(count, 'request')}`;
    throw new UsageError(
      problem
        ? `This HAR ${problem}, and has ${among} before that.`
        : `This HAR has ${among}. Record it again, with the Network panel open before the client connects.`,
    );
  }
  if (problem)
    remarks.push(`The HAR ${problem}. Only the ${counted(count, 'request')} before that could be read.`);
  remarks.push(
    ...troubles.remarks,
    ...remarksOn(kept, readable - own.size - preflights - kept.length, preflights),
  );
  const blindSpots = new Set<BlindSpot>([...own.values()].flatMap((facts) => facts.blindSpots));
  if (kept.length > 0) blindSpots.add('preflights').add('gaps');
  return {
    type: 'traffic',
    blindSpots: [...blindSpots],
    sightings: sightingsOf([...own.keys(), ...kept]),
    remarks,
  };
}

function linkOwn(own: Map<Trace, OwnFacts>): void {
  const byId = new Map<number | undefined, Trace>(
    Array.from(own, ([trace, { exchange }]) => [exchange, trace]),
  );
  for (const [trace, { carrier, follows }] of own) {
    trace.carrier = byId.get(carrier);
    trace.follows = byId.get(follows);
  }
}

function remarksOn(kept: Trace[], unrelated: number, preflights: number): string[] {
  const bodiless = kept.filter(({ lacksBody }) => lacksBody).length;
  const untimed = kept.filter(({ steps }) => steps.some((step) => step.untimed !== undefined)).length;
  return [
    unrelated > 0 && `Skipped ${counted(unrelated, 'unrelated request')}.`,
    preflights > 0 && `Skipped ${counted(preflights, 'CORS preflight')}.`,
    bodiless > 0 && `The HAR lacks the body or the messages of ${counted(bodiless, 'response')}.`,
    untimed > 0 &&
      `The HAR has no times for the events of ${counted(untimed, 'stream')}, so those are estimates.`,
    kept.length > 0 &&
      'A browser’s HAR may leave out credential headers, and does not say whether a stream or a socket was still open.',
  ].filter((remark) => remark !== false);
}
