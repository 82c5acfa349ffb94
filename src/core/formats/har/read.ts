import type { BlindSpot } from '../../capture/records';
import { counted } from '../../model/phrases';
import { UsageError } from '../../net/usage-error';
import type { Bytes } from '../input/peek';
import { Problems } from '../input/problems';
import type { Recording } from '../recording';
import type { Trace } from './exchange';
import { foreignTrace } from './foreign-entry';
import { groupTraces } from './grouping';
import { captureEntries, sightingsOf } from './observations';
import { ownTrace } from './own-entry';
import { eachEntry } from './parse-entries';
import { relevanceOf } from './relevance';
import { harEntry, ownRecord, type HarEntry, type OwnFacts, type OwnRecord } from './schema';
import { placeEvents } from './sse-events';

/** Reads to the end before it resolves, since the entries of a HAR can come in any order. */
export async function readHar(bytes: Bytes, remarks: string[]): Promise<Recording> {
  const troubles = new Problems('entry', 'entries');
  const own = new Map<Trace, OwnFacts>();
  const byId = new Map<number | undefined, Trace>();
  const records: OwnRecord[] = [];
  const foreign: Trace[] = [];
  const certain = new Set<Trace>();
  let count = 0;
  let others = 0;
  let preflights = 0;

  function takeRecord(value: unknown): void {
    const record = ownRecord(value);
    if (record) records.push(record);
  }

  function takeEntry(value: unknown): void {
    count++;
    const entry = harEntry.safeParse(value).data;
    if (!entry) return troubles.add('Skipped for having no method or no valid URL', count);
    if (entry._wirelens) keep(entry, entry._wirelens);
    else if (entry.request.method === 'OPTIONS') preflights++;
    else sift(entry);
  }

  function keep(entry: HarEntry, facts: OwnFacts): void {
    for (const value of facts.records ?? []) takeRecord(value);
    const trace = ownTrace(entry, facts);
    if (facts.isContinuation) {
      const start = byId.get(facts.exchange);
      if (!start) return troubles.add('Skipped for continuing an entry that is missing', count);
      for (const step of trace.steps) start.steps.push(step);
    } else {
      own.set(trace, facts);
      byId.set(facts.exchange, trace);
    }
  }

  function sift(entry: HarEntry): void {
    others++;
    const trace = foreignTrace(entry, foreign.at(-1)?.time ?? 0);
    const relevance = relevanceOf(trace);
    if (!relevance) return;
    if (Number.isNaN(Date.parse(entry.startedDateTime ?? '')))
      troubles.add('Placed by order, for lack of a date', count);
    foreign.push(trace);
    if (relevance === 'certain') certain.add(trace);
  }

  const problem = await eachEntry(bytes, { entry: takeEntry, record: takeRecord });
  const kept = groupTraces(
    foreign.toSorted((a, b) => a.time - b.time),
    certain,
  );
  placeEvents(kept);
  for (const [trace, { carrier, follows }] of own) {
    trace.carrier = byId.get(carrier);
    trace.follows = byId.get(follows);
  }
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
  remarks.push(...troubles.remarks, ...remarksOn(kept, others - kept.length, preflights));
  const seen = new Set<BlindSpot>([...own.values()].flatMap((facts) => facts.blindSpots));
  if (kept.length > 0) seen.add('preflights').add('gaps');
  const [blindSpots, traces] = [[...seen], [...own.keys(), ...kept]];

  // Where ids repeat, the HAR was put together from several, and its records might mean either entry.
  if (records.length === 0 || byId.size < own.size)
    return { type: 'traffic', blindSpots, sightings: sightingsOf(traces, []), remarks };
  const times = [...traces.map(({ time }) => time), ...records.map(({ stamp }) => stamp[0])];
  const startedAt = times.reduce((a, b) => Math.min(a, b));
  const entries = captureEntries(sightingsOf(traces, records), startedAt, blindSpots, remarks);
  return { type: 'capture', startedAt, entries, remarks };
}

function remarksOn(kept: Trace[], unrelated: number, preflights: number): string[] {
  const bodiless = kept.filter(({ lacksBody }) => lacksBody).length;
  const cut = kept.filter(({ isCut }) => isCut).length;
  const untimed = kept.filter(({ steps }) => steps.some((step) => step.untimed !== undefined)).length;
  return [
    unrelated > 0 && `Skipped ${counted(unrelated, 'unrelated request')}.`,
    preflights > 0 && `Skipped ${counted(preflights, 'CORS preflight')}.`,
    bodiless > 0 && `The HAR lacks the body or the messages of ${counted(bodiless, 'response')}.`,
    cut > 0 && `The HAR holds only the start of a body in ${counted(cut, 'request')}.`,
    untimed > 0 &&
      `The HAR has no times for the events of ${counted(untimed, 'stream')}, so those are estimates.`,
    kept.length > 0 &&
      'A browser’s HAR may leave out credential headers, and does not say whether a stream or a socket was still open.',
  ].filter((remark) => remark !== false);
}
