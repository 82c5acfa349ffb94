import type { Diagnosis } from '../capture/records';
import { errorText, METHOD_NOT_FOUND } from '../framing/json-rpc';
import { whyUnanswered } from '../model/exchange';
import { diagnosisOf } from '../net/diagnose';
import { explainHiddenSession, explainListFailure } from './explanations';
import type { List } from './lists';
import type { Session } from './session';

const MAX_PAGES = 10_000;

/** Asks for every page of a list; the reader collects the items. Says why if it could not get them all. */
export async function fetchList(
  session: Session,
  list: List,
  isDeclared: boolean,
): Promise<Diagnosis | undefined> {
  const cursors = new Set<string>();
  for (let params: string | undefined; ;) {
    const transfer = session.request(list.method, params, {}, 'brief');
    const reply = await transfer.reply;
    const { exchange } = transfer;
    if (!exchange) return undefined;
    const fail = (reason: string): Diagnosis =>
      diagnosisOf(
        { step: `MCP ${list.method}`, exchange, reply, timedOut: false },
        explainHiddenSession(exchange, session) ?? explainListFailure(list.kind, reason),
      );

    const envelope = reply?.envelope;
    if (envelope?.type === 'error') {
      const isFair = !isDeclared && envelope.error.get('code').number === METHOD_NOT_FOUND;
      return isFair ? undefined : fail(`The server answered: ${errorText(envelope.error)}`);
    }
    if (envelope?.type !== 'result') return fail(whyUnanswered(exchange).reason);
    if (!Array.isArray(envelope.result.get(list.kind).value))
      return fail(`The result has no ${list.kind} array.`);

    const cursor = envelope.result.get('nextCursor').string;
    if (cursor === undefined) return undefined;
    if (cursors.has(cursor))
      return fail('The server gave the same cursor twice, so its pages would never end.');
    if (cursors.size >= MAX_PAGES) return fail(`The server still had more after ${MAX_PAGES} pages.`);
    cursors.add(cursor);
    params = JSON.stringify({ cursor });
  }
}
