import type { Json } from '../json/json';
import type { Envelope } from '../framing/json-rpc';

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

/** A task's result where there was a task, and else the last round's. */
export function resultOfMcp(answers: Envelope[]): string | undefined {
  const results = answers.flatMap((envelope) => (envelope.type === 'result' ? [envelope.result] : []));
  const isStatus = (result: Json): boolean => result.get('taskId').exists && result.get('status').exists;
  const isAcknowledgement = (result: Json): boolean =>
    result.keys.every((key) => key === 'resultType' || key === '_meta');
  if (!results.some(taskHandle)) return results.at(-1)?.text;
  const outcome =
    results.findLast((result) => isStatus(result) && result.get('result').exists)?.get('result') ??
    results.findLast((result) => !isStatus(result) && !taskHandle(result) && !isAcknowledgement(result));
  return (outcome ?? results.findLast(isStatus) ?? results.at(-1))?.text;
}
