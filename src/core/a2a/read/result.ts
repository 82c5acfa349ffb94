import type { Envelope } from '../../framing/json-rpc';
import type { Json } from '../../json/json';
import { arrayText, withMembers } from '../../json/text';
import { readEvent, type AgentEvent } from '../events';
import { member } from '../member';
import { ArtifactKeys } from './artifacts';

interface CallEvent extends AgentEvent {
  /** The JSON-RPC id of the call that the event answers. It is empty in HTTP+JSON. */
  call: string;
}

/** A single result as it came or, after several, the task assembled from them in the same encoding. */
export function resultOfA2a(envelopes: Envelope[]): string | undefined {
  const results = envelopes.filter((envelope) => envelope.type === 'result');
  const events = results.flatMap(({ id, result }) => {
    const event = readEvent(result);
    return event && event.name !== 'message' ? [{ ...event, call: id.text }] : [];
  });
  if (results.length < 2 || events.length === 0) return results.at(-1)?.result.text || undefined;
  const whole = assemble(withoutInterleaved(events));
  return results[0]!.result.get(events[0]!.name).exists ? `{"task":${whole}}` : whole;
}

/** Drops replies that came during another call's stream, such as a steer's. They may be older or newer than its events. */
function withoutInterleaved(events: CallEvent[]): CallEvent[] {
  const lastOfCall = new Map(events.map(({ call }, index) => [call, index]));
  let streaming: string | undefined;
  return events.filter(({ call }, index) => {
    if (streaming !== undefined && streaming !== call && lastOfCall.get(streaming)! > index) return false;
    streaming = call;
    return true;
  });
}

function assemble(events: CallEvent[]): string {
  const keys = new ArtifactKeys();
  const artifacts = new Map<string | number, Json[]>();
  let task: Json | undefined;
  let status: Json | undefined;
  let hasEnded = false;
  let hasFinalArtifacts = false;
  for (const event of events) {
    const { name, body, endsTask } = event;
    // A late poll or a repeated push undoes nothing.
    if (name === 'task' ? hasEnded && !endsTask : hasFinalArtifacts) continue;
    const writes = keys.writesOf(event);
    for (const { key, artifact, appends } of writes) {
      const chunks = (appends && artifacts.get(key)) || [];
      chunks.push(artifact);
      artifacts.set(key, chunks);
    }
    if (name === 'task') task = body;
    if (!hasEnded && body.get('status').exists) status = body.get('status');
    hasEnded ||= endsTask;
    hasFinalArtifacts ||= endsTask && writes.length > 0;
  }
  const joined = [...artifacts.values()].map((chunks) =>
    withMembers(chunks[0]!.text, {
      parts: arrayText(chunks.flatMap((chunk) => chunk.get('parts').items.map(({ text }) => text))),
    }),
  );
  return withMembers(task?.text ?? taskNamedBy(events[0]!.body), {
    status: status?.text,
    artifacts: joined.length > 0 ? arrayText(joined) : undefined,
  });
}

/** Stands in for the Task, where a stream opened with an update instead. */
const taskNamedBy = (update: Json): string =>
  JSON.stringify({
    kind: update.get('kind').exists ? 'task' : undefined,
    id: member(update, 'taskId').string,
    contextId: member(update, 'contextId').string,
  });
