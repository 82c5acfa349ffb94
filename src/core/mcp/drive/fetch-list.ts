import type { Diagnosis } from '../../capture/records';
import { errorText, METHOD_NOT_FOUND } from '../../framing/json-rpc';
import { withMembers } from '../../json/text';
import { whyUnanswered } from '../../model/exchanges/unanswered';
import { duration } from '../../model/phrases';
import { diagnosisOf } from '../../net/diagnosis/responses';
import { Probes } from '../../net/transport/probes';
import type { List } from '../lists';
import { explainHiddenSession, explainListFailure } from './explanations';
import type { Session } from './session';

const MAX_PAGES = 10_000;

/** Asks for every page of a list; the reader collects the items. Says why if it could not get them all. */
export async function fetchList(
  session: Session,
  list: List,
  isOwed: boolean,
): Promise<Diagnosis | undefined> {
  const cursors = new Set<string>();
  for (let params: string | undefined; ;) {
    const transfer = session.request(list.method, params, {}, 'brief');
    const probe = await new Probes(session.live).attempt(`MCP ${list.method}`, transfer);
    if (!probe || (transfer.wasClosed && !probe.timedOutAfter && !probe.reply)) return undefined;
    const { exchange, reply, timedOutAfter } = probe;
    const fail = (reason: string): Diagnosis =>
      diagnosisOf(
        probe,
        explainHiddenSession(exchange, exchange, session) ?? explainListFailure(list.kind, reason),
      );

    const envelope = reply?.envelope;
    if (envelope?.type === 'error') {
      const isFair = !isOwed && envelope.error.get('code').number === METHOD_NOT_FOUND;
      return isFair ? undefined : fail(`The server answered: ${errorText(envelope.error)}`);
    }
    if (timedOutAfter) return fail(`No answer came within ${duration(timedOutAfter)}.`);
    if (envelope?.type !== 'result') return fail(whyUnanswered(exchange).reason);
    if (!Array.isArray(envelope.result.get(list.member).value)) {
      return list.kind === 'templates' ? undefined : fail(`The result has no ${list.member} array.`);
    }

    // It should be a string, but whatever it is, only the server has to understand it.
    const next = envelope.result.get('nextCursor');
    if (!next.exists || next.value === false) return undefined;
    const cursor = next.text;
    if (cursors.has(cursor))
      return fail('The server gave the same cursor twice, so its pages would never end.');
    if (cursors.size >= MAX_PAGES) return fail(`The server still had more after ${MAX_PAGES} pages.`);
    cursors.add(cursor);
    params = withMembers('{}', { cursor });
  }
}
