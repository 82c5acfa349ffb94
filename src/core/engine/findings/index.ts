import type { Finding, FindingTally, Unobserved } from '../../model/checks/findings';
import type { EngineContext } from '../context';

export interface FindingApi {
  findings(): FindingTally[];
  /** The first of them, for a fault that came very often. */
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
