import type {
  EventStore,
  JSONRPCMessage,
  McpServer,
  RegisteredTool,
  RequestId,
} from '@modelcontextprotocol/server';
import * as z from 'zod';
import { pause } from '../pause';
import { reportProgress, say, type Stopped } from './tools';

/** One session's events, numbered from 1. The SDK's example store cannot resume the GET stream. */
export function createEventStore(): EventStore {
  const events: { id: string; streamId: string; message: JSONRPCMessage }[] = [];
  const streamOf = (eventId: string): string | undefined => events.find(({ id }) => id === eventId)?.streamId;
  return {
    async storeEvent(streamId, message) {
      const id = String(events.length + 1);
      events.push({ id, streamId, message });
      return id;
    },
    getStreamIdForEventId: async (eventId) => streamOf(eventId),
    async replayEventsAfter(lastEventId, { send }) {
      const resumed = streamOf(lastEventId) ?? '';
      // Events that are stored during the replay are visited too.
      for (const { id, streamId, message } of events) {
        if (streamId === resumed && Number(id) > Number(lastEventId)) await send(id, message);
      }
      return resumed;
    },
  };
}

export function registerHangUp(
  mcp: McpServer,
  stopped: Stopped[],
  closeStream: (id: RequestId) => void,
): RegisteredTool {
  return mcp.registerTool(
    'hang_up',
    {
      description: 'Closes its stream in the middle of the call; the rest comes on the resumed stream.',
      inputSchema: z.object({ afterMs: z.int().min(1).max(60_000).default(200) }),
    },
    async ({ afterMs }, context) => {
      await reportProgress(context, 1, 2);
      closeStream(context.mcpReq.id);
      if (!(await pause(afterMs, context.mcpReq.signal))) {
        stopped.push({ tool: 'hang_up' });
        return say('cancelled');
      }
      await reportProgress(context, 2, 2);
      return say('resumed');
    },
  );
}
