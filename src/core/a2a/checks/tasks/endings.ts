/** A task that has ended stays as it is. */
import { INVALID_PARAMS, INVALID_REQUEST } from '../../../framing/json-rpc';
import { BoundedMap } from '../../../model/bounded-map';
import { hasGaps } from '../../../model/checks/race';
import { isStream, type Message } from '../../../model/exchanges/exchange';
import { isFinal, isUnfinished, type State } from '../../../model/operations/states';
import { A2A_ERRORS, errorName } from '../../errors';
import { member } from '../../member';
import type { A2aRuleSet, Answer, Asked, Task } from '../check';
import { isSending, sentMessage } from '../inquiry';
import { defineRule, specLink, type A2aRule } from '../rule';

const SECOND_FINAL_STATE = defineRule({
  id: 'a2a-second-final-state',
  number: 28,
  level: 'error',
  side: 'server',
  summary: 'A task ends once.',
  fix: 'Let one run own a task. A message to a working task must not start another that also ends it.',
  sections: ['413-taskstate', '61-task-object'],
});

const REVIVED = defineRule({
  id: 'a2a-task-revived',
  number: 28,
  level: 'error',
  side: 'server',
  summary: 'A task that has ended is never shown as unfinished again.',
  fix: 'Store a terminal state before announcing it, and let nothing write to the task afterwards.',
  sections: ['413-taskstate'],
});

const NOT_REFUSED = defineRule({
  id: 'a2a-ended-task-not-refused',
  number: 28,
  level: 'error',
  side: 'server',
  summary: 'A task that has ended refuses a message or a subscription with -32004, and a cancel with -32002.',
  fix: 'Check the task’s state first, and refuse with that error. Only a canceled task may take a cancel again.',
  sections: ['311-send-message'],
});

const MAX_MESSAGES = 1000;
const UNSUPPORTED = A2A_ERRORS.UNSUPPORTED_OPERATION.code;
const NOT_CANCELABLE = A2A_ERRORS.TASK_NOT_CANCELABLE.code;
/** What agents say in place of the right error. Any other may have a cause of its own, such as a purged task. */
const NEAR_MISSES = [INVALID_REQUEST, INVALID_PARAMS, NOT_CANCELABLE];

const DUE: Partial<Record<Asked['verb'], { code: number; section: string }>> = {
  send: { code: UNSUPPORTED, section: '311-send-message' },
  stream: { code: UNSUPPORTED, section: '312-send-streaming-message' },
  subscribe: { code: UNSUPPORTED, section: '316-subscribe-to-task' },
  cancel: { code: NOT_CANCELABLE, section: '315-cancel-task' },
};

interface Ending {
  state: State;
  row: number;
  at: number;
  /** A HAR has no times for the events of a stream, which are then put at its start. */
  isTimed: boolean;
  /** The stream that announced it in the status update that was to be its last. */
  announcer: Asked | undefined;
  isReported?: boolean;
}

/** Whether the end was known before the call went out. Else the two raced. */
function precedes({ row, at, isTimed }: Ending, asked: Asked, rule: A2aRule): boolean {
  const { exchange } = asked.call;
  if (row >= exchange.firstRow) return false;
  if (!hasGaps(exchange) || (isTimed && at < exchange.request.at)) return true;
  asked.cannotSee(rule, 'The file does not show whether the task had ended by the time of the request.');
  return false;
}

export const ENDINGS: A2aRuleSet = {
  rules: [SECOND_FINAL_STATE, REVIVED, NOT_REFUSED],
  create() {
    const endings = new WeakMap<Task, Ending>();
    /** The call that first carried each message. An agent may answer a repeat as it did then. */
    const firstSent = new BoundedMap<Asked, string | undefined>(MAX_MESSAGES);
    const messageIdOf = (asked: Asked): string | undefined => member(sentMessage(asked), 'messageId').string;

    /** `code` is absent for a call that succeeded. */
    function checkRefusal(asked: Asked, message: Message, code?: number): void {
      const due = DUE[asked.verb];
      const ending = asked.named && endings.get(asked.named);
      if (!due || !ending || code === due.code) return;
      if (code === undefined) {
        if (asked.verb === 'cancel' && ending.state === 'canceled') return;
        if (isSending(asked) && firstSent.get(messageIdOf(asked)) !== asked) return;
      }
      if (!precedes(ending, asked, NOT_REFUSED)) return;
      // What the task does next follows from this.
      if (code === undefined && asked.verb !== 'subscribe') endings.delete(asked.named!);
      const outcome = code === undefined ? 'succeeded' : `got ${errorName(code)}`;
      const text = `The task was ${ending.state}, so ${asked.call.method} must get ${errorName(due.code)}, and it ${outcome}.`;
      asked.report(
        NOT_REFUSED,
        text,
        message,
        asked.version === '1.0' ? { spec: specLink(due.section) } : {},
      );
    }

    function checkState({ asked, message, event }: Answer, task: Task, state: State): void {
      // In 0.3 it is `final` that ends a stream, so an end may be told first without it.
      const isLast = asked.version === '1.0' || event?.body.get('final').value === true;
      const announcer = event?.name === 'statusUpdate' && isLast ? asked : undefined;
      const ending = endings.get(task);
      if (!ending) {
        const { row, at, exchange } = message;
        if (isFinal(state)) endings.set(task, { state, row, at, isTimed: !isStream(exchange), announcer });
        return;
      }
      const endsAgain =
        isFinal(state) && (state !== ending.state || (announcer && announcer === ending.announcer));
      if (ending.isReported || !(endsAgain || (isUnfinished(state) && precedes(ending, asked, REVIVED))))
        return;
      ending.isReported = true;
      const at = event?.body.get('status').get('state');
      if (endsAgain)
        asked.report(
          SECOND_FINAL_STATE,
          `The task ended twice: first ${ending.state}, then ${state}.`,
          message,
          { at },
        );
      else asked.report(REVIVED, `The task was ${ending.state}, and is now ${state}.`, message, { at });
    }

    return {
      asked(asked) {
        // After a redirect, it is the second request that arrives.
        const isRepeat = firstSent.has(messageIdOf(asked)) && asked.opener.request.follows === undefined;
        if (isSending(asked) && !isRepeat) firstSent.set(messageIdOf(asked), asked);
      },
      answered(answer) {
        const { asked, message, task, state, isFirst } = answer;
        if (isFirst) checkRefusal(asked, message);
        if (task && state) checkState(answer, task, state);
      },
      refused({ asked, message, code, isFirst }) {
        const contextId = member(sentMessage(asked), 'contextId').string;
        const hasOtherFault = asked.isMalformed || (contextId && contextId !== asked.named?.contextId);
        if (isFirst && code !== undefined && NEAR_MISSES.includes(code) && !hasOtherFault)
          checkRefusal(asked, message, code);
      },
    };
  },
};
