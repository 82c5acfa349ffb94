import { Task, TaskArtifactUpdateEvent, TaskStatusUpdateEvent } from '@a2a-js/sdk';
import { AgentEvent, type ExecutionEventBus } from '@a2a-js/sdk/server';

type State = 'SUBMITTED' | 'WORKING' | 'INPUT_REQUIRED' | 'COMPLETED' | 'CANCELED' | 'FAILED' | 'REJECTED';

export interface ArtifactWriter {
  write(markdown: string): void;
  end(markdown: string): void;
}

/** Puts one task's events on its bus. */
export class Publisher {
  readonly #bus: ExecutionEventBus;
  readonly #ids: { taskId: string; contextId: string };

  constructor(bus: ExecutionEventBus, taskId: string, contextId: string) {
    this.#bus = bus;
    this.#ids = { taskId, contextId };
  }

  /** Every stream must open with the task itself. */
  open(state: State): void {
    const { taskId: id, contextId } = this.#ids;
    this.#bus.publish(AgentEvent.task(Task.fromJSON({ id, contextId, status: statusOf(state) })));
  }

  status(state: State, text: string): void {
    const message = { messageId: crypto.randomUUID(), role: 'ROLE_AGENT', ...this.#ids, parts: [{ text }] };
    const update = TaskStatusUpdateEvent.fromJSON({ ...this.#ids, status: { ...statusOf(state), message } });
    this.#bus.publish(AgentEvent.statusUpdate(update));
  }

  artifact(artifactId: string, name: string): ArtifactWriter {
    let append = false;
    const publish = (text: string, lastChunk: boolean): void => {
      const artifact = { artifactId, name, parts: [{ text, mediaType: 'text/markdown' }] };
      const update = TaskArtifactUpdateEvent.fromJSON({ ...this.#ids, artifact, append, lastChunk });
      this.#bus.publish(AgentEvent.artifactUpdate(update));
      append = true;
    };
    return { write: (text) => publish(text, false), end: (text) => publish(text, true) };
  }
}

function statusOf(state: State): object {
  return { state: `TASK_STATE_${state}`, timestamp: new Date().toISOString() };
}
