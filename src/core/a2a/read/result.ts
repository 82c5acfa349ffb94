import type { Envelope } from '../../framing/json-rpc';
import type { Json } from '../../json/json';
import { Template } from '../../json/template';
import { arrayText, elementsOf, withMembers } from '../../json/text';
import { extended } from '../../json/values';
import type { ResultBuilder } from '../../model/protocol';
import { readEvent, type AgentEvent } from '../events';
import { member } from '../member';
import { ArtifactKeys, nameOf } from './artifacts';

interface CallEvent extends AgentEvent {
  /** The JSON-RPC id of the call that the event answers. It is empty in HTTP+JSON. */
  call: string;
  /** If it stands for later chunks that differ from it only in their parts: those parts, as JSON. */
  parts?: string[];
}

interface ChunkShape {
  event: CallEvent;
  template: Template;
  artifact: string | undefined;
}

/** After this many events it is worth learning a chunk's shape, and again each time that their number has doubled. */
const FIRST_LESSON = 8;

/** A single result as it came or, after several, the task assembled from them in the same encoding. */
export class A2aResult implements ResultBuilder {
  #first: Json | undefined;
  #last: Json | undefined;
  #parsed = 0;
  #nextLesson = FIRST_LESSON;
  readonly #events: CallEvent[] = [];
  readonly #shapes: ChunkShape[] = [];
  /** For each artifact, the list that its next chunk may join. */
  readonly #open = new Map<string | undefined, { shape: ChunkShape; parts: string[] }>();

  add(answer: Envelope): void {
    if (answer.type !== 'result') return;
    this.#first ??= answer.result;
    this.#last = answer.result;
    this.#parsed++;
    const read = readEvent(answer.result);
    if (!read || read.name === 'message') return;
    const event = { call: answer.id.text, ...read };
    if (this.#events.length > 1 && outdates(event, this.#events.at(-1)!)) this.#events.pop();
    this.#events.push(event);
    this.#open.clear();
    if (this.#parsed < this.#nextLesson || event.name !== 'artifactUpdate') return;
    this.#nextLesson = 2 * this.#parsed;
    const shape = shapeOf(event, answer.json);
    if (shape) this.#shapes.unshift(shape);
  }

  addRepeat(message: string): boolean {
    for (const shape of this.#shapes) {
      const parts = shape.template.match(message);
      if (!parts) continue;
      if (shape.event.call !== this.#events.at(-1)!.call) this.#open.clear();
      const open = this.#open.get(shape.artifact);
      if (open?.shape === shape) open.parts.push(...parts);
      else {
        this.#open.set(shape.artifact, { shape, parts });
        this.#events.push(extended(shape.event, { parts }));
      }
      return true;
    }
    return false;
  }

  text(): string | undefined {
    if (this.#parsed < 2 || this.#events.length === 0) return this.#last?.text || undefined;
    const whole = assemble(withoutInterleaved(this.#events));
    return this.#first!.get(this.#events[0]!.name).exists ? `{"task":${whole}}` : whole;
  }
}

const isOnlyStatus = ({ name, body, endsTask }: CallEvent): boolean =>
  name === 'statusUpdate' && !endsTask && body.get('status').exists && !body.get('artifacts').exists;

const outdates = (event: CallEvent, previous: CallEvent): boolean =>
  event.call === previous.call && isOnlyStatus(event) && isOnlyStatus(previous);

/** Only a chunk that appends parts has a shape. */
function shapeOf(event: CallEvent, json: Json): ChunkShape | undefined {
  const { body } = event;
  const artifact = body.get('artifact');
  const kept = artifact.get('parts').items.map(({ path }) => path);
  const isInBatch = json.path.length > 0;
  if (body.get('append').value !== true || kept.length === 0 || isInBatch) return undefined;
  const template = Template.of(json.text, { free: [body.get('metadata').path], kept });
  return template && { event, template, artifact: nameOf(artifact) };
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
  const artifacts = new Map<string | number, { first: Json; parts: string[] }>();
  let task: Json | undefined;
  let status: Json | undefined;
  let hasEnded = false;
  let hasFinalArtifacts = false;
  for (const event of events) {
    const { name, body, endsTask, parts } = event;
    // A late poll or a repeated push undoes nothing.
    if (name === 'task' ? hasEnded && !endsTask : hasFinalArtifacts) continue;
    const writes = keys.writesOf(event);
    for (const { key, artifact, appends } of writes) {
      const written = (appends && artifacts.get(key)) || { first: artifact, parts: [] };
      if (parts) written.parts.push(parts.join());
      else for (const part of elementsOf(artifact.get('parts').text)) written.parts.push(part);
      artifacts.set(key, written);
    }
    if (name === 'task') task = body;
    if (!hasEnded && body.get('status').exists) status = body.get('status');
    hasEnded ||= endsTask;
    hasFinalArtifacts ||= endsTask && writes.length > 0;
  }
  const joined = [...artifacts.values()].map(({ first, parts }) =>
    withMembers(first.text, { parts: arrayText(parts) }),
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
