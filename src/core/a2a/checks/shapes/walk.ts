/** A shape is a plain function, and not a zod schema: it sees every event of a flood, and each fault names its own rule. */
import type { Path } from '../../../json/path';
import type { Level } from '../../../model/checks/rule';
import { MAX_FAULTS } from '../../../model/checks/shape-faults';
import type { Encoding } from '../../bindings/binding';
import type { A2aRule } from '../rule';

export interface Fault {
  rule: A2aRule;
  path: Path;
  /** The rest of a sentence about what lies at the path. */
  problem: string;
  level: Level | undefined;
}

export type Shape = (value: unknown, walk: Walk) => void;

/** A pass over one payload. It goes only where a shape leads, so no nesting is too deep for it. */
export class Walk {
  readonly faults: Fault[] = [];
  readonly path: Path = [];

  constructor(
    readonly encoding: Encoding,
    /** The rule that a fault breaks: that of the nearest enclosing object which has one. */
    public rule: A2aRule,
  ) {}

  get isFull(): boolean {
    return this.faults.length >= MAX_FAULTS;
  }

  enter(step: string | number, shape: Shape, value: unknown): void {
    this.path.push(step);
    shape(value, this);
    this.path.pop();
  }

  fault(problem: string, { rule = this.rule, under = [], level }: Details = {}): void {
    if (!this.isFull) this.faults.push({ rule, path: [...this.path, ...under], problem, level });
  }

  /** For a mistake that a serializer makes everywhere, such as snake_case. It counts once in a payload. */
  faultOnce(problem: string, details: Details & { rule: A2aRule }): void {
    if (!this.faults.some(({ rule }) => rule === details.rule)) this.fault(problem, details);
  }
}

interface Details {
  rule?: A2aRule | undefined;
  under?: Path;
  level?: Level | undefined;
}
