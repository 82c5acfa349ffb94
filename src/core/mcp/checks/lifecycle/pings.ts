import type { Side } from '../../../capture/records';
import { isResponse } from '../../../framing/json-rpc';
import { hasGaps } from '../../../model/checks/race';
import type { Rule } from '../../../model/checks/rule';
import { isHttpError, type Call, type Message } from '../../../model/exchanges/exchange';
import { duration } from '../../../model/phrases';
import type { ConductRules } from '../context';
import { isAnonymous } from '../conversations';
import { legacyLink } from '../passages';
import { ANONYMOUS, GAPS, isLegacy, wasSeenToEnd } from '../traffic';

/** The specification names no time, so to miss this one is only a warning. */
const PROMPT_MS = 10_000;
const MAX_WAITING = 100;

const BASE = {
  number: 13,
  side: 'sender',
  scope: '2024-11-05 to 2025-11-25',
  spec: legacyLink('basic/utilities/ping#behavior-requirements'),
} as const;

const RESULT: Rule = {
  ...BASE,
  id: 'mcp-ping-result',
  level: 'error',
  summary: 'A ping gets an empty result.',
  fix: 'Answer ping with "result": {}.',
};

const SLOW: Rule = {
  ...BASE,
  id: 'mcp-ping-slow',
  level: 'warning',
  summary: `A ping is answered promptly, which Wirelens takes to mean within ${PROMPT_MS / 1000} seconds.`,
  fix: 'Answer ping at once, even while other requests are running.',
};

/** Wirelens pings unasked only to learn whether a session still stands. */
const isOwnProbe = ({ exchange, row }: Call): boolean =>
  row === exchange.firstRow && !exchange.request.isObserved && !exchange.operation;

export const PINGS: ConductRules = {
  rules: [RESULT, SLOW],
  create({ report, cannotSee, evidence }) {
    const waiting = new Map<Call, Message>();

    /** The finding stands at the ping, since there may be no answer to put it on. */
    function settle(call: Call, at: number, outcome: string): void {
      const ping = waiting.get(call);
      waiting.delete(call);
      if (!ping || at - ping.at <= PROMPT_MS || isHttpError(ping.exchange)) return;
      if (!isLegacy(evidence.revisionOf(ping.exchange, call))) return;
      if (hasGaps(ping.exchange)) return cannotSee(SLOW, GAPS);
      if (ping.from === 'server' && isAnonymous(ping.exchange)) return cannotSee(SLOW, ANONYMOUS);
      const from: Side = ping.from === 'client' ? 'server' : 'client';
      report(SLOW, `This ping ${outcome} after ${duration(at - ping.at)}.`, {
        row: ping.row,
        exchange: ping.exchange,
        from,
      });
    }

    return {
      notifications: [],
      message(message) {
        const { envelope, call, exchange, at } = message;
        if (call?.method !== 'ping' || isOwnProbe(call)) return;
        if (!isResponse(envelope)) {
          // One that is sent while the server is still starting waits for that too.
          if (waiting.size < MAX_WAITING && evidence.revisionOf(exchange, call)) waiting.set(call, message);
          return;
        }
        settle(call, at, 'was answered only');
        if (isHttpError(exchange) || !isLegacy(evidence.revisionOf(exchange, call))) return;
        if (envelope.type === 'error')
          return report(RESULT, 'A ping got an error, where an empty result is due.', message, {
            at: envelope.error,
          });
        const extra = envelope.result.keys.find((key) => key !== '_meta');
        if (extra !== undefined)
          report(RESULT, 'The result of a ping is not empty.', message, { at: envelope.result.get(extra) });
      },
      closed(exchange) {
        const { at, isContinued } = exchange.close!;
        for (const call of waiting.keys()) {
          if ((call.exchange.carrier ?? call.exchange) !== exchange) continue;
          if (!wasSeenToEnd(exchange) || isContinued) waiting.delete(call);
          else settle(call, at, 'was still unanswered');
        }
      },
    };
  },
};
