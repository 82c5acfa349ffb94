/** Rules on what a stream holds, in what order, and when it ends. */
import { ALL_MESSAGES, type Need } from '../../../model/checks/evidence';
import { ONLY_DESCRIBED, type Place } from '../../../model/checks/rule';
import { isProvisional, isStream, isSuccess } from '../../../model/exchanges/exchange';
import { isActive, isFinal, isWaiting, type State } from '../../../model/operations/states';
import { duration } from '../../../model/phrases';
import { taskIdMember, type AgentEvent } from '../../events';
import { isStreamed } from '../call';
import type { A2aRuleSet, ResultReply, CheckedCall, Task } from '../context';
import { sections, specLink, type A2aRule } from '../rule';

const SECTION = '312-send-streaming-message';

const OPENING: A2aRule = {
  id: 'a2a-stream-opening',
  number: 22,
  level: 'error',
  side: 'server',
  summary: 'The stream of a message opens with a Task or a Message, and a subscription with a Task.',
  fix: 'Send the current task before any update, also when a message continues it.',
  needs: [ALL_MESSAGES],
  ...sections(SECTION),
};

const AFTER_MESSAGE: A2aRule = {
  id: 'a2a-event-after-message',
  number: 23,
  level: 'error',
  side: 'server',
  summary: 'A stream that opens with a Message holds nothing else.',
  fix: 'To answer in pieces, open with a Task and send artifact updates.',
  ...sections(SECTION),
};

const STRAY_EVENT: A2aRule = {
  id: 'a2a-stream-stray-event',
  number: 24,
  level: 'error',
  side: 'server',
  summary: 'After its Task, a stream holds only status and artifact updates for that task.',
  fix: 'Put a message in the status of an update, and give every update the id of the stream’s task.',
  ...sections(SECTION),
};

const TASK_REPEATED: A2aRule = {
  id: 'a2a-stream-task-repeated',
  number: 24,
  level: 'error',
  side: 'server',
  summary: 'A stream repeats its Task only as its last event.',
  fix: 'Send a status update when the state changes.',
  ...sections(SECTION),
};

const AFTER_END: A2aRule = {
  id: 'a2a-event-after-end',
  number: 25,
  level: 'error',
  side: 'server',
  summary: 'No update follows a terminal state in a stream.',
  fix: 'Send the artifacts first and the terminal status last, then close the stream.',
  ...sections(SECTION),
};

const LEFT_OPEN: A2aRule = {
  id: 'a2a-stream-left-open',
  number: 25,
  level: 'error',
  side: 'server',
  summary: 'A stream closes after a terminal state, or after its one Message.',
  fix: 'End the response there. On a socket, send ws/StreamEnd.',
  needs: [ALL_MESSAGES],
  ...sections(SECTION),
};

const ENDED_EARLY: A2aRule = {
  id: 'a2a-stream-ended-early',
  number: 25,
  level: 'note',
  side: 'server',
  summary: 'An agent keeps a stream open until the task has ended or waits for the client.',
  fix: 'Send a terminal or interrupted status before the run returns, and check the time limits of any proxy.',
  caveat: ONLY_DESCRIBED,
  needs: [ALL_MESSAGES],
  ...sections('117-streaming'),
};

/** Far longer than any network delays a close after the last event. */
const MAX_CLOSE_DELAY_MS = 5000;

const READ_TO_END: Need = {
  isMet: ({ isPartlyRead }) => !isPartlyRead,
  reason: 'Wirelens did not read the stream to its end.',
};

const NAMES: Record<AgentEvent['name'], string> = {
  task: 'a Task',
  message: 'a Message',
  statusUpdate: 'a status update',
  artifactUpdate: 'an artifact update',
};

interface Stream {
  opening?: AgentEvent['name'];
  task?: Task | undefined;
  state?: State | undefined;
  /** When it sent its Message or a terminal state, after which it must close. */
  doneAt?: number;
  /** Reports the Task that came again, once another event shows that it was not the last. */
  reportRepeat?: (() => void) | undefined;
  /** It has broken a rule, and whatever follows is part of the same fault. */
  isBroken?: boolean;
}

function checkOpening({ call, message }: ResultReply, { name, body }: AgentEvent): void {
  const isSubscription = call.verb === 'subscribe';
  if (name === 'task' || (name === 'message' && !isSubscription)) return;
  const text = `The stream opens with ${NAMES[name]}, and not with a Task${isSubscription ? '' : ' or a Message'}.`;
  const spec = isSubscription ? specLink('316-subscribe-to-task') : undefined;
  call.report(OPENING, text, message, { at: body, spec });
}

