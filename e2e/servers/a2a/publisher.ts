import { randomUUID } from 'node:crypto';
import { Message, Task, TaskArtifactUpdateEvent, TaskStatusUpdateEvent } from '@a2a-js/sdk';
import { AgentEvent, type ExecutionEventBus } from '@a2a-js/sdk/server';

type State = 'SUBMITTED' | 'WORKING' | 'INPUT_REQUIRED' | 'AUTH_REQUIRED' | 'COMPLETED' | 'CANCELED';

export interface Publisher {
  open(state: State): void;
  status(state: State, text?: string): void;
  chunk(text: string, position?: { append: boolean; lastChunk: boolean }): void;
  message(text: string): void;
}

/** Publishing shortcuts for one task. With no `taskId`, only `message` makes sense. */
export function createPublisher(
  bus: ExecutionEventBus,
  ids: { taskId?: string; contextId: string },
): Publisher {
  const say = (text: string): object => ({
    messageId: randomUUID(),
    role: 'ROLE_AGENT',
    ...ids,
    parts: [{ text }],
  });
  const statusOf = (state: State, text?: string): object => ({
    state: `TASK_STATE_${state}`,
    timestamp: new Date().toISOString(),
    message: text && say(text),
  });
  return {
    open(state) {
      const task = Task.fromJSON({ id: ids.taskId, contextId: ids.contextId, status: statusOf(state) });
      bus.publish(AgentEvent.task(task));
    },
    status(state, text) {
      const update = TaskStatusUpdateEvent.fromJSON({ ...ids, status: statusOf(state, text) });
      bus.publish(AgentEvent.statusUpdate(update));
    },
    chunk(text, position = { append: false, lastChunk: true }) {
      const artifact = { artifactId: 'out', parts: [{ text }] };
      bus.publish(
        AgentEvent.artifactUpdate(TaskArtifactUpdateEvent.fromJSON({ ...ids, ...position, artifact })),
      );
    },
    message(text) {
      bus.publish(AgentEvent.message(Message.fromJSON(say(text))));
    },
  };
}
