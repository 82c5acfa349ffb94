import type { CheckContext } from '../../model/checks/check';
import type { ReportDetails, Place, Rule } from '../../model/checks/rule';
import type { Version } from '../methods';

export interface A2aRule extends Rule {
  /** Present if it holds in 0.3 too. */
  legacySpec: string | undefined;
}

interface Definition extends Omit<Rule, 'scope' | 'spec'> {
  number: number;
  /** The anchors of its passages in 1.0 and, if it holds there, in 0.3. */
  sections: [current: string, legacy?: string];
}

/** 1.0.0 lacks some of the sections, such as that on custom bindings. */
export const specLink = (anchor: string, version: Version = '1.0'): string =>
  `https://a2a-protocol.org/${version === '1.0' ? 'v1.0.1' : 'v0.3.0'}/specification/#${anchor}`;

export const defineRule = ({ sections: [current, legacy], ...rule }: Definition): A2aRule => ({
  ...rule,
  scope: legacy ? '1.0, 0.3' : '1.0',
  spec: specLink(current),
  legacySpec: legacy && specLink(legacy, '0.3'),
});

/** Reports on traffic of one version: with that version's links, and not at all for a rule that it lacks. */
export interface Reporter {
  report(rule: A2aRule, text: string, place: Place, particulars?: ReportDetails): void;
  cannotSee(rule: A2aRule, reason: string): void;
}

export function reporterFor(context: CheckContext, version: Version): Reporter {
  if (version === '1.0')
    return { report: context.report, cannotSee: (...args) => context.cannotSee(...args) };
  return {
    report(rule, text, place, particulars) {
      if (rule.legacySpec) context.report(rule, text, place, { spec: rule.legacySpec, ...particulars });
    },
    cannotSee(rule, reason) {
      if (rule.legacySpec) context.cannotSee(rule, reason);
    },
  };
}
