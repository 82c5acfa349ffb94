/** An A2A rule may hold in 1.0 and in 0.3, and links to each version's own specification. */
import type { CheckContext } from '../../model/checks/check';
import type { Place, ReportDetails, Rule } from '../../model/checks/rule';
import type { Exchange } from '../../model/exchanges/exchange';
import type { Version } from '../methods';

export interface A2aRule extends Rule {
  number: number;
  /** Present if it holds in 0.3 too. */
  legacySpec: string | undefined;
}

/** Links go to 1.0.1, since 1.0.0 lacks some of the sections, such as that on custom bindings. */
export const specLink = (anchor: string, version: Version = '1.0'): string =>
  `https://a2a-protocol.org/${version === '1.0' ? 'v1.0.1' : 'v0.3.0'}/specification/#${anchor}`;

/** The anchors of a rule's sections in 1.0 and, if it holds there too, in 0.3. */
export const sections = (
  current: string,
  legacy?: string,
): Pick<A2aRule, 'scope' | 'spec' | 'legacySpec'> => ({
  scope: legacy ? '1.0, 0.3' : '1.0',
  spec: specLink(current),
  legacySpec: legacy && specLink(legacy, '0.3'),
});

/** Reports on traffic of one version, with that version's links. It skips a rule that does not hold there. */
export interface VersionReporter {
  report: (rule: A2aRule, text: string, place: Place, details?: ReportDetails) => void;
  canCheck: (rule: A2aRule, exchange: Exchange, needs?: ReportDetails['needs']) => boolean;
  cannotSee: (rule: A2aRule, reason: string) => void;
}

export function reporterFor(
  { report, canCheck, cannotSee }: CheckContext,
  version: Version,
): VersionReporter {
  if (version === '1.0') return { report, canCheck, cannotSee };
  return {
    report(rule, text, place, details) {
      if (rule.legacySpec) report(rule, text, place, { ...details, spec: details?.spec ?? rule.legacySpec });
    },
    // A check acts on the answer even where its rule does not hold, but the rule is then not listed as "not observable".
    canCheck: (rule, exchange, needs = []) =>
      rule.legacySpec
        ? canCheck(rule, exchange, needs)
        : needs.every((need) => !need || need.isMet(exchange)),
    cannotSee(rule, reason) {
      if (rule.legacySpec) cannotSee(rule, reason);
    },
  };
}
