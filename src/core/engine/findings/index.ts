import type { Finding, FindingTally, Unobserved } from '../../model/checks/findings';
import type { EngineContext } from '../context';

export interface FindingApi {
  findings(): FindingTally[];
  /** The occurrences of a finding. If there are very many, only the first are kept. */
  repeatsOf(finding: Finding): Finding[];
  unobserved(): Unobserved[];
}

export function findingApi({ model: { findings } }: EngineContext): FindingApi {
  return {
    findings: () => findings.tallies,
    repeatsOf: (finding) => findings.repeatsOf(finding),
    unobserved: () => findings.unobserved,
  };
}
