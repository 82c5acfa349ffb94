import type { Diagnosis } from '../../capture/connection-records';
import { sessionIn } from '../../capture/headers';
import type { Exchange } from '../../model/exchanges/exchange';
import { isUnfinished } from '../../model/operations/states';
import type { Loss } from '../../net/client/driver';
import { diagnosisOf, explainFrameTooLarge, type Explanation } from '../../net/diagnosis/responses';
import { Probes } from '../../net/transport/probes';
import { confirmsRefusal, refusalIn } from '../session-gone';
import { explainCarrierGone, explainSessionGone } from './explanations';
import type { Session } from './session';

/** Calls `onLost` when the session that was just opened is over: its carrier has closed, or the server has forgotten it. */
export function watchSession(session: Session, onLost: (loss: Loss) => void): void {
  const { live, transport, sessionId } = session;
  const evidence = (exchange: Exchange): Parameters<typeof diagnosisOf>[0] => ({
    step: exchange.call?.method ?? 'Listening',
    exchange,
    reply: undefined,
  });

  let isAsking = false;
  async function onEnded(exchange: Exchange): Promise<void> {
    const isOurs = sessionId !== undefined && sessionIn(exchange.request.headers) === session.sessionId;
    const refusal = isOurs ? refusalIn(exchange) : undefined;
    if (!refusal) return;
    if (!refusal.isConclusive) {
      // If the session has never served a request, a refused ping would prove nothing about it.
      if (isAsking || session.servedSessionId !== sessionId) return;
      isAsking = true;
      const ping = await new Probes(live).attempt(
        'MCP ping',
        session.request('ping', undefined, {}, 'brief'),
      );
      isAsking = false;
      if (!ping || session.onEnded !== listener || !confirmsRefusal(ping.exchange, refusal)) return;
    }
    onLost({ diagnosis: diagnosisOf(evidence(exchange), explainSessionGone()) });
  }
  const listener = (exchange: Exchange): void => void onEnded(exchange);
  session.onEnded = listener;
  void transport.carrier?.ended.then((exchange) => {
    if (!exchange || transport.carrier!.wasClosed || live.isClosed) return;
    const explained = (why: Explanation): Diagnosis => ({
      ...diagnosisOf(evidence(exchange), why),
      body: undefined,
    });
    // An automatic reconnect might only bring the same oversized frame again.
    if (exchange.isPartlyRead) onLost({ diagnosis: explained(explainFrameTooLarge()), needsUser: true });
    else
      onLost(
        transport.diagnoseEnd?.(exchange) ?? {
          diagnosis: explained(explainCarrierGone(exchange.close?.reason)),
        },
      );
  });
}

/** Marks the unfinished work of a conversation that is over. */
export function giveUpOperations({ live }: Session): void {
  for (const operation of live.recorder.model.operations.values()) {
    if (operation.connection !== live.connection.id || !isUnfinished(operation.state)) continue;
    live.note(
      'not sent again',
      'Its session is gone, and the work may or may not have been done.',
      { operation: operation.id },
      'operation-lost',
    );
  }
}
