import type { Conclusion, FindingRecord, Header } from '../capture/records';
import { factsOf } from '../model/checks/reporter';
import { asHttp, asSocket, isLoopback, parseAddress } from '../net/address';
import { onSameHost } from '../net/client/advertised-address';
import { LiveConnection } from '../net/client/live-connection';
import { credentialHeaders, withKeyParameters } from '../net/credentials';
import { checkHeaders } from '../net/header-rules';
import { isListening, Probes } from '../net/transport/probes';
import { UsageError } from '../net/usage-error';
import { accessIn } from './access';
import { callersFor } from './callers';
import { answerText, AuditStopped, isOutage, Prober, type Probe } from './prober';
import { BINDING, SIGN_IN } from './steps/authentication';
import { CORS, ORIGIN } from './steps/browsers';
import { REPLICAS, ROUTING, STATELESS } from './steps/routing';
import { SESSION_IDS } from './steps/session-ids';
import type { Audit, AuditTarget, Connected, StateHandle, Setup, Step } from './target';

export interface AuditOptions {
  /** Another user's credential. */
  secondHeaders?: Header[] | undefined;
  replicas?: string[] | undefined;
  /** An A2A task of the user's. By default their latest. */
  task?: string | undefined;
}

/** A later step may use what an earlier one concluded. */
const STEPS = [STATELESS, REPLICAS, ROUTING, SIGN_IN, BINDING, SESSION_IDS, ORIGIN, CORS];

/** A bare origin, or a card's address, stands for the same endpoint on that host. */
function replicaUrl(typed: string, endpoint: URL): string {
  const given = parseAddress(typed);
  if (given.protocol === 'stdio:')
    throw new UsageError('A replica must be given as a URL, such as localhost:3001.');
  const isWhole = given.pathname !== '/' && !given.pathname.includes('/.well-known/');
  return isWhole
    ? (endpoint.protocol.startsWith('ws') ? asSocket : asHttp)(given).href
    : onSameHost(endpoint, given).href;
}

/** Given as its own replica, a server would seem to share its sessions with another. */
const isSamePlace = (a: URL, b: URL): boolean =>
  a.pathname === b.pathname && (a.host === b.host || (isLoopback(a) && isLoopback(b) && a.port === b.port));

/** One audit of a live connection's server. Nothing is sent until `run`. */
export class Auditor {
  readonly #live: LiveConnection;
  readonly #setup: Setup;
  readonly #steps: Step[];
  readonly #secondHeaders: Header[];

  constructor(
    live: LiveConnection,
    target: AuditTarget,
    { secondHeaders = [], replicas = [] }: AuditOptions,
  ) {
    checkHeaders(secondHeaders);
    const urls = replicas.map((typed) => replicaUrl(typed, new URL(target.url)));
    this.#live = live;
    this.#secondHeaders = secondHeaders;
    this.#steps = [...STEPS, ...target.extraSteps];
    this.#setup = {
      target,
      // An origin that the user has not trusted gets no credential.
      callers: live.trusts(target.url)
        ? callersFor(withKeyParameters(live, target.url), credentialHeaders(live), secondHeaders)
        : callersFor(target.url, [], []),
      replicas: [...new Set(urls)].filter((url) => !isSamePlace(new URL(url), new URL(target.url))),
      isInBrowser: live.router.preferredRoute === 'direct' && live.pageOrigin !== undefined,
    };
  }

  /** Every probe that may be sent, in order. */
  get plan(): string[] {
    const { firstRequest, keepsState, noun } = this.#setup.target;
    const cleanup =
      keepsState && noun === 'session'
        ? [
            'For each session that the audit opens: notifications/initialized, and afterwards a request to end it',
          ]
        : [];
    return [
      `${firstRequest}, with your credentials`,
      ...this.#steps.flatMap((step) => step.plan(this.#setup)),
      ...cleanup,
    ];
  }

  /**
   * Records its conclusions and findings, unless it is stopped. What it opened is closed either way.
   * If the probes did not get through to the server, it resolves to a sentence that says so.
   */
  async run(stop: AbortSignal): Promise<string | undefined> {
    const { recorder, connection } = this.#live;
    const prober = new Prober(this.#openConnection(), () => stop.aborted || this.#live.isClosed);
    const { target, callers } = this.#setup;
    const opened: StateHandle[] = [];
    try {
      const findings: FindingRecord[] = [];
      const own = await target.connect(prober, { ...callers.user, purpose: 'with your credentials' });
      if (own.handle) opened.push(own.handle);
      const conclusions = await this.#probe(prober, own, findings);
      for (const finding of findings) recorder.record(finding);
      recorder.record({ type: 'audit', connection: connection.id, conclusions });
      if (isOutage(own)) return `The audit’s first probe got ${answerText(own)}.`;
      // A server may hang up on the last probe on purpose.
      const isGone =
        isOutage(prober.lastAnswer!) && !(await isListening(target.url, new Probes(prober.live)));
      return isGone ? 'The server went away during the audit.' : undefined;
    } catch (error) {
      if (!(error instanceof AuditStopped)) throw error;
      prober.live.note('audit stopped', 'The audit was stopped, so it has no results.');
      return undefined;
    } finally {
      await Promise.allSettled(opened.map(async (handle) => handle.release?.()));
      prober.live.closeTransfers('the audit is over');
      prober.live.setStatus({ phase: 'closed' });
      prober.live.close();
    }
  }

  #openConnection(): LiveConnection {
    const { recorder, address, pins, trustedOrigins, connection, router } = this.#live;
    const route = router.preferredRoute;
    const live = new LiveConnection(recorder, address, {
      // Each probe picks its own credentials. They are all recorded here so that masking knows them.
      headers: [...credentialHeaders(this.#live), ...this.#secondHeaders],
      pins: { route, acceptsUnterminated: pins.acceptsUnterminated },
      route,
      audits: connection.id,
    });
    for (const url of [...trustedOrigins, ...this.#setup.replicas]) live.trust(url);
    live.setStatus({ phase: 'connected', identity: this.#setup.target.identity });
    return live;
  }

  async #probe(prober: Prober, own: Connected, findings: FindingRecord[]): Promise<Conclusion[]> {
    const { target } = this.#setup;
    const conclusions: Conclusion[] = [];
    async function connectBriefly(probe: Probe): Promise<Connected> {
      const connected = await target.connect(prober, probe);
      await connected.handle?.release?.();
      return connected;
    }
    const audit: Audit = {
      ...this.#setup,
      prober,
      connectBriefly,
      own,
      access: accessIn(this.#live.recorder.model)(this.#live.connection),
      concluded: (topic) => conclusions.find((conclusion) => conclusion.topic === topic),
      report(rule, message, { request }, details) {
        const spec = details?.spec ?? target.linkFor?.(rule.spec);
        const facts = factsOf(rule, message, { from: 'server' }, { ...details, spec });
        findings.push({ type: 'finding', exchange: request.exchange, ...facts });
      },
    };
    for (const step of this.#steps) {
      const verdict = await step.run(audit);
      if (verdict) conclusions.push({ ...verdict, topic: step.topic });
    }
    return conclusions;
  }
}
