import { isMasked, NUMBER_STAND_IN } from '../../capture/masking/stand-ins';
import type { FindingFacts, FindingRecord } from '../../capture/records';
import type { Steps } from '../../diff/work';
import { pathText, type Path } from '../../json/path';
import { isSuccess, type Exchange, type Message } from '../exchanges/exchange';
import type { Blame } from '../interventions/blame';
import type { Backlog, Job } from './backlog';
import { FAILED_CHECK, faultText, type Trail } from './check';
import { REQUESTS } from './evidence';
import type { Findings } from './findings';
import type { CanCheck, Place, Report, ReportDetails, Rule } from './rule';

type BlameOf = (rule: Rule, place: Place, path?: Path) => Blame;

const STEPPED_IN = 'Wirelens held or changed a message that this rests on.';

export function factsOf(
  rule: Rule,
  message: string,
  { from }: Pick<Place, 'from'>,
  details: ReportDetails = {},
): FindingFacts {
  const caveat = details.caveat ?? rule.caveat;
  return {
    rule: rule.id,
    level: details.level ?? rule.level,
    side: details.side ?? (rule.side === 'sender' ? from : rule.side),
    message: caveat ? `${message} ${caveat}` : message,
    fix: rule.fix,
    spec: details.spec ?? rule.spec,
    ...(details.at && { path: pathText(details.at.path) }),
    ...(details.header !== undefined && { header: details.header }),
  };
}

/** An answer on a shared stream belongs to the request that asked for it. */
const askedBy = (place: Place): Exchange => (place as Partial<Message>).call?.exchange ?? place.exchange;

function wasAccepted(exchange: Exchange): boolean {
  const { call, document, isCarrier, request } = exchange;
  if (call) return call.hasResult === true;
  return isCarrier || (isSuccess(exchange) && (request.method === 'POST' || document !== undefined));
}

function restsOnMasked({ at, compared = [] }: ReportDetails = {}): boolean {
  const isMaskedNumber = at?.number === 0 && at.text === NUMBER_STAND_IN;
  return isMaskedNumber || [at?.string, ...compared].some((value) => isMasked(value));
}

/** Decides what becomes of each report of a check: a finding, "not observable", or nothing. */
export class Reporter {
  /** Findings of rules that read secrets, which the recorder is to write into the capture. */
  readonly unrecorded: FindingRecord[] = [];
  /** How many reports there have been, whatever became of them. A check that waits counts as one. */
  count = 0;
  readonly #findings: Findings;
  readonly #backlog: Backlog;
  readonly #blameOf: BlameOf;

  constructor(findings: Findings, backlog: Backlog, blameOf: BlameOf) {
    this.#backlog = backlog;
    this.#blameOf = blameOf;
    this.#findings = findings;
  }

  cannotSee(rule: Pick<Rule, 'id'>, connection: string, reason: string): void {
    this.#backlog.add(() => this.#findings.cannotSee(rule, connection, reason));
  }

  readonly trail: Trail = (place, text, check) => {
    this.#backlog.add(() => this.#guarded(check, place), text.length);
    if (this.#backlog.isBehind) this.count++;
    // Whether a probe's findings count may change with its next message.
    if (askedBy(place).isDetection) this.#backlog.catchUp();
  };

  *#guarded(check: Job, { exchange }: Place): Steps {
    try {
      yield* check() ?? [];
    } catch (error) {
      this.cannotSee(FAILED_CHECK, exchange.request.connection, faultText(error));
    }
  }

  readonly canCheck: CanCheck = (rule, exchange, needs = []) => {
    const unmet = [...(rule.needs ?? []), ...needs].find((need) => need && !need.isMet(exchange));
    if (unmet) this.cannotSee(rule, exchange.request.connection, unmet.reason);
    return !unmet;
  };

  readonly report: Report = (rule, message, place, details) => {
    const { row, exchange } = place;
    this.count++;
    if (!this.canCheck(rule, exchange, details?.needs)) return;
    const { connection } = exchange.request;
    const facts = factsOf(rule, message, place, details);
    const asked = askedBy(place);
    // A detection probe may be of the wrong protocol or revision, so it counts only if the server accepted it.
    if (asked.isDetection && !asked.isCarrier && (facts.side === 'client' || !wasAccepted(asked))) return;
    if (facts.side === 'client' && !REQUESTS.isMet(exchange)) return;
    const blame = this.#blameOf(rule, place, details?.at?.path);
    if (blame === 'tap') return;

    if (blame === 'unclear') this.cannotSee(rule, connection, STEPPED_IN);
    else if (restsOnMasked(details)) this.cannotSee(rule, connection, 'The value in question is masked.');
    else if (rule.readsSecrets)
      this.unrecorded.push({ type: 'finding', exchange: exchange.request.exchange, ...facts });
    else this.#backlog.add(() => this.#findings.add({ ...facts, row, connection }));
  };
}
