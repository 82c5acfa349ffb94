import { Artifact, type Message } from '@a2a-js/sdk';
import {
  AgentEvent,
  type AgentExecutor,
  type ExecutionEventBus,
  type RequestContext,
} from '@a2a-js/sdk/server';
import { TRACE_EXTENSION } from './card';
import { createPublisher } from './publisher';
import type { Scripts } from './scripts';

export function textOf({ parts }: Message): string {
  const texts = parts.map(({ content }) => (content?.$case === 'text' ? content.value : ''));
  return texts.join(' ').trim();
}

/** Puts the scripts behind the 1.0 SDK. */
export function createExecutor(scripts: Scripts): AgentExecutor {
  return {
    execute(request, bus) {
      const { taskId, contextId, context } = request;
      if (context.requestedExtensions?.includes(TRACE_EXTENSION))
        context.addActivatedExtension(TRACE_EXTENSION);
      return scripts.play({
        taskId,
        text: textOf(request.userMessage),
        isReply: request.task !== undefined,
        out: createPublisher(bus, { taskId, contextId }),
        greet: () => createPublisher(bus, { contextId }).message('hello from A2A 1.0'),
        echo: () => echo(request, bus),
      });
    },
    async cancelTask(taskId, bus) {
      if (!scripts.cancel(taskId)) bus.finished();
    },
  };
}

function echo({ taskId, contextId, userMessage, context }: RequestContext, bus: ExecutionEventBus): void {
  const { parts, metadata } = userMessage;
  // A socket has no response header to name the active extensions.
  const extensions = context.activatedExtensions;
  const artifact = { ...Artifact.fromJSON({ artifactId: 'echo', metadata, extensions }), parts };
  bus.publish(
    AgentEvent.artifactUpdate({
      taskId,
      contextId,
      artifact,
      append: false,
      lastChunk: true,
      metadata: undefined,
    }),
  );
}
