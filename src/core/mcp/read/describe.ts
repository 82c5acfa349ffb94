import type { Envelope } from '../../framing/json-rpc';
import type { Json } from '../../json/json';
import { partText } from '../../model/operations/content';
import { counted, joined, shortId } from '../../model/phrases';
import type { Caption } from '../../model/protocol';
import { argumentsText, resultText } from '../../model/summaries';
import { listOf } from '../lists';
import { metaIn } from '../meta';
import { isEmptyResult, needsAnotherRound, taskHandle } from '../results';
import { messageText, resultParts } from './content';
import { questionsIn } from './questions';

/** What a request is about: its tool, prompt or resource. */
export const subjectOf = (params: Json): string | undefined =>
  params.get('name').string ?? params.get('uri').string;

/** Methods that get no card of their own. */
const HOUSEKEEPING =
  /^(initialize|ping|server\/discover|subscriptions\/listen|logging\/setLevel|completion\/complete|.*\/list)$/;

export const cardTitle = (method: string, params: Json): string | undefined =>
  HOUSEKEEPING.test(method) ? undefined : subjectOf(params) || method;

export function describeMcp(envelope: Envelope, answers: string | undefined): Caption | undefined {
  if (envelope.type === 'error') return undefined;
  if (envelope.type === 'result') {
    const label = envelope.result.get('isError').value === true ? 'failed' : 'result';
    return { label, summary: resultSummary(envelope.result, answers) };
  }
  const { method, params } = envelope;
  const name = params.get('name').string;
  return { label: name ? `${method} ${name}` : method, summary: callSummary(method, params) };
}

export function introduceMcp(result: Json): string {
  const server = result.get('serverInfo').exists ? result.get('serverInfo') : metaIn(result, 'serverInfo');
  const revision = result.get('protocolVersion').string ?? result.get('supportedVersions').strings.join(', ');
  const name = [server.get('name').string, server.get('version').string].filter(Boolean).join(' ');
  return joined(name, revision && `MCP ${revision}`);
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
      return argumentsText(params.get('argument'));
    case 'logging/setLevel':
      return params.get('level').string ?? '';
    case 'notifications/cancelled':
      return joined(`request ${params.get('requestId').text}`, params.get('reason').string);
    default: {
      const taskId = params.get('taskId').string;
      return joined(
        params.get('uri').string,
        argumentsText(params.get('arguments')),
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
  if (answers === 'initialize' || answers === 'server/discover')
    return joined(introduceMcp(result), result.get('capabilities').keys.join(', '));
  if (needsAnotherRound(result)) {
    return questionsIn(result.get('inputRequests'))
      .flatMap(({ parts }) => parts.map(partText))
      .join(' · ');
  }
  if (answers === 'elicitation/create')
    return joined(result.get('action').string, argumentsText(result.get('content')));
  const task = taskHandle(result)?.task ?? result;
  const taskId = task.get('taskId').string;
  if (taskId !== undefined) {
    const outcome = task.get('result').exists && contentSummary(task.get('result'));
    return joined(`task ${shortId(taskId)}`, task.get('statusMessage').string, outcome);
  }
  if (isEmptyResult(result)) return 'empty';
  return contentSummary(result);
}

function contentSummary(result: Json): string {
  const parts = resultParts(result);
  return joined(parts.length > 1 && counted(parts.length, 'part'), resultText(partText(parts[0]!)));
}
