/** What the reply to a message owes. */
import { isActive } from '../../../model/operations/states';
import type { AgentEvent } from '../../events';
import { member } from '../../member';
import type { A2aRuleSet, Answer, Task } from '../check';
import { isSending, sentMessage } from '../inquiry';
import { defineRule } from '../rule';

const TASK_ID_REPLACED = defineRule({
  id: 'a2a-task-id-replaced',
  number: 29,
  level: 'error',
  side: 'server',
  summary: 'A message that names a task continues that task, or is refused.',
  fix: 'Refuse an unknown taskId with -32001, and start no new task for it.',
  sections: ['342-task-identifier-semantics'],
});

const CONTEXT_ID_REPLACED = defineRule({
  id: 'a2a-context-id-replaced',
  number: 29,
  level: 'error',
  side: 'server',
  summary: 'A message’s contextId is kept, or the message is refused.',
  fix: 'Use the client’s contextId, or refuse it with an error. Make a new one only for a message that has none.',
  sections: ['341-context-identifier-semantics'],
});

const CONTEXT_MISMATCH = defineRule({
  id: 'a2a-context-mismatch-accepted',
  number: 29,
  level: 'error',
  side: 'server',
  summary: 'A message whose contextId is not that of its task is refused.',
  fix: 'Compare the message’s contextId with the task’s, and refuse it if they differ.',
  sections: ['343-multi-turn-conversation-patterns'],
});

const RETURNED_EARLY = defineRule({
  id: 'a2a-blocking-send-returned-early',
  number: 30,
  level: 'error',
  side: 'server',
  summary:
    'Without returnImmediately, a send returns a Message, or a task that has ended or waits for the client.',
  fix: 'Hold the response until the task is in a terminal or interrupted state.',
  sections: ['322-sendmessageconfiguration'],
});

const AUTH_UNEXPLAINED = defineRule({
  id: 'a2a-auth-required-unexplained',
  number: 32,
  level: 'warning',
  side: 'server',
  summary: 'A task that needs authorization says what for, unless that was agreed before or by an extension.',
  fix: 'Put a message in the status that tells the client what to authorize, and how.',
  sections: ['761-in-task-authorization-agent-responsibilities'],
});

function checkIds({ asked, message, task }: Answer, { name, body }: AgentEvent): void {
  if (asked.taskId !== undefined && task && task.id !== asked.taskId) {
    const at = member(body, name === 'task' ? 'id' : 'taskId');
    return asked.report(
      TASK_ID_REPLACED,
      'The message named one task, and was answered with another.',
      message,
      { at, compared: [asked.taskId] },
    );
  }
  const given = member(sentMessage(asked), 'contextId').string;
  const at = member(body, 'contextId');
  const actual = asked.named?.contextId || at.string;
  if (!given || !actual || actual === given) return;
  if (asked.taskId === undefined)
    asked.report(
      CONTEXT_ID_REPLACED,
      'The message named one context, and was answered in another.',
      message,
      { at, compared: [given] },
    );
  else
    asked.report(
      CONTEXT_MISMATCH,
      'The message’s contextId is not that of its task, and it was accepted.',
      message,
      { at, compared: [given, actual] },
    );
}

function checkWaiting({ asked, message, state }: Answer, { body }: AgentEvent): void {
  const configuration = asked.call.params.get('configuration');
  // A client that still says so in the words of 0.3 got what it wanted.
  const waits =
    !member(configuration, 'returnImmediately').value && configuration.get('blocking').value !== false;
  if (!waits || !state || !isActive(state)) return;
  const at = body.get('status').get('state');
  asked.report(RETURNED_EARLY, `A blocking send returned while the task was ${state}.`, message, { at });
}

export const REPLIES: A2aRuleSet = {
  rules: [TASK_ID_REPLACED, CONTEXT_ID_REPLACED, CONTEXT_MISMATCH, RETURNED_EARLY, AUTH_UNEXPLAINED],
  create() {
    /** Tasks whose present wait for authorization has been judged. Polls only repeat it. */
    const judged = new WeakSet<Task>();
    return {
      answered(answer) {
        const { asked, message, event, state, task, isFirst } = answer;
        if (!event) return;
        if (isFirst && isSending(asked) && !asked.isAssumed) {
          checkIds(answer, event);
          if (asked.verb === 'send') checkWaiting(answer, event);
        }
        if (!task || !state) return;
        if (state !== 'auth-required') return void judged.delete(task);
        const at = event.body.get('status').get('message');
        if (!judged.has(task) && !at.exists)
          asked.report(
            AUTH_UNEXPLAINED,
            'The task needs authorization, and no message says what for.',
            message,
            { at },
          );
        judged.add(task);
      },
    };
  },
};
