import type { BlindSpot } from '../../capture/records';
import { counted } from '../../model/phrases';
import { UsageError } from '../../net/usage-error';
import type { Bytes } from '../input/peek';
import { Problems } from '../input/problems';
import type { Recording } from '../recording';
import type { Flow } from './flow';
import { foreignFlow } from './foreign-entry';
import { groupFlows } from './grouping';
import { captureEntries, observationsOf } from './observations';
import { ownFlow } from './own-entry';
import { eachEntry } from './parse-entries';
import { relevanceOf } from './relevance';
import { EntryReader, ownRecord, type HarEntry, type OwnFields, type OwnRecord } from './schema';
import { placeEvents } from './sse-events';

/** Reads to the end before it resolves, since the entries of a HAR can come in any order. */
export async function readHar(bytes: Bytes, remarks: string[]): Promise<Recording> {
  const problems = new Problems('entry', 'entries');
  const entryReader = new EntryReader();
  const own = new Map<Flow, OwnFields>();
  const byId = new Map<number | undefined, Flow>();
  const records: OwnRecord[] = [];
  const foreign: Flow[] = [];
  const certain = new Set<Flow>();
  let count = 0;
  let others = 0;
  let preflights = 0;

  function takeRecord(value: unknown): void {
    const record = ownRecord(value);
    if (record) records.push(record);
  }

  function takeEntry(value: unknown): void {
    count++;
    const entry = entryReader.read(value);
    if (!entry) return problems.add('Skipped for having no method or no valid URL', count);
    if (entry.own) takeOwnEntry(entry, entry.own);
    else if (entry.request.method === 'OPTIONS') preflights++;
    else takeForeignEntry(entry);
  }

  function takeOwnEntry(entry: HarEntry, fields: OwnFields): void {
    for (const value of fields.records ?? []) takeRecord(value);
    const flow = ownFlow(entry, fields);
    if (fields.isContinuation) {
      const start = byId.get(fields.exchange);
      if (!start) return problems.add('Skipped for continuing an entry that is missing', count);
      for (const step of flow.steps) start.steps.push(step);
    } else {
      own.set(flow, fields);
      byId.set(fields.exchange, flow);
    }
  }

  function takeForeignEntry(entry: HarEntry): void {
    others++;
    const flow = foreignFlow(entry, foreign.at(-1)?.time ?? 0);
    const relevance = relevanceOf(flow);
    if (!relevance) return;
    if (Number.isNaN(entry.startedAt))
      problems.add('Given the previous entry’s time, since it has none', count);
    foreign.push(flow);
    if (relevance === 'certain') certain.add(flow);
  }

  const problem = await eachEntry(bytes, { entry: takeEntry, record: takeRecord });
  const kept = groupFlows(
    foreign.toSorted((a, b) => a.time - b.time),
    certain,
  );
  placeEvents(kept);
  for (const [flow, { carrier, follows }] of own) {
    flow.carrier = byId.get(carrier);
    flow.follows = byId.get(follows);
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
  remarks.push(...problems.remarks, ...remarksOn(kept, others - kept.length, preflights));
  const seen = new Set<BlindSpot>([...own.values()].flatMap((fields) => fields.blindSpots));
  if (kept.length > 0) seen.add('preflights').add('gaps');
  const [blindSpots, flows] = [[...seen], [...own.keys(), ...kept]];

  // If ids repeat, the HAR was merged from several. Its records would be ambiguous, so only its traffic is read.
  if (records.length === 0 || byId.size < own.size)
    return { type: 'traffic', blindSpots, observations: observationsOf(flows, []), remarks };
  const times = [...flows.map(({ time }) => time), ...records.map(({ stamp }) => stamp[0])];
  const startedAt = times.reduce((a, b) => Math.min(a, b));
  const entries = captureEntries(observationsOf(flows, records), startedAt, blindSpots, remarks);
  return { type: 'capture', startedAt, entries, remarks };
}

function remarksOn(kept: Flow[], unrelated: number, preflights: number): string[] {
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
