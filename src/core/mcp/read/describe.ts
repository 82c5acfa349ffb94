import { errorText, type Envelope } from '../../framing/json-rpc';
import type { Json } from '../../json/json';
import { partText } from '../../model/operations/content';
import { counted, joined, oneLine, shortId } from '../../model/phrases';
import type { Caption } from '../../model/protocol';
import { listOf } from '../lists';
import { isEmptyResult, needsAnotherRound, taskHandle } from '../results';
import { messageText, resultParts } from './content';
import { questionsIn } from './questions';

/** `sku=VLV-220 qty=480` */
const pairs = (object: Json): string =>
  object.keys
    .slice(0, 12)
    .map((key) => `${key}=${oneLine(object.get(key).string ?? object.get(key).text, 60)}`)
    .join(' ');

/** What a request is about: its tool, prompt or resource. */
export const subjectOf = (params: Json): string | undefined =>
  params.get('name').string ?? params.get('uri').string;

export function describeMcp(envelope: Envelope, answers: string | undefined): Caption | undefined {
  if (envelope.type === 'error') {
    if (answers !== 'server/discover') return undefined;
    return {
      label: 'error',
      summary: joined('Expected if this server predates server/discover', errorText(envelope.error)),
    };
  }
  if (envelope.type === 'result')
    return { label: 'result', summary: resultSummary(envelope.result, answers) };
  return { label: envelope.method, summary: callSummary(envelope.method, envelope.params) };
}

function callSummary(method: string, params: Json): string {
  switch (method) {
    case 'initialize':
      return `offers ${params.get('protocolVersion').string ?? 'no version'}`;
    case 'notifications/progress': {
      const total = params.get('total');
      const outOf = total.number === undefined ? '' : ` / ${total.text}`;
      return joined(params.get('progress').text + outOf, messageText(params));
    }
    case 'notifications/message':
      return joined(params.get('level').string, messageText(params));
    case 'subscriptions/listen':
    case 'notifications/subscriptions/acknowledged':
      return params.get('notifications').keys.join(', ');
    case 'completion/complete':
      return pairs(params.get('argument'));
    case 'logging/setLevel':
      return params.get('level').string ?? '';
    case 'notifications/cancelled':
      return joined(`request ${params.get('requestId').text}`, params.get('reason').string);
    default: {
      const taskId = params.get('taskId').string;
      return joined(
        [subjectOf(params), pairs(params.get('arguments'))].filter(Boolean).join(' '),
        taskId && `task ${shortId(taskId)}`,
        params.get('statusMessage').string,
        params.get('inputResponses').exists && `answers ${params.get('inputResponses').keys.join(', ')}`,
        params.get('cursor').exists && 'next page',
        messageText(params),
      );
    }
  }
}

function resultSummary(result: Json, answers: string | undefined): string {
  const list = listOf(answers);
  if (list) {
    const count = counted(result.get(list.member).items.length, list.kind.slice(0, -1));
    return joined(count, result.get('nextCursor').exists && 'more to come');
  }
  if (answers === 'initialize' || answers === 'server/discover') {
    const versions = result.get('supportedVersions').items.map((item) => item.string);
    const revision = result.get('protocolVersion').string ?? versions.join(', ');
    return joined(revision, result.get('capabilities').keys.join(', '));
  }
  if (needsAnotherRound(result)) {
    return questionsIn(result.get('inputRequests'))
      .flatMap(({ parts }) => parts.map(partText))
      .join(' · ');
  }
  if (answers === 'elicitation/create')
    return joined(result.get('action').string, pairs(result.get('content')));
  const task = taskHandle(result)?.task ?? result;
  const taskId = task.get('taskId').string;
  if (taskId !== undefined) return joined(`task ${shortId(taskId)}`, task.get('statusMessage').string);
  if (isEmptyResult(result)) return 'empty';
  return joined(result.get('isError').value === true && 'tool error', partText(resultParts(result)[0]!));
}
