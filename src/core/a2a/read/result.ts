import type { Envelope } from '../../framing/json-rpc';
import type { Json } from '../../json/json';
import { arrayText, withMembers } from '../../json/text';
import { isFinal } from '../../model/operations/states';
import { readEvent, stateOf, type AgentEvent } from '../events';
import { member } from '../member';
import { ArtifactKeys } from './artifacts';

interface Answer extends AgentEvent {
  /** The id of the call that it answers. HTTP+JSON has none. */
  call: string;
}

/** The one result as it came; or, where events followed it, the task as they left it, in the same dialect. */
export function resultOfA2a(envelopes: Envelope[]): string | undefined {
  const results = envelopes.filter((envelope) => envelope.type === 'result');
  const answers = results.flatMap(({ id, result }) => {
    const event = readEvent(result);
    return event && event.name !== 'message' ? [{ ...event, call: id.text }] : [];
  });
  if (results.length < 2 || answers.length === 0) return results.at(-1)?.result.text || undefined;
  const whole = assemble(withoutAsides(answers));
  return results[0]!.result.get(answers[0]!.name).exists ? `{"task":${whole}}` : whole;
}

/** The reply to a steer may be ahead of the stream that goes on around it, or behind. */
function withoutAsides(answers: Answer[]): Answer[] {
  const lastOfCall = new Map(answers.map(({ call }, index) => [call, index]));
  let streaming: string | undefined;
  return answers.filter(({ call }, index) => {
    if (streaming !== undefined && streaming !== call && lastOfCall.get(streaming)! > index) return false;
    streaming = call;
    return true;
  });
}

function assemble(answers: Answer[]): string {
  const keys = new ArtifactKeys();
  const artifacts = new Map<string | number, Json[]>();
  let task: Json | undefined;
  let status: Json | undefined;
  let hasEnded = false;
  let isWhole = false;
  for (const answer of answers) {
    const { name, body } = answer;
    const ends = isFinal(stateOf(answer) ?? 'unknown');
    // A late poll or a repeated push undoes nothing.
    if (name === 'task' ? hasEnded && !ends : isWhole) continue;
    const writes = keys.writesOf(answer);
    for (const { key, artifact, appends } of writes) {
      const chunks = (appends && artifacts.get(key)) || [];
      chunks.push(artifact);
      artifacts.set(key, chunks);
    }
    if (name === 'task') task = body;
    if (!hasEnded && body.get('status').exists) status = body.get('status');
    hasEnded ||= ends;
    isWhole ||= ends && writes.length > 0;
  }
  const joined = [...artifacts.values()].map((chunks) =>
    withMembers(chunks[0]!.text, {
      parts: arrayText(chunks.flatMap((chunk) => chunk.get('parts').items.map(({ text }) => text))),
    }),
  );
  return withMembers(task?.text ?? taskNamedBy(answers[0]!.body), {
    status: status?.text,
    artifacts: joined.length > 0 ? arrayText(joined) : undefined,
  });
}

/** For a stream that opened with an update. */
const taskNamedBy = (update: Json): string =>
  JSON.stringify({
    kind: update.get('kind').exists ? 'task' : undefined,
    id: member(update, 'taskId').string,
    contextId: member(update, 'contextId').string,
  });
