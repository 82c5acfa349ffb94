import type { Edge, Node } from './syntax';

/** A state of Thompson's automaton. One with neither `test` nor `edge` only branches. */
export interface Step {
  id: number;
  test?: RegExp;
  edge?: Edge;
  next: Step[];
}

export const ACCEPT: Step = { id: 0, next: [] };

/** What one character costs at worst grows with this. */
const MAX_NODES = 3000;

/** The first step, or nothing if counted repeats make too many. */
export function stepsOf(root: Node): Step | undefined {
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
