import type { Envelope } from '../framing/json-rpc';
import type { Json } from '../json/json';
import { arrayText, withMembers } from '../json/text';
import { readEvent } from './events';

/** The one result as it came; or, where events followed it, the task as they left it, in the same dialect. */
export function resultOfA2a(answers: Envelope[]): string | undefined {
  const results = answers.flatMap((envelope) => (envelope.type === 'result' ? [envelope.result] : []));
  const events = results.flatMap((result) => readEvent(result) ?? []);
  const start = events.findLastIndex(({ name }) => name === 'task');
  if (results.length < 2 || start === -1) return results.at(-1)?.text || undefined;

  const task = events[start]!.body;
  let status = task.get('status');
  const artifacts = new Map<string | undefined, Json[]>();
  const add = (artifact: Json, appends: boolean): void => {
    const id = artifact.get('artifactId').string;
    const chunks = (appends && artifacts.get(id)) || [];
    chunks.push(artifact);
    artifacts.set(id, chunks);
  };
  for (const artifact of task.get('artifacts').items) add(artifact, false);
  for (const { name, body } of events.slice(start + 1)) {
    if (name === 'statusUpdate') status = body.get('status');
    if (name === 'artifactUpdate') add(body.get('artifact'), body.get('append').value === true);
  }
  const joined = [...artifacts.values()].map((chunks) =>
    withMembers(chunks[0]!.text, {
      parts: arrayText(chunks.flatMap((chunk) => chunk.get('parts').items.map(({ text }) => text))),
    }),
  );
  const whole = withMembers(task.text, {
    status: status.text || undefined,
    artifacts: joined.length > 0 ? arrayText(joined) : undefined,
  });
  return results[0]!.get('task').exists ? `{"task":${whole}}` : whole;
}
