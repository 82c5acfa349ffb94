import type { FindingFacts } from '../../capture/records';
import { RowSet } from '../rows/row-numbers';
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

export const bySeverity = (a: Pick<Finding, 'level'>, b: Pick<Finding, 'level'>): number =>
  LEVELS.indexOf(a.level) - LEVELS.indexOf(b.level);

/** Further repeats are only counted, so that a fault in a flood costs no more than one in a trickle. */
const KEPT_PER_KIND = 1000;
const NONE: Finding[] = [];

const kindOf = ({ connection, rule, side, level }: Finding): string =>
  `${connection} ${rule} ${side} ${level}`;

/** A repeat past the limit has no message or path of its own, so it refers to the first finding of its kind. */
const repeatOn = (
  row: number,
  { count: _count, path: _path, header: _header, ...first }: FindingTally,
): Finding => ({
  ...first,
  row,
  message: `This row breaks the same rule as row ${first.row + 1}, where: ${first.message}`,
});

/** The findings of one connection, rule, side and level. */
export interface Kind {
  tally: FindingTally;
  kept: Finding[];
  /** The rows of the repeats that were not kept. */
  further?: RowSet;
}

/** Every finding of a capture, by kind and by row, and the rules that were not observable. */
export class Findings {
  readonly #kinds = new Map<string, Kind>();
  readonly #overflowing: Kind[] = [];
  /** The findings of each connection's latest audit, which the next one replaces. */
  readonly #audited = new Set<Finding>();
  readonly #byRow = new Map<number, Finding[]>();
  readonly #unobserved = new Map<string, Unobserved>();

  add(finding: Finding): void {
    const key = kindOf(finding);
    let kind = this.#kinds.get(key);
    if (!kind) this.#kinds.set(key, (kind = { tally: { ...finding, count: 0 }, kept: [] }));
    if (++kind.tally.count > KEPT_PER_KIND) {
      if (!kind.further) this.#overflowing.push(kind);
      return (kind.further ??= new RowSet()).add(finding.row);
    }
    kind.kept.push(finding);
    this.#byRow.set(finding.row, [...(this.#byRow.get(finding.row) ?? NONE), finding]);
  }

  /** The kinds of a row's findings that were only counted. */
  countedOn(row: number): Kind[] {
    return this.#overflowing.filter((kind) => kind.further!.has(row));
  }

  /** Counts one more finding of each of those kinds. */
  countAgain(kinds: Kind[], row: number): void {
    for (const kind of kinds) {
      kind.tally.count++;
      kind.further!.add(row);
    }
  }

  /** An audit has ended, and what it found replaces what earlier audits of these connections did. */
  concludeAudit(connections: string[]): void {
    for (const [key, kind] of this.#kinds) {
      const { rule, connection } = kind.tally;
      if (!rule.startsWith('audit-') || !connections.includes(connection)) continue;
      const outdated = kind.kept.filter((finding) => this.#audited.delete(finding));
      const isCurrent = (finding: Finding): boolean => !outdated.includes(finding);
      for (const { row } of outdated) this.#byRow.set(row, this.#byRow.get(row)!.filter(isCurrent));
      kind.kept = kind.kept.filter(isCurrent);
      for (const finding of kind.kept) this.#audited.add(finding);
      if (kind.kept[0]) kind.tally = { ...kind.kept[0], count: kind.kept.length };
      else this.#kinds.delete(key);
    }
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
    const kept = this.#byRow.get(row) ?? NONE;
    const further = this.countedOn(row);
    return further.length === 0 ? kept : [...kept, ...further.map(({ tally }) => repeatOn(row, tally))];
  }

  /** Every row that has a finding of a wanted rule. */
  rowsOf(isWanted: (rule: string) => boolean = () => true): RowSet {
    const rows = new RowSet();
    for (const { tally, kept, further } of this.#kinds.values()) {
      if (!isWanted(tally.rule)) continue;
      for (const { row } of kept) rows.add(row);
      if (further) rows.addAll(further);
    }
    return rows;
  }
}
