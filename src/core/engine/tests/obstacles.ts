/** What must be known before the first call is sent, since it may be a reason to send none. */
import { standInIn } from '../../capture/masking/find-stand-in';
import { Json } from '../../json/json';
import type { Catalog } from '../../model/catalog';
import type { ReplayRequest } from '../../net/client/replay';
import { connectionOf, type EngineContext } from '../context';
import { eachToken, Handles, secretName } from './handles';
import { purposeOf, type Purpose } from './names';
import { stepsOf, type Test } from './types';

export const toolOf = ({ method, params = '{}' }: ReplayRequest): string | undefined =>
  method === 'tools/call' ? Json.parse(params).get('name').string : undefined;

export function purposeIn(context: EngineContext, connection: string, request: ReplayRequest): Purpose {
  const tool = toolOf(request);
  if (tool === undefined) return purposeOf('', request.method !== 'message');
  const listed = connectionOf(context, connection).catalog.tools.find(({ name }) => name === tool);
  return purposeOf(tool, listed?.effect === 'read-only');
}

/** Those of the tools that a test would call. */
export function calledAmong(tools: string[], tests: Test[]): string[] {
  const called = new Set(tests.map(({ request, skipped }) => !skipped && toolOf(request)));
  return [...new Set(tools)].filter((name) => called.has(name));
}

export const destructiveIn = ({ tools }: Catalog): string[] =>
  tools.flatMap(({ name, effect }) => (effect === 'destructive' ? name : []));

export async function destructiveTools(
  context: EngineContext,
  connection: string,
  tests: Test[],
): Promise<string[]> {
  await context.active.get(connection)?.catalogLoading;
  return calledAmong(destructiveIn(connectionOf(context, connection).catalog), tests);
}

export interface NeededSecret {
  /** By `secretName`. Absent if it lies where no value can be put, as in an attached file. */
  name: string | undefined;
  /** The first test that sends it, and the key under which it does. */
  test: string;
  key: string;
}

/** The masked values that the tests send, other than those which the server will have issued by then. */
export function neededSecrets(sessions: Test[][]): NeededSecret[] {
  const known: Record<string, string> = {};
  const needed: NeededSecret[] = [];
  function receive(json: string | undefined): void {
    if (!json || !/MASKED-|~#\d/.test(json) || !Json.tryParse(json)) return;
    eachToken(json, (token, key) => {
      const name = secretName(token, key);
      if (name && /\d$/.test(name)) known[name] = '1';
    });
  }
  function send(json: string | undefined, test: string): void {
    if (!json || !standInIn(json)) return;
    const own: Record<string, string> = {};
    eachToken(json, (token, key) => {
      const name = secretName(token, key);
      if (name && !known[name]) needed.push({ name, test, key });
      if (name) known[name] = own[name] = '1';
    });
    if (standInIn(new Handles(own).carriedInto(json, purposeOf(''))))
      needed.push({ name: undefined, test, key: '' });
  }
  for (const { test, what } of sessions.flatMap((tests) =>
    stepsOf(tests.filter(({ recorded }) => recorded)),
  )) {
    if (what === 'start') send(test.request.params, test.name);
    else if (what === 'end') receive(test.recorded!.result);
    else if (what !== 'asked') {
      receive(what.question);
      send(what.input, test.name);
    }
  }
  return needed;
}
