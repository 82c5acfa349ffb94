import type { Json } from '../json/json';
import { isResponse, type Envelope } from '../framing/json-rpc';
import type { ResultBuilder } from '../model/protocol';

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

/** Whether a request's params show it to be a later round of a call. */
export const isRetry = (params: Json): boolean =>
  params.get('inputResponses').exists || params.get('requestState').exists;

const isStatus = (result: Json): boolean => result.get('taskId').exists && result.get('status').exists;

export const isEmptyResult = (result: Json): boolean =>
  result.keys.every((key) => key === 'resultType' || key === '_meta');

export function startMcpResult(): ResultBuilder {
  const answers: Envelope[] = [];
  return { add: (answer) => answers.push(answer), text: () => resultOf(answers) };
}

/** The JSON text of an operation's result: its task's if it had one, and else that of its last round. */
function resultOf(answers: Envelope[]): string | undefined {
  // Our ids rise, so a late answer to a call that was since steered sorts before the new call's answer.
  const inOrder = answers.filter(isResponse).toSorted((a, b) => Number(a.id.number) - Number(b.id.number));
  const results = inOrder.flatMap((envelope) => (envelope.type === 'result' ? [envelope.result] : []));
  const taskId = results.map(taskHandle).findLast(Boolean)?.id;
  if (taskId === undefined) return inOrder.at(-1)?.type === 'result' ? results.at(-1)!.text : undefined;

  // Some servers give every poll's answer the shape of a handle.
  const start = results.findIndex((result) => taskHandle(result)?.id === taskId);
  const pushed = answers.flatMap((envelope) => (envelope.type === 'notification' ? [envelope.params] : []));
  const statuses = [...results.slice(start), ...pushed].filter(
    (status) => isStatus(status) && status.get('taskId').string === taskId,
  );
  const outcome =
    statuses.findLast((status) => status.get('result').exists)?.get('result') ??
    results.slice(start + 1).findLast((result) => !isStatus(result) && !isEmptyResult(result));
  return (outcome ?? statuses.at(-1) ?? results[start])?.text;
}
