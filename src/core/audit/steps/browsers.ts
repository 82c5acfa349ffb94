/** Does the server refuse another site's page, and can a browser client of one's own reach it? */
import { headerValue } from '../../capture/headers';
import type { Header } from '../../capture/records';
import type { ReportDetails } from '../../model/checks/rule';
import { isSuccess } from '../../model/exchanges/exchange';
import { isLocalNetwork } from '../../net/address';
import { preflightFor, whyPreflightRefuses } from '../../net/transport/preflight';
import { answerText, isRefusal, type Answer } from '../prober';
import { RULES, SOCKET_ORIGIN } from '../rules';
import type { Audit, AuditTarget, Step } from '../target';
import { measured, notObservable } from '../verdict';

/** A reserved name that no site can have. It is only sent as a header's value, and never dialled. */
const FOREIGN_SITE = 'https://wirelens-audit.invalid';
/** Outside a browser, stands for a page under development. */
const LOCAL_PAGE = 'http://localhost:7319';
const NEEDS_COMPANION = 'A page can neither set Origin nor see a preflight. Audit through the companion.';
const NOT_FOR_PAGES = 'No page can speak gRPC, so this was not tried.';

const isGrpc = ({ identity }: AuditTarget): boolean => identity.transport === 'grpc';

const responseHeader = ({ exchange }: Answer, name: string): string | undefined =>
  headerValue(exchange.response?.headers, name);

const FOR_A2A: ReportDetails = { level: 'note', caveat: 'MCP forbids this, but A2A does not.' };

function weightOfAdmitting({ identity: { protocol, transport }, url }: AuditTarget): ReportDetails {
  if (transport === 'websocket') return { level: 'warning', spec: SOCKET_ORIGIN };
  if (protocol === 'a2a') return FOR_A2A;
  if (isLocalNetwork(new URL(url))) return {};
  const caveat = 'A server MUST validate Origin, but a public one may admit every site on purpose.';
  return { level: 'warning', caveat };
}

export const ORIGIN: Step = {
  topic: 'origin',
  plan: ({ target, isInBrowser }) =>
    isInBrowser || isGrpc(target) ? [] : [`${target.firstRequest}, with Origin: ${FOREIGN_SITE}`],
  async run(audit) {
    const { target, callers, own, isInBrowser } = audit;
    if (isGrpc(target)) return notObservable(NOT_FOR_PAGES);
    if (isInBrowser) return notObservable(NEEDS_COMPANION);
    const foreign = await audit.connectBriefly({
      ...callers.user,
      origin: FOREIGN_SITE,
      purpose: 'from a foreign Origin',
    });
    const what = target.identity.transport === 'websocket' ? 'A WebSocket upgrade' : 'A request';
    if (foreign.outcome !== 'accepted') {
      const reason = `${what} from ${FOREIGN_SITE} got ${answerText(foreign)}.`;
      if (!isRefusal(foreign) || own.outcome !== 'accepted') return notObservable(reason, foreign);
      const { protocol, transport, version } = target.identity;
      const needs403 = protocol === 'mcp' && transport === 'streamable-http' && version >= '2025-11-25';
      if (needs403 && foreign.exchange.response?.status !== 403)
        audit.report(RULES.originStatus, `${reason} It must get 403.`, foreign.exchange, {
          header: 'Origin',
        });
      return measured('yes', reason, foreign);
    }
    const reason = `${what} from ${FOREIGN_SITE} was served.`;
    audit.report(RULES.foreignOrigin, reason, foreign.exchange, {
      ...weightOfAdmitting(target),
      header: 'Origin',
    });
    const header = 'Access-Control-Allow-Credentials';
    if (
      responseHeader(foreign, 'access-control-allow-origin') === FOREIGN_SITE &&
      responseHeader(foreign, header) === 'true'
    )
      audit.report(
        RULES.corsCredentials,
        'Any site’s page may call with the user’s cookies, and read the answer.',
        foreign.exchange,
        { header, ...(target.identity.protocol === 'a2a' && FOR_A2A) },
      );
    return measured('no', reason, foreign);
  },
};

