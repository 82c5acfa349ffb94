// On a legacy session, the SDK turns an input_required result into requests of its own.
import { randomUUID } from 'node:crypto';
import {
  inputRequired,
  inputResponse,
  type CallToolResult,
  type McpServer,
  type ServerContext,
} from '@modelcontextprotocol/server';
import { say } from '../tools';

const VISIT = { description: 'Asks the user to open a page.' };

/** On the server itself, so that `received` shows whether and when it was opened. */
export const VISIT_PAGE = { '/visit': 'Thanks for visiting.' };

export function registerRoots(mcp: McpServer): void {
  mcp.registerTool('roots', { description: 'Asks for the roots and gives them as JSON.' }, ({ mcpReq }) => {
    const answer = inputResponse(mcpReq.inputResponses, 'roots');
    if (answer.kind === 'roots') return say(JSON.stringify(answer.roots));
    return inputRequired({ inputRequests: { roots: inputRequired.listRoots() } });
  });
}

export function registerSample(mcp: McpServer): void {
  const sample = inputRequired.createMessage({
    messages: [{ role: 'user', content: { type: 'text', text: 'What is the capital of France?' } }],
    systemPrompt: 'Answer in one word.',
    maxTokens: 20,
  });
  mcp.registerTool('sample', { description: 'Asks for sampling and repeats the text.' }, ({ mcpReq }) => {
    const answer = inputResponse(mcpReq.inputResponses, 'sample');
    if (answer.kind !== 'sampling') return inputRequired({ inputRequests: { sample } });
    const blocks = [answer.result.content].flat();
    return say(`sampled: ${blocks.map((block) => (block.type === 'text' ? block.text : '')).join('')}`);
  });
}

export function registerModernVisit(mcp: McpServer): void {
  mcp.registerTool('visit', VISIT, (context) => {
    const answer = inputResponse(context.mcpReq.inputResponses, 'visit');
    if (answer.kind === 'elicit') return visitOutcome(answer);
    return inputRequired({ inputRequests: { visit: inputRequired.elicitUrl(invitation(context)) } });
  });
}

/** Asks by hand, since the SDK's translation would never send notifications/elicitation/complete. */
export function registerLegacyVisit(mcp: McpServer): void {
  mcp.registerTool('visit', VISIT, async (context) => {
    const elicitationId = randomUUID();
    const options = { relatedRequestId: context.mcpReq.id, signal: context.mcpReq.signal };
    const answer = await mcp.server.elicitInput(
      { mode: 'url', elicitationId, ...invitation(context) },
      options,
    );
    if (answer.action === 'accept')
      await mcp.server.createElicitationCompletionNotifier(elicitationId, options)();
    return visitOutcome(answer);
  });
}

function invitation({ http }: ServerContext): { message: string; url: string } {
  return { message: 'Open this page to go on.', url: new URL('/visit', http?.req?.url).href };
}

function visitOutcome({ action }: { action: string }): CallToolResult {
  return say(action === 'accept' ? 'visited' : `not visited: ${action}`);
}
