import type { Side } from '../capture/records';

/** Something that a peer does wrong. Its id is part of the public contract. */
export interface Rule {
  id: string;
  /** A broken MUST is an error. */
  level: 'error' | 'warning' | 'note';
  side: Side;
  fix: string;
  /** It judges a request by values that may be masked. Its findings are put on record, and not derived again. */
  readsSecrets?: boolean;
}

export interface Finding {
  rule: Rule;
  message: string;
  row: number;
  /** Where in the row's payload, such as `result.tools[0].title`. */
  path: string | undefined;
}

export type Report = (rule: Rule, message: string, row: number, path?: string) => void;

export interface FindingTally {
  rule: string;
  level: Rule['level'];
  /** Of the first. */
  message: string;
  count: number;
}

/** Further repeats are only counted, so that a fault in a flood costs no more than one in a trickle. */
const KEPT_PER_RULE = 1000;

export class Findings {
  readonly #tallies = new Map<string, FindingTally>();
  readonly #byRow = new Map<number, Finding[]>();

  readonly report: Report = (rule, message, row, path) => {
    const tally = this.#tallies.get(rule.id) ?? { rule: rule.id, level: rule.level, message, count: 0 };
    this.#tallies.set(rule.id, tally);
    if (++tally.count > KEPT_PER_RULE) return;
    this.#byRow.set(row, [...this.onRow(row), { rule, message, row, path }]);
  };

  get tallies(): FindingTally[] {
    return [...this.#tallies.values()];
  }

  onRow(row: number): Finding[] {
    return this.#byRow.get(row) ?? [];
  }
}