export const CORS: Step = {
  topic: 'cors',
  plan: ({ target, isInBrowser, callers }) =>
    isInBrowser || isGrpc(target) || target.identity.transport === 'websocket'
      ? []
      : [
          'A CORS preflight, as a page would send it',
          `If that passes: ${target.firstRequest} with the page’s Origin${callers.nobody ? ', with and without your credential' : ''}`,
        ],
  async run(audit) {
    const { target, callers, prober, own, isInBrowser } = audit;
    if (target.identity.transport === 'websocket') return undefined;
    if (isGrpc(target)) return notObservable(NOT_FOR_PAGES);
    if (isInBrowser) return notObservable(NEEDS_COMPANION);
    const origin = prober.live.pageOrigin ?? LOCAL_PAGE;
    const session: Header[] =
      own.handle && target.noun === 'session' && !own.handle.isInUrl ? [['Mcp-Session-Id', '']] : [];
    const headers = [
      ...target.clientHeaders,
      ...session,
      ...callers.user.userHeaders.filter(([name]) => !/^cookie$/i.test(name)),
    ];
    const asked = preflightFor({ method: 'POST', url: own.exchange.request.url, headers }, origin);
    const preflight = await prober.ask({ ...callers.user, purpose: 'a CORS preflight' }, asked);
    const { response } = preflight.exchange;
    if (!response || response.status >= 500)
      return notObservable(`The preflight got ${answerText(preflight)}.`, preflight);

    const admits = (answer: Answer): boolean =>
      ['*', origin].includes(responseHeader(answer, 'access-control-allow-origin') ?? '');
    if (!admits(preflight) || !isSuccess(preflight.exchange)) {
      const reason = `A page at ${origin} cannot reach the server: its preflight got ${answerText(preflight)}${admits(preflight) ? '' : ', which does not admit that origin'}.`;
      audit.report(RULES.corsAbsent, reason, preflight.exchange);
      return measured('closed to pages', reason, preflight);
    }
    const answers = await asPage(audit, origin);
    if (answers[0]!.outcome !== 'accepted')
      return notObservable(
        `A request with the page’s Origin got ${answerText(answers[0]!)}.`,
        preflight,
        answers[0],
      );
    const faults = [
      { answer: preflight, text: whyPreflightRefuses(response, 'POST', headers, origin) },
      ...answers.map((answer) => ({
        answer,
        text: admits(answer) ? hiddenHeader(answer) : unreadable(answer),
      })),
    ].filter(({ text }) => text !== undefined);
    for (const { answer, text } of faults) audit.report(RULES.corsIncomplete, text!, answer.exchange);
    const evidence = [preflight, ...answers];
    return faults.length > 0
      ? measured('no', faults.map(({ text }) => text).join(' '), evidence)
      : measured(
          'yes',
          `A page at ${origin} may send ${target.firstRequest}, and read the response’s headers.`,
          evidence,
        );
  },
};

async function asPage(audit: Audit, origin: string): Promise<Answer[]> {
  const { user, nobody } = audit.callers;
  const answers = [await audit.connectBriefly({ ...user, origin, purpose: 'with a page’s Origin' })];
  if (nobody)
    answers.push(
      await audit.connectBriefly({ ...nobody, origin, purpose: 'with a page’s Origin and no credential' }),
    );
  return answers.filter(({ outcome }, index) => index === 0 || outcome !== 'unclear');
}

const unreadable = (answer: Answer): string =>
  `The response ${answerText(answer)} has no Access-Control-Allow-Origin for the page, which cannot read it.`;

function hiddenHeader(answer: Answer): string | undefined {
  const exposed = (answer.exchange.response?.headers ?? [])
    .filter(([name]) => /^access-control-expose-headers$/i.test(name))
    .flatMap(([, value]) => value.toLowerCase().split(/\s*,\s*/));
  const hidden = ['Mcp-Session-Id', 'WWW-Authenticate'].find(
    (name) =>
      responseHeader(answer, name) !== undefined &&
      !exposed.includes(name.toLowerCase()) &&
      !exposed.includes('*'),
  );
  return hidden && `Access-Control-Expose-Headers lacks ${hidden}.`;
}
