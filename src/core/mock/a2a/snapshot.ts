/** A task as its events have left it, which is what an agent's own store would hold. */
import { KINDS, type AgentEvent } from '../../a2a/events';
import { member } from '../../a2a/member';
import type { Json } from '../../json/json';
import { arrayText, elementsOf, textAt, withMembers } from '../../json/text';
import type { State } from '../../model/operations/states';

interface Artifact {
  text: string;
  parts: string[];
}

export class Snapshot {
  state: State | undefined;
  #task = '{}';
  #status = '{}';
  #artifacts = new Map<string, Artifact>();
  /** In 0.3's JSON-RPC an object names its kind. Elsewhere a member wraps it. */
  #hasKinds = false;

  get exists(): boolean {
    return this.state !== undefined;
  }

  apply({ name, body, state, taskId }: AgentEvent): void {
    if (name === 'message') return;
    this.#hasKinds = body.get('kind').exists;
    if (name === 'task') {
      this.#task = withMembers(body.text, { artifacts: undefined });
      this.#artifacts = new Map();
      for (const artifact of body.get('artifacts').items) this.#addArtifact(artifact, false);
    } else if (this.#task === '{}') {
      const [id, contextId] = [JSON.stringify(taskId), member(body, 'contextId').text || undefined];
      this.#task = withMembers('{}', { kind: this.#hasKinds ? '"task"' : undefined, id, contextId });
    }
    if (name === 'artifactUpdate') this.#addArtifact(body.get('artifact'), body.get('append').value === true);
    else if (state) [this.state, this.#status] = [state, body.get('status').text];
  }

  /** `word` is the state as this dialect spells it. */
  cancel(word: string): void {
    [this.state, this.#status] = ['canceled', JSON.stringify({ state: word })];
  }

  /** As a get or a cancel returns it. `historyLength` is how many of its latest messages to keep. */
  task(historyLength = Infinity): string {
    const artifacts = Array.from(this.#artifacts.values(), ({ text, parts }) =>
      withMembers(text, { parts: arrayText(parts) }),
    );
    const history = elementsOf(textAt(this.#task, 'history') ?? '[]');
    const kept = history.slice(Math.max(history.length - historyLength, 0));
    return withMembers(this.#task, {
      status: this.#status,
      history: kept.length > 0 ? arrayText(kept) : undefined,
      artifacts: artifacts.length > 0 ? arrayText(artifacts) : undefined,
    });
  }

  /** As a send returns it, and as a stream opens. */
  taskEvent(historyLength?: number): string {
    return this.#hasKinds ? this.task(historyLength) : `{"task":${this.task(historyLength)}}`;
  }

  /** The update that ends a stream. Only 0.3 marks it as final. */
  lastEvent(isLegacy: boolean): string {
    return this.#update('statusUpdate', { status: this.#status, final: isLegacy ? 'true' : undefined });
  }

  /** The updates that would bring a stream's artifacts from here to those of a later task. */
  updatesTo(task: Json): string[] {
    return task.get('artifacts').items.flatMap((artifact) => {
      const known = this.#artifacts.get(member(artifact, 'artifactId').text)?.parts;
      const parts = artifact.get('parts').items.map(({ text }) => text);
      const isAppended = known?.every((part, index) => part === parts[index]);
      const fresh = parts.slice(isAppended ? known!.length : 0);
      if (fresh.length === 0) return [];
      const members = {
        artifact: withMembers(artifact.text, { parts: arrayText(fresh) }),
        append: isAppended ? 'true' : undefined,
      };
      return this.#update('artifactUpdate', members);
    });
  }

  #update(name: 'statusUpdate' | 'artifactUpdate', members: Record<string, string | undefined>): string {
    const update = withMembers('{}', {
      kind: this.#hasKinds ? JSON.stringify(KINDS[name]) : undefined,
      taskId: textAt(this.#task, 'id'),
      contextId: textAt(this.#task, 'contextId'),
      ...members,
    });
    return this.#hasKinds ? update : `{"${name}":${update}}`;
  }

  #addArtifact(artifact: Json, isAppended: boolean): void {
    const id = member(artifact, 'artifactId').text;
    const parts = artifact.get('parts').items.map(({ text }) => text);
    const known = isAppended ? this.#artifacts.get(id) : undefined;
    if (known) for (const part of parts) known.parts.push(part);
    else this.#artifacts.set(id, { text: withMembers(artifact.text, { parts: '[]' }), parts });
  }
}
