import { FilterError } from '../terms';
import { parsePattern, type Edge, type Node } from './syntax';

/** What lies on one side of a place in the text. */
type Side = 'nothing' | 'word' | 'break' | 'other';

/** All the steps that the text so far can have led to. Its moves are worked out as they are first needed. */
interface State {
  steps: Step[];
  behind: Side;
  ascii: (State | undefined)[];
  others: Map<number, State>;
  matchesAtEnd?: boolean;
}

const MAX_SOURCE = 1000;
const MAX_KEPT_MOVES = 10_000;
/** Between two pauses: a millisecond or so. */
const STRIDE = 1 << 17;
const COST_OF_NEW_MOVE = 1 << 13;

const stateOf = (steps: Step[], behind: Side): State => ({ steps, behind, ascii: [], others: new Map() });
const MATCHED = stateOf([], 'nothing');

const sideOf = (character: string): Side =>
  /\w/.test(character) ? 'word' : /./.test(character) ? 'other' : 'break';

/**
 * A regular expression that reads each character once, and can pause: https://swtch.com/~rsc/regexp/regexp3.html
 * JavaScript's RegExp backtracks, and could not be stopped in the worker that holds the connections.
 */
export class Pattern {
  readonly #first: Step;
  readonly #isMultiline: boolean;
  readonly #states = new Map<string, State>();
  #start = stateOf([], 'nothing');
  #moves = 0;

  /** Throws a FilterError. `offset` is where the source stands in the filter. */
  constructor(source: string, flags: string, offset = 0) {
    const first = source.length <= MAX_SOURCE && stepsOf(parsePattern(source, flags, offset));
    if (!first) {
      const message = 'This expression is too large. Shorten it, or use * for a long count.';
      throw new FilterError(message, offset, offset + source.length);
    }
    this.#first = first;
    this.#isMultiline = flags.includes('m');
  }

  /** Whether it matches anywhere in the text. Yields wherever the caller may take a break. */
  *search(text: string): Generator<void, boolean> {
    const cursor = { state: this.#start, at: 0 };
    for (this.#stride(text, cursor); cursor.state !== MATCHED; this.#stride(text, cursor)) {
      if (cursor.at === text.length)
        return (cursor.state.matchesAtEnd ??= this.#reach(cursor.state, 'nothing').has(ACCEPT));
      yield;
    }
    return true;
  }

  #stride(text: string, cursor: { state: State; at: number }): void {
    let { state, at } = cursor;
    for (let end = at + STRIDE; at < end && at < text.length && state !== MATCHED; at++) {
      const code = text.charCodeAt(at);
      const known = code < 128 ? state.ascii[code] : state.others.get(code);
      if (!known) end -= COST_OF_NEW_MOVE;
      state = known ?? this.#move(state, code);
    }
    cursor.state = state;
    cursor.at = at;
  }

  #move(from: State, code: number): State {
    if (++this.#moves > MAX_KEPT_MOVES) {
      this.#moves = 0;
      this.#states.clear();
      this.#start = stateOf([], 'nothing');
    }
    const character = String.fromCharCode(code);
    const side = sideOf(character);
    const reached = this.#reach(from, side);
    let to = MATCHED;
    if (!reached.has(ACCEPT)) {
      const taken = [...reached].filter(({ test }) => test?.test(character));
      const steps = [...new Set(taken.map(({ next }) => next[0]!))].sort((a, b) => a.id - b.id);
      const key = `${side} ${steps.map(({ id }) => id).join()}`;
      to = this.#states.get(key) ?? stateOf(steps, side);
      this.#states.set(key, to);
    }
    if (code < 128) from.ascii[code] = to;
    else from.others.set(code, to);
    return to;
  }

  /** The steps that are open without reading a character. A match may begin anywhere. */
  #reach({ steps, behind }: State, ahead: Side): Set<Step> {
    const reached = new Set([this.#first, ...steps]);
    for (const { test, edge, next } of reached) {
      if (test || (edge && !this.#isAt(edge, behind, ahead))) continue;
      for (const step of next) reached.add(step);
    }
    return reached;
  }

  #isAt(edge: Edge, behind: Side, ahead: Side): boolean {
    if (edge === '\\b' || edge === '\\B')
      return ((behind === 'word') !== (ahead === 'word')) === (edge === '\\b');
    const side = edge === '^' ? behind : ahead;
    return side === 'nothing' || (side === 'break' && this.#isMultiline);
  }
}

/** A state of Thompson's automaton. One with neither `test` nor `edge` only branches. */
interface Step {
  id: number;
  test?: RegExp;
  edge?: Edge;
  next: Step[];
}

const ACCEPT: Step = { id: 0, next: [] };

/** What one character costs at worst grows with this. */
const MAX_NODES = 3000;

/** The first step, or nothing if counted repeats make too many. */
function stepsOf(root: Node): Step | undefined {
  let nodes = 0;
  let steps = 0;
  const create = (step: Omit<Step, 'id'>): Step => ({ id: ++steps, ...step });

  function before(next: Step, node: Node): Step {
    if (++nodes > MAX_NODES) return next;
    switch (node.type) {
      case 'character':
        return create({ test: node.test, next: [next] });
      case 'edge':
        return create({ edge: node.edge, next: [next] });
      case 'sequence':
        return node.nodes.reduceRight(before, next);
      case 'choice':
        return create({ next: node.nodes.map((option) => before(next, option)) });
      case 'repeat': {
        let first = next;
        if (node.max === Infinity) {
          first = create({ next: [next] });
          first.next.push(before(first, node.node));
        } else {
          for (let count = node.min; count < node.max && nodes <= MAX_NODES; count++)
            first = create({ next: [before(first, node.node), next] });
        }
        for (let count = 0; count < node.min && nodes <= MAX_NODES; count++) first = before(first, node.node);
        return first;
      }
    }
  }

  const first = before(ACCEPT, root);
  return nodes > MAX_NODES ? undefined : first;
}
