/** What a stream holds, in what order, and when it ends. */
import { hasGaps } from '../../../model/checks/race';
import type { Place } from '../../../model/checks/rule';
import { isStream, isSuccess, type Call, type Exchange } from '../../../model/exchanges/exchange';
import { isActive, isFinal, isWaiting, type State } from '../../../model/operations/states';
import { duration } from '../../../model/phrases';
import type { AgentEvent } from '../../events';
import { member } from '../../member';
import { CANCEL_STREAM, STREAM_END } from '../../methods';
import type { A2aRuleSet, Answer, Asked, Task } from '../check';
import { isStreamed } from '../inquiry';
import { specLink } from '../rule';
import { MISSING_EVENTS } from '../sight';
import * as rules from './stream-rules';

/** Far longer than any network keeps a close behind the last event. */
const CLOSING_PATIENCE_MS = 5000;

const NAMES: Record<AgentEvent['name'], string> = {
  task: 'a Task',
  message: 'a Message',
  statusUpdate: 'a status update',
  artifactUpdate: 'an artifact update',
};

interface Stream {
  asked: Asked;
  opening?: AgentEvent['name'];
  task?: Task | undefined;
  state?: State | undefined;
  /** When it had said all that it may. */
  doneAt?: number;
  /** It has gone on past that point, or has failed. Whatever follows is part of the same trouble. */
  isBroken?: boolean;
}

function checkOpening({ asked, message }: Answer, { name, body }: AgentEvent): void {
  const isSubscription = asked.verb === 'subscribe';
  if (name === 'task' || (name === 'message' && !isSubscription)) return;
  if (hasGaps(message.exchange)) return asked.cannotSee(rules.OPENING, MISSING_EVENTS);
  const text = `The stream opens with ${NAMES[name]}, and not with a Task${isSubscription ? '' : ' or a Message'}.`;
  asked.report(rules.OPENING, text, message, {
    at: body,
    spec: isSubscription ? specLink('316-subscribe-to-task') : undefined,
  });
}

function checkSequel(
  stream: Stream,
  { asked, message, state, task }: Answer,
  { name, body }: AgentEvent,
): void {
  if (stream.doneAt !== undefined) {
    // A closing snapshot is allowed, and a second end has a rule of its own.
    if (stream.opening !== 'message' && isFinal(state ?? 'unknown')) return;
    stream.isBroken = true;
    if (stream.opening === 'message')
      asked.report(
        rules.AFTER_MESSAGE,
        `The stream opened with a Message, and goes on with ${NAMES[name]}.`,
        message,
        { at: body },
      );
    else
      asked.report(
        rules.AFTER_END,
        `The task is ${stream.state}, and the stream goes on with ${NAMES[name]}.`,
        message,
        { at: body },
      );
  } else if (name === 'message') {
    stream.isBroken = true;
    asked.report(rules.STRAY_EVENT, 'A Message came in the stream of a task.', message, { at: body });
  } else if (task && stream.task && task.id !== stream.task.id) {
    stream.isBroken = true;
    const at = member(body, name === 'task' ? 'id' : 'taskId');
    asked.report(rules.STRAY_EVENT, 'This event is about another task than its stream is.', message, {
      at,
      compared: [stream.task.id],
    });
  } else if (name === 'task' && stream.opening === 'task' && state && !isFinal(state) && !isWaiting(state))
    asked.report(rules.TASK_REPEATED, 'The Task came again in the middle of its stream.', message, {
      at: body,
    });
}

function checkEnd(
  { asked, opening, state, doneAt, isBroken }: Stream,
  isByServer: boolean,
  at: number,
  place: Place,
): void {
  if (isBroken || asked.isGarbled || place.exchange.isPartlyRead) return;
  const report = (rule: typeof rules.OPENING, text: string): void =>
    hasGaps(place.exchange) ? asked.cannotSee(rule, MISSING_EVENTS) : asked.report(rule, text, place);
  if (doneAt !== undefined && at - doneAt > CLOSING_PATIENCE_MS) {
    const last = opening === 'message' ? 'its Message' : 'the end of its task';
    report(rules.LEFT_OPEN, `The stream was still open ${duration(at - doneAt)} after ${last}.`);
  } else if (isByServer && opening === undefined)
    report(rules.OPENING, 'The stream ended without a single event.');
  else if (isByServer && state && isActive(state))
    report(rules.ENDED_EARLY, `The agent ended the stream while the task was ${state}.`);
}

export const STREAMS: A2aRuleSet = {
  rules: Object.values(rules),
  create({ calls }) {
    const open = new Map<Call, Stream>();

    function end(call: Call | undefined, isByServer: boolean, at: number, place: Place): void {
      const stream = call && open.get(call);
      if (stream && open.delete(call)) checkEnd(stream, isByServer, at, place);
    }

    function closed(exchange: Exchange): void {
      const { by, at } = exchange.close!;
      const place: Place = { row: exchange.lastRow, exchange, from: 'server' };
      if (!exchange.isCarrier)
        return end(exchange.call, by === 'server' && isSuccess(exchange) && isStream(exchange), at, place);
      // A socket that closes takes its streams along, for reasons that are none of theirs.
      for (const call of open.keys()) if (call.exchange.carrier === exchange) end(call, false, at, place);
    }

    return {
      closed,
      asked(asked) {
        if (isStreamed(asked) && asked.version === '1.0') open.set(asked.call, { asked });
      },
      answered(answer) {
        const { asked, event, state, task, message, isFirst } = answer;
        if (isFirst && asked.isAssumed && isStreamed(asked)) open.set(asked.call, { asked });
        const stream = open.get(asked.call);
        if (!stream || !event || stream.isBroken) return;
        if (stream.opening) checkSequel(stream, answer, event);
        else if (!asked.isGarbled) checkOpening(answer, event);
        stream.opening ??= event.name;
        stream.task ??= task;
        if (stream.doneAt !== undefined) return;
        stream.state = state ?? stream.state;
        if (stream.opening === 'message' || isFinal(state ?? 'unknown')) stream.doneAt = message.at;
      },
      refused({ asked }) {
        open.delete(asked.call);
      },
      envelope(message) {
        const { envelope, exchange, at } = message;
        if (envelope.type !== 'notification' || ![STREAM_END, CANCEL_STREAM].includes(envelope.method))
          return;
        const call = calls.find('client', envelope.params.get('id'), exchange);
        end(call, envelope.method === STREAM_END, at, message);
      },
    };
  },
};
