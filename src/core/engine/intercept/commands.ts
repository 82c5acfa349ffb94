import type { HeldMessage, InterceptRule, Release } from '../../intercept/api';
import { newRuleId, NO_LONGER_HELD } from '../../intercept/hub';
import { NO_TAP, type Hubs } from '../../intercept/hubs';
import { checkRule } from '../../intercept/rule';
import { isObject } from '../../json/values';
import type { Connection } from '../../model/connection';
import { toolOf } from '../../model/filter/filter';
import { isMessage } from '../../model/rows/row-index';
import { httpMethodOf, methodOf } from '../../model/rows/row-method';
import { hostOf } from '../../net/address';
import { StandInGuard } from '../../net/credentials/guard';
import { UsageError } from '../../net/usage-error';
import type { EngineContext } from '../context';
import type { InterceptApi } from '.';
import { connectionOfTap, startsOf, type Starts } from './views';

function hubsOf(context: EngineContext): Hubs {
  const hubs = context.hubs();
  if (!hubs) throw new UsageError(NO_TAP);
  return hubs;
}

function ruleOf(id: string, filter: string, action: string, times: number | undefined): InterceptRule {
  if (typeof filter !== 'string') throw new UsageError('The filter must be text, such as “tool:quote”.');
  checkRule(filter, action, times);
  return { id, filter, action: action as InterceptRule['action'], times };
}

export async function intercept(
  context: EngineContext,
  filter: string,
  action: string,
  times?: number,
): Promise<string> {
  const rule = ruleOf(newRuleId(), filter, action, times);
  await hubsOf(context).addRule(rule);
  return rule.id;
}

const term = (field: string, value: string): string =>
  /[\s"]|^\/.+\/[gims]*$/.test(value) ? `${field}:"${value.replaceAll('"', '*')}"` : `${field}:${value}`;

/** What the tap knows its server by. A name that reads as a connection's number cannot be used. */
function connectionTerm({ record, identity, isProcess }: Connection): string | undefined {
  const name = record.name ?? (isProcess ? identity?.name : undefined) ?? hostOf(new URL(record.address));
  return /^c?\d+$/.test(name) ? undefined : term('conn', name);
}

function filterLike({ model: { rows } }: EngineContext, row: number, hasManyTaps: boolean): string {
  const rowClass = rows.classOf(row);
  const { kind, from, operation, connection } = rowClass;
  if (!isMessage(rowClass)) throw new UsageError('This row is not a message.');
  const method = methodOf(rows, rowClass) ?? httpMethodOf(rowClass);
  const tool = method === 'tools/call' && operation ? toolOf(rows, operation) : undefined;
  const subject = tool
    ? term('tool', tool)
    : method
      ? term('method', method)
      : `dir:${from === 'client' ? 'out' : 'in'}`;
  return [subject, `kind:${kind}`, hasManyTaps && connectionTerm(connection)].filter(Boolean).join(' ');
}

export async function interceptLike(context: EngineContext, row: number): Promise<InterceptRule> {
  const hubs = hubsOf(context);
  const filter = filterLike(context, row, hubs.state.taps.length > 1);
  const existing = hubs.state.rules.find((rule) => rule.filter === filter);
  if (existing) return existing;
  const rule = ruleOf(newRuleId(), filter, 'hold', undefined);
  await hubs.addRule(rule);
  return rule;
}

export const changeIntercept = (
  context: EngineContext,
  id: string,
  filter: string,
  action: string,
  times?: number,
): Promise<void> => hubsOf(context).changeRule(ruleOf(id, filter, action, times));

/** A rule that is gone is no error, since it may have just used up its times. */
export async function removeIntercept(context: EngineContext, id: string): Promise<void> {
  if (typeof id !== 'string') throw new UsageError('Give the id that intercept() resolved to.');
  await hubsOf(context).removeRule(id);
}

export const holdDestructiveTools = (context: EngineContext, isOn: boolean): Promise<void> =>
  hubsOf(context).holdDestructiveTools(isOn);

export async function held(context: EngineContext): ReturnType<InterceptApi['held']> {
  const hubs = context.hubs();
  await hubs?.refresh();
  return (hubs?.state.held ?? []).map(({ id, tap, dir, text }) => ({
    id,
    connection: connectionOfTap(context, tap)?.id ?? tap,
    dir,
    text,
  }));
}

function heldMessage(context: EngineContext, id: string): HeldMessage {
  const message = context.hubs()?.state.held.find((candidate) => candidate.id === id);
  if (!message) throw new UsageError(NO_LONGER_HELD);
  return message;
}

export const heldStarts = (context: EngineContext, id: string): Promise<Starts> =>
  startsOf(context, heldMessage(context, id));

/** What the user wrote for a release, if anything. A script may give any value. */
function writtenIn(how: Release): string | undefined {
  if (how === 'forward' || how === 'drop') return undefined;
  const [[key, value] = [], other] = isObject(how) ? Object.entries<unknown>(how) : [];
  if (!other && (key === 'text' || key === 'reply') && typeof value === 'string') return value;
  if (!other && key === 'result' && isObject(value)) return JSON.stringify(value);
  if (
    !other &&
    key === 'error' &&
    isObject(value) &&
    Number.isInteger(value.code) &&
    typeof value.message === 'string'
  )
    return JSON.stringify(value);
  throw new UsageError(
    'To release a message, give nothing, "drop", { text: string }, { result: object } or { error: { code: integer, message: string } }.',
  );
}

export async function release(context: EngineContext, id: string, how: Release = 'forward'): Promise<void> {
  const written = writtenIn(how);
  const message = heldMessage(context, id);
  if (written !== undefined) {
    const guard = new StandInGuard(
      () => {},
      () => [],
    );
    guard.allowThoseIn(message.text);
    guard.check(written);
  }
  await hubsOf(context).release(id, how);
}
