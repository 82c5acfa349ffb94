import { A2A_VERSION_HEADER } from '@a2a-js/sdk';
import { ContentTypeNotSupportedError } from '@a2a-js/sdk/errors';
import {
  JsonRpcTransportHandler,
  ServerCallContext,
  STATE_HEADERS_KEY,
  validateVersion,
  type A2ARequestHandler,
} from '@a2a-js/sdk/server';
import * as z from 'zod';
import type { Handler } from '../connection';
import { streamEvents } from './event-stream';

const PARSE_ERROR = { code: -32700, message: 'The body is not JSON.' };
const INVALID_REQUEST = { code: -32600, message: 'The body is not a JSON-RPC request.' };

const Call = z.looseObject({
  jsonrpc: z.literal('2.0'),
  id: z.union([z.string(), z.int()]).nullish(),
  method: z.string(),
});
const MessageCall = z.object({
  params: z.object({ message: z.object({ parts: z.array(z.looseObject({})) }) }),
});

/** The JSON-RPC binding over `Request` and `Response`; the SDK ships it for Express alone. */
export function serveJsonRpc(agent: A2ARequestHandler): Handler {
  const transport = new JsonRpcTransportHandler(agent);

  return async (request) => {
    const body: unknown = await request.json().catch(() => undefined);
    const call = Call.safeParse(body).data;
    if (!call)
      return Response.json({
        jsonrpc: '2.0',
        id: null,
        error: body === undefined ? PARSE_ERROR : INVALID_REQUEST,
      });

    const failure = (error: unknown): object => ({
      jsonrpc: '2.0',
      id: call.id ?? null,
      error: JsonRpcTransportHandler.mapToJSONRPCError(error),
    });
    try {
      const context = new ServerCallContext({
        requestedVersion: request.headers.get(A2A_VERSION_HEADER) ?? undefined,
        state: new Map([[STATE_HEADERS_KEY, Object.fromEntries(request.headers)]]),
      });
      validateVersion(context.requestedVersion, await agent.getAgentCard(), 'JSONRPC');
      refuseAllButText(call);
      const outcome = await transport.handle(call, context);
      return Symbol.asyncIterator in outcome ? await streamEvents(outcome, failure) : Response.json(outcome);
    } catch (error) {
      return Response.json(failure(error));
    }
  };
}

/** This runs before the SDK, which would need Node's Buffer to decode a file part. */
function refuseAllButText(call: unknown): void {
  const parts = MessageCall.safeParse(call).data?.params.message.parts ?? [];
  if (parts.some((part) => typeof part.text !== 'string')) {
    throw new ContentTypeNotSupportedError('This agent reads text parts only.');
  }
}
