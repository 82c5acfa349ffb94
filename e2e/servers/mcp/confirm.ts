import { inputRequired, type McpServer, type RegisteredTool } from '@modelcontextprotocol/server';
import * as z from 'zod';
import { APPROVAL_ROUND, QUESTION, roundVerdict, UNUSABLE_ANSWER, verdict } from './approval';
import type { Stopped } from './tools';

/** Asks with a request of its own: `confirm` on the call's stream, `confirm_aside` on the GET stream. */
export function registerLegacyConfirm(
  mcp: McpServer,
  stopped: Stopped[],
  name: 'confirm' | 'confirm_aside' = 'confirm',
): RegisteredTool {
  const stream = name === 'confirm' ? 'call' : 'GET';
  const description = `Asks for a value on the ${stream} stream, then repeats it.`;
  return mcp.registerTool(name, { description, inputSchema: z.object({}) }, async (_args, { mcpReq }) => {
    const { id, signal } = mcpReq;
    const relatedRequestId = stream === 'call' ? id : undefined;
    try {
      return verdict(await mcp.server.elicitInput(QUESTION, { relatedRequestId, signal })) ?? UNUSABLE_ANSWER;
    } finally {
      if (signal.aborted) stopped.push({ tool: name });
    }
  });
}

export function registerModernConfirm(mcp: McpServer): RegisteredTool {
  return mcp.registerTool(
    'confirm',
    { description: 'Asks for a value in a form, then repeats it.', inputSchema: z.object({}) },
    // The state decides nothing; it is there so that a test can check the echo.
    (_args, { mcpReq }) =>
      roundVerdict(mcpReq.inputResponses) ??
      inputRequired({ inputRequests: APPROVAL_ROUND, requestState: 'round-1' }),
  );
}
