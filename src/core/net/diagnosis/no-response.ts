/** Picks the explanation for a probe that failed, by its transport and by whether anything came back. */
import type { Diagnosis } from '../../capture/records';
import { causeOf } from '../../model/causes';
import type { Explanation } from '../../model/causes/explanation';
import { HUNG_UP, REFUSED } from '../../model/causes/network-errors';
import { isOnChannel, mayHaveUnreadAnswer, type Exchange } from '../../model/exchanges/exchange';
import { originOf } from '../address';
import { COMPANION_GONE, DEMO_GONE, MOCK_GONE } from '../ports';
import type { Probe, Probes } from '../transport/probes';
import type { Sender } from '../transport/sender';
import { explainBlocked, explainInPage } from './browser';
import { explainProcess } from './process';
import { diagnosisOf, explainAnswer, explainFrameTooLarge } from './responses';
import { diagnoseUnreadable } from './unreadable';

export async function diagnoseProbe(probe: Probe, live: Sender, probes: Probes): Promise<Diagnosis> {
  const unread = [probe, ...probes.made].find(({ exchange }) => mayHaveUnreadAnswer(exchange));
  if (unread) return diagnosisOf(unread, explainFrameTooLarge());
  const unreadable = diagnoseUnreadable(probes.made);
  if (unreadable) return unreadable;
  const { request, response, vantage, carrier } = probe.exchange;
  const pageOrigin = vantage.route === 'direct' ? live.pageOrigin : undefined;
  if (request.channel === 'stdio' || carrier?.request.channel === 'stdio') return diagnoseProcess(probe);
  if (response || isOnChannel(probe.exchange) || probe.timedOutAfter) {
    const explanation = explainAnswer(probe, probes.made, pageOrigin);
    return diagnosisOf(
      probe,
      pageOrigin ? await explainInPage(explanation, probe.exchange, live, probes) : explanation,
    );
  }
  if (!live.trusts(request.url) && !pageOrigin) return diagnosisOf(probe, explainUntrusted(request.url));
  const isBrowsers = pageOrigin && !OWN_FAILURES.has(probe.exchange.close?.reason);
  return diagnosisOf(
    probe,
    isBrowsers ? await explainBlocked(probe, live, probes, pageOrigin) : explainUnreachable(probe.exchange),
  );
}

/** For a server that was connected. `check` is the probe that has just failed to reach it. */
export function diagnoseBreak({ request, close, lastRow }: Exchange, check: Exchange): Diagnosis {
  const reason = check.close?.reason ?? '';
  const isKnown =
    OWN_FAILURES.has(reason) || (causeOf(check) && !REFUSED.test(reason) && !HUNG_UP.test(reason));
  const stopped = {
    title: `Nothing is listening at ${new URL(request.url).host} any more`,
    cause: 'The server has stopped or is starting again, or the network is down.',
    action: 'Start the server, then reconnect. Your inputs and rows stay.',
  };
  const evidence = { step: `${request.method} ${request.url}`, status: close?.reason, row: lastRow };
  return { ...(isKnown ? explainUnreachable(check) : stopped), ...evidence };
}

export function diagnoseProcess({ step, exchange }: Pick<Probe, 'step' | 'exchange'>): Diagnosis {
  const process = exchange.carrier ?? exchange;
  const { close, stderrEnd, lastRow } = process;
  const evidence = { step, status: close?.reason, row: lastRow };
  if (close?.reason === COMPANION_GONE) return { ...evidence, ...NO_COMPANION };
  const body = stderrEnd.replace(/^\s*\n/, '').trimEnd() || undefined;
  return { ...evidence, body, ...explainProcess(process) };
}

const NO_COMPANION: Explanation = {
  title: 'The companion has stopped',
  cause: 'This connection went through it.',
  action: 'Run wirelens again, and open the address that it prints in this tab.',
};

const NO_DEMO: Explanation = {
  title: 'The demo could not be loaded',
  cause: 'Its servers run in this page, and their code did not arrive.',
  action: 'Reload the page, then try the demo again.',
};

const NO_MOCK: Explanation = {
  title: 'This mock is not running',
  cause: 'A mock runs in the tab that started it, until that is reloaded.',
  action: 'Start it again with Mock a file…, under Captures, or with its link.',
};

const OWN_FAILURES = new Map<string | undefined, Explanation>([
  [COMPANION_GONE, NO_COMPANION],
  [DEMO_GONE, NO_DEMO],
  [MOCK_GONE, NO_MOCK],
]);

function explainUntrusted(url: string): Explanation {
  const origin = originOf(url);
  return {
    title: 'The server points to another origin',
    cause: `It names ${origin}, and Wirelens connects only to origins that you named or confirmed.`,
    action: 'If you trust that origin, confirm it to connect again.',
    retry: { label: `Trust ${origin}`, pins: { trustedOrigins: [origin] } },
  };
}

function explainUnreachable(exchange: Exchange): Explanation {
  const { request, close } = exchange;
  const reason = close?.reason ?? 'No reason was given';
  const own = OWN_FAILURES.get(reason);
  if (own) return own;
  const known = causeOf(exchange);
  if (known) return known.cause.includes(reason) ? known : { ...known, cause: `${known.cause} (${reason})` };
  return {
    title: `${new URL(request.url).host} could not be reached`,
    cause: `Wirelens knows no more than the network’s own words: ${reason}.`,
    action: 'Try the address with curl -v, which shows the step that fails, and look at the server’s log.',
  };
}