function checkLaterEvent(stream: Stream, { call, message, task }: ResultReply, event: AgentEvent): void {
  const { name, body, state } = event;
  stream.reportRepeat?.();
  stream.reportRepeat = undefined;
  if (stream.opening === 'message') {
    stream.isBroken = true;
    const text = `The stream opened with a Message, but goes on with ${NAMES[name]}.`;
    call.report(AFTER_MESSAGE, text, message, { at: body });
  } else if (stream.doneAt !== undefined) {
    // A closing Task is allowed, and a second terminal state has a rule of its own.
    if (event.endsTask) return;
    stream.isBroken = true;
    const text = `The task is ${stream.state}, but the stream goes on with ${NAMES[name]}.`;
    call.report(AFTER_END, text, message, { at: body });
  } else if (name === 'message') {
    stream.isBroken = true;
    call.report(STRAY_EVENT, 'A Message came in the stream of a task.', message, { at: body });
  } else if (task && stream.task && task.id !== stream.task.id) {
    stream.isBroken = true;
    const text = 'This event has a different task id from the rest of its stream.';
    call.report(STRAY_EVENT, text, message, { at: taskIdMember(name, body), compared: [stream.task.id] });
  } else if (name === 'task' && stream.opening === 'task' && state && !isFinal(state) && !isWaiting(state))
    stream.reportRepeat = () =>
      call.report(TASK_REPEATED, 'The Task came again in the middle of its stream.', message, { at: body });
}

export const STREAMS: A2aRuleSet = {
  rules: [OPENING, AFTER_MESSAGE, STRAY_EVENT, TASK_REPEATED, AFTER_END, LEFT_OPEN, ENDED_EARLY],
  create() {
    const open = new Map<CheckedCall, Stream>();

    function checkEnd(call: CheckedCall, isByServer: boolean, at: number, place: Place): void {
      const stream = open.get(call);
      open.delete(call);
      if (!stream || stream.isBroken || call.hasUnreadReply) return;
      const { opening, state, doneAt } = stream;
      const report = (rule: A2aRule, text: string): void =>
        call.report(rule, text, place, { needs: [READ_TO_END] });
      if (doneAt !== undefined && call.exchange.pauses.listened(doneAt, at) > MAX_CLOSE_DELAY_MS) {
        const last = opening === 'message' ? 'its Message' : 'the end of its task';
        report(LEFT_OPEN, `The stream was still open ${duration(at - doneAt)} after ${last}.`);
      } else if (isByServer && opening === undefined)
        report(OPENING, 'The stream ended without a single event.');
      else if (isByServer && state && isActive(state))
        report(ENDED_EARLY, `The agent ended the stream while the task was ${state}.`);
    }

    return {
      request(call) {
        if (isStreamed(call) && call.version === '1.0') open.set(call, {});
      },
      result(reply) {
        const { call, event, task, message, isFirst } = reply;
        if (isFirst && call.isInferred && isStreamed(call)) open.set(call, {});
        const stream = open.get(call);
        if (!stream || !event || stream.isBroken) return;
        if (stream.opening) checkLaterEvent(stream, reply, event);
        else if (!call.hasUnreadReply) checkOpening(reply, event);
        stream.opening ??= event.name;
        stream.task ??= task;
        if (stream.doneAt !== undefined) return;
        stream.state = event.state ?? stream.state;
        if (stream.opening === 'message' || event.endsTask) stream.doneAt = message.at;
      },
      error({ call }) {
        open.delete(call);
      },
      streamEnd(call, message) {
        checkEnd(call, message.from === 'server', message.at, message);
      },
      closed(exchange, own) {
        const { by, at } = exchange.close!;
        const place: Place = { row: exchange.lastRow, exchange, from: 'server' };
        const wasStream = isSuccess(exchange) && isStream(exchange) && !isProvisional(exchange);
        if (own) checkEnd(own, by === 'server' && wasStream, at, place);
        // A socket that closes ends its streams too, but that is no fault of theirs.
        else if (exchange.isCarrier)
          for (const call of open.keys())
            if (call.exchange.carrier === exchange) checkEnd(call, false, at, place);
      },
    };
  },
};
