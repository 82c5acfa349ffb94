/** Shapes are plain functions, since they see every event of a flood, and each fault must name a rule of its own. */
import type { Path } from '../../../json/path';
import type { Level } from '../../../model/checks/rule';
import { MAX_FAULTS } from '../../../model/checks/shape-faults';
import type { A2aRule } from '../rule';

/** 1.0 has one JSON form, and 0.3 has two. */
export type Form = '1.0' | '0.3' | '0.3 REST';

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
    readonly form: Form,
    /** That of the nearest object which has one. */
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

  /** For a serializer's habit, which is one fault however often a payload shows it. */
  habit(problem: string, details: Details & { rule: A2aRule }): void {
    if (!this.faults.some(({ rule }) => rule === details.rule)) this.fault(problem, details);
  }
}

interface Details {
  rule?: A2aRule;
  under?: Path;
  level?: Level | undefined;
}
