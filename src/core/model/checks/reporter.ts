import { isMasked, NUMBER_STAND_IN } from '../../capture/masking/stand-ins';
import type { FindingFacts, FindingRecord } from '../../capture/records';
import { pathText } from '../../json/path';
import { isSuccess, type Exchange, type Message } from '../exchanges/exchange';
import type { Findings } from './findings';
import type { ReportDetails, Place, Report, Rule } from './rule';

export function factsOf(
  rule: Rule,
  message: string,
  { from }: Pick<Place, 'from'>,
  more: ReportDetails = {},
): FindingFacts {
  return {
    rule: rule.id,
    level: more.level ?? rule.level,
    side: more.side ?? (rule.side === 'sender' ? from : rule.side),
    message,
    fix: rule.fix,
    spec: more.spec ?? rule.spec,
    ...(more.at && { path: pathText(more.at.path) }),
    ...(more.header !== undefined && { header: more.header }),
  };
}

function wasAccepted(exchange: Exchange): boolean {
  const { call, document, isCarrier, request } = exchange;
  if (call) return call.hasResult === true;
  return isCarrier || (isSuccess(exchange) && (request.method === 'POST' || document !== undefined));
}

function restsOnMasked({ at, compared = [] }: ReportDetails = {}): boolean {
  const isMaskedNumber = at?.number === 0 && at.text === NUMBER_STAND_IN;
  return isMaskedNumber || [at?.string, ...compared].some((value) => isMasked(value));
}

/** Decides which of the checks' reports stand. */
export class Reporter {
  /** Findings of rules that read secrets, which count once someone has put them on record. */
  readonly unrecorded: FindingRecord[] = [];
  readonly #findings: Findings;

  constructor(findings: Findings) {
    this.#findings = findings;
  }

  readonly report: Report = (rule, message, place, particulars) => {
    const { row, exchange } = place;
    const { connection } = exchange.request;
    const facts = factsOf(rule, message, place, particulars);
    // An answer on a shared stream belongs to the request that asked for it.
    const asked = (place as Partial<Message>).call?.exchange ?? exchange;
    // Detection asks in ways that may be wrong for this server, so only what the server accepted counts.
    if (asked.isDetection && !asked.isCarrier && (facts.side === 'client' || !wasAccepted(asked))) return;
    if (facts.side === 'client' && exchange.vantage.blindSpots.includes('requests')) return;

    if (restsOnMasked(particulars))
      this.#findings.cannotSee(rule, connection, 'The value in question is masked.');
    else if (rule.readsSecrets)
      this.unrecorded.push({ type: 'finding', exchange: exchange.request.exchange, ...facts });
    else this.#findings.add({ ...facts, row, connection });
  };
}
