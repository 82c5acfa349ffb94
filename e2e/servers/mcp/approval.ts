import {
  inputRequired,
  inputResponse,
  type CallToolResult,
  type ElicitRequestFormParams,
  type InputRequests,
} from '@modelcontextprotocol/server';
import { say } from './tools';

export const QUESTION: ElicitRequestFormParams = {
  message: 'Approve this step?',
  requestedSchema: { type: 'object', properties: { value: { type: 'string' } }, required: ['value'] },
};

export const APPROVAL_ROUND: InputRequests = { approval: inputRequired.elicit(QUESTION) };

export const UNUSABLE_ANSWER: CallToolResult = { ...say('unusable answer'), isError: true };

interface Answer {
  action: string;
  content?: Record<string, unknown>;
}

/** Undefined if the form was accepted without its value. */
export function verdict({ action, content }: Answer): CallToolResult | undefined {
  if (action !== 'accept') return say(`not approved: ${action}`);
  return typeof content?.value === 'string' ? say(`approved: ${content.value}`) : undefined;
}

/** Undefined until APPROVAL_ROUND has a usable answer. */
export function roundVerdict(responses: Record<string, unknown> | undefined): CallToolResult | undefined {
  const answer = inputResponse(responses, 'approval');
  return answer.kind === 'elicit' ? verdict(answer) : undefined;
}
