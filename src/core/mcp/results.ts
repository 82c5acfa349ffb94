import type { Json } from '../json/json';
import { textParts } from '../model/content';
import type { Question } from '../model/operation';

/** MCP has two task designs that share little more than their states. */
export type TaskDesign = 'core' | 'extension';

/** The task that a call's result hands out in place of an answer, if it does. */
export function taskHandle(result: Json): { task: Json; id: string; design: TaskDesign } | undefined {
  const design = result.get('resultType').string === 'task' ? 'extension' : 'core';
  const task = design === 'extension' ? result : result.get('task');
  const id = task.get('taskId').string;
  return id === undefined ? undefined : { task, id, design };
}

export const needsAnotherRound = (result: Json): boolean =>
  result.get('resultType').string === 'input_required';

export function questionFrom(id: string, method: string | undefined, params: Json): Question {
  if (method !== 'elicitation/create') {
    const text = `The server asks for ${method ?? 'something unnamed'}, which Wirelens did not offer.`;
    return { id, type: 'unsupported', parts: textParts(text) };
  }
  const parts = textParts(params.get('message').string);
  return params.get('mode').string === 'url'
    ? { id, type: 'url', parts, url: params.get('url').string ?? '' }
    : { id, type: 'form', parts, schema: params.get('requestedSchema').value ?? {} };
}

export const questionsIn = (inputRequests: Json): Question[] =>
  inputRequests.keys.map((key) => {
    const request = inputRequests.get(key);
    return questionFrom(key, request.get('method').string, request.get('params'));
  });
