import type { FindingFacts } from '../capture/records';
import type { Rule } from './rule';

export interface Finding extends FindingFacts {
  row: number;
  connection: string;
}

/** The first finding of a kind, and how often it came. */
export interface FindingTally extends Finding {
  count: number;
}

/** A rule that could not be checked, because the source could not see what it is about. */
export interface Unobserved {
  rule: string;
  connection: string;
  reason: string;
}

const LEVELS = ['error', 'warning', 'note'];

export const byGravity = (a: Pick<Finding, 'level'>, b: Pick<Finding, 'level'>): number =>
  LEVELS.indexOf(a.level) - LEVELS.indexOf(b.level);

/** Further repeats are only counted, so that a fault in a flood costs no more than one in a trickle. */
const KEPT_PER_KIND = 1000;
const NONE: Finding[] = [];

const kindOf = ({ connection, rule, side, level }: Finding): string =>
  `${connection} ${rule} ${side} ${level}`;

export class Findings {
  readonly #kinds = new Map<string, { tally: FindingTally; kept: Finding[] }>();
  readonly #byRow = new Map<number, Finding[]>();
  readonly #unobserved = new Map<string, Unobserved>();

  add(finding: Finding): void {
    const kind = this.#kinds.get(kindOf(finding)) ?? { tally: { ...finding, count: 0 }, kept: [] };
    this.#kinds.set(kindOf(finding), kind);
    if (++kind.tally.count > KEPT_PER_KIND) return;
    kind.kept.push(finding);
    this.#byRow.set(finding.row, [...this.onRow(finding.row), finding]);
  }

  cannotSee({ id: rule }: Pick<Rule, 'id'>, connection: string, reason: string): void {
    this.#unobserved.set(`${connection} ${rule}`, { rule, connection, reason });
  }

  /** One for each connection, rule, side and level. */
  get tallies(): FindingTally[] {
    return Array.from(this.#kinds.values(), ({ tally }) => ({ ...tally }));
  }

  get unobserved(): Unobserved[] {
    return [...this.#unobserved.values()];
  }

  repeatsOf(finding: Finding): Finding[] {
    return this.#kinds.get(kindOf(finding))?.kept ?? NONE;
  }

  onRow(row: number): Finding[] {
    return this.#byRow.get(row) ?? NONE;
  }
}
