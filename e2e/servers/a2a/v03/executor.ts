import { randomUUID } from 'node:crypto';
import type { Message, TaskState, TaskStatus } from 'a2a-sdk-v03';
import type { AgentExecutor, ExecutionEventBus, RequestContext } from 'a2a-sdk-v03/server';
import { TRACE_EXTENSION } from '../card';
import type { Publisher } from '../publisher';
import type { Scripts } from '../scripts';

export function textOf({ parts = [] }: Partial<Message>): string {
  const texts = parts.map((part) => (part.kind === 'text' ? part.text : ''));
  return texts.join(' ').trim();
}

/** Puts the scripts behind the 0.3 SDK. */
export function createExecutor(scripts: Scripts): AgentExecutor {
  return {
    async execute(request, bus) {
      const { taskId, contextId, context, userMessage } = request;
      if (context?.requestedExtensions?.includes(TRACE_EXTENSION))
        context.addActivatedExtension(TRACE_EXTENSION);
      const { parts, metadata } = userMessage;
      const artifact = { artifactId: 'echo', parts, metadata, extensions: context?.activatedExtensions };
      return scripts.play({
        taskId,
        text: textOf(userMessage),
        isReply: request.task !== undefined,
        out: createPublisher(bus, request),
        greet: () => bus.publish(say('hello from A2A 0.3', { contextId })),
        echo: () => bus.publish({ kind: 'artifact-update', taskId, contextId, artifact, lastChunk: true }),
      });
    },
    async cancelTask(taskId, bus) {
      if (!scripts.cancel(taskId)) bus.finished();
    },
  };
}

function createPublisher(bus: ExecutionEventBus, { taskId, contextId, task }: RequestContext): Publisher {
  const ids = { taskId, contextId };
  const statusOf = (state: string, text?: string): TaskStatus => ({
    state: state.toLowerCase().replace('_', '-') as TaskState,
    timestamp: new Date().toISOString(),
    message: text === undefined ? undefined : say(text, ids),
  });
  return {
    // This SDK replaces the stored task, so the history has to be passed on.
    open: (state) => bus.publish({ ...task, kind: 'task', id: taskId, contextId, status: statusOf(state) }),
    status: (state, text) =>
      bus.publish({
        kind: 'status-update',
        ...ids,
        status: statusOf(state, text),
        final: state !== 'WORKING',
      }),
    chunk(text, position = { append: false, lastChunk: true }) {
      const artifact = { artifactId: 'out', parts: [{ kind: 'text' as const, text }] };
      bus.publish({ kind: 'artifact-update', ...ids, ...position, artifact });
    },
    message: (text) => bus.publish(say(text, ids)),
  };
}

function say(text: string, ids: Pick<Message, 'taskId' | 'contextId'>): Message {
  return { kind: 'message', messageId: randomUUID(), role: 'agent', ...ids, parts: [{ kind: 'text', text }] };
}
