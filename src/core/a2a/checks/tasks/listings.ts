/** Rules on a task's history, and on lists of tasks. */
import type { Json } from '../../../json/json';
import { isObject } from '../../../json/values';
import { counted } from '../../../model/phrases';
import { member } from '../../member';
import { isSending, paramOf } from '../call';
import type { A2aRuleSet, ResultReply, CheckedCall } from '../context';
import { sections, type A2aRule } from '../rule';

const HISTORY_TOO_LONG: A2aRule = {
  id: 'a2a-history-too-long',
  number: 31,
  level: 'error',
  side: 'server',
  summary: 'A task’s history is no longer than the historyLength that was asked for.',
  fix: 'Keep only that many of the latest messages, and none for 0.',
  ...sections('322-sendmessageconfiguration'),
};

const HISTORY_UNWANTED: A2aRule = {
  id: 'a2a-history-unwanted',
  number: 31,
  level: 'warning',
  side: 'server',
  summary: 'For a historyLength of 0, a task has no history member, not even an empty one.',
  fix: 'Treat 0 differently from unset, and leave the member out for 0.',
  ...sections('324-history-length-semantics'),
};

const PAGE_TOKEN: A2aRule = {
  id: 'a2a-list-page-token',
  number: 33,
  level: 'error',
  side: 'server',
  summary: 'A list of tasks always has a nextPageToken.',
  fix: 'Write an empty string on the last page, though proto JSON would leave it out.',
  ...sections('314-list-tasks'),
};

const LIST_ORDER: A2aRule = {
  id: 'a2a-list-order',
  number: 33,
  level: 'error',
  side: 'server',
  summary: 'A list of tasks has the newest status first.',
  fix: 'Sort by the timestamp of the status, descending.',
  ...sections('314-list-tasks'),
};

const LIST_ARTIFACTS: A2aRule = {
  id: 'a2a-list-artifacts',
  number: 33,
  level: 'error',
  side: 'server',
  summary: 'Listed tasks have no artifacts member unless includeArtifacts is true.',
  fix: 'Leave the member out altogether: neither an empty array nor null will do.',
  ...sections('314-list-tasks'),
};

function historyLimit(call: CheckedCall): number | undefined {
  const configured = member(call.params.get('configuration'), 'historyLength');
  const given = isSending(call) ? (configured.string ?? configured.text) : paramOf(call, 'historyLength');
  return /^\d+$/.test(given ?? '') ? Number(given) : undefined;
}

function checkHistory({ call, message }: ResultReply, tasks: Json[]): void {
  const limit = call.verb === 'cancel' || call.verb === 'subscribe' ? undefined : historyLimit(call);
  if (limit === undefined) return;
  const histories = tasks.map((task) => task.get('history'));
  const long = histories.find(({ items }) => items.length > limit);
  const empty = limit === 0 && histories.find(({ exists }) => exists);
  if (long) {
    const text = `The history has ${counted(long.items.length, 'message')}, but historyLength is ${limit}.`;
    call.report(HISTORY_TOO_LONG, text, message, { at: long });
  } else if (empty)
    call.report(HISTORY_UNWANTED, 'historyLength is 0, but the task has a history member.', message, {
      at: empty,
    });
}

function checkList({ call, message, result }: ResultReply, tasks: Json[]): void {
  // Protobuf has no way to send an empty token.
  if (!call.binding.protobuf && !member(result, 'nextPageToken').exists)
    call.report(PAGE_TOKEN, 'The list has no nextPageToken.', message, { at: result.get('nextPageToken') });

  const stamps = tasks
    .map((task) => task.get('status').get('timestamp'))
    // Without a zone, the reading would depend on the machine.
    .filter(({ string }) => /(Z|[+-]\d\d:\d\d)$/.test(string ?? ''));
  const timeOf = (stamp: Json | undefined): number => Date.parse(stamp?.string ?? '');
  const newer = stamps.find((stamp, index) => timeOf(stamp) > timeOf(stamps[index - 1]));
  const misordered = 'This task has a newer status than one listed before it.';
  if (newer) call.report(LIST_ORDER, misordered, message, { at: newer });

  const included = paramOf(call, 'includeArtifacts') ?? call.query.get('include_artifacts') ?? 'false';
  const at = tasks.map((task) => task.get('artifacts')).find(({ value }) => value !== undefined);
  const unwanted = 'A listed task has an artifacts member, which was not asked for.';
  if (at && included === 'false') call.report(LIST_ARTIFACTS, unwanted, message, { at });
}

export const LISTINGS: A2aRuleSet = {
  rules: [HISTORY_TOO_LONG, HISTORY_UNWANTED, PAGE_TOKEN, LIST_ORDER, LIST_ARTIFACTS],
  create: () => ({
    result(reply) {
      const { call, event, result } = reply;
      if (event?.name === 'task') checkHistory(reply, [event.body]);
      // A result that is no object has a finding already.
      if (call.verb !== 'list' || !isObject(result.value)) return;
      const tasks = result.get('tasks').items;
      checkHistory(reply, tasks);
      checkList(reply, tasks);
    },
  }),
};
