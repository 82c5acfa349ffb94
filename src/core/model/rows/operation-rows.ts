import type { Operation } from '../operations/operation';

interface Place {
  lastRow: number;
  /** The row that brought about the latest of so many steps of its trail. */
  stateRow: number;
  steps: number;
}

/** Ties each operation's trail to its rows. */
export class OperationRows {
  readonly #places = new Map<Operation, Place>();

  /** A frame is read, and so may change the state, just before it gets its row. Any other row comes first. */
  add(operation: Operation, row: number, at: number, isFrame: boolean): void {
    const { trail } = operation;
    const place = this.#places.get(operation);
    if (!place) {
      operation.firstRow = row;
      // A call is timed from its first request, so that its card, its lane and its rows agree.
      trail[0]!.at = Math.min(at, trail[1]?.at ?? at);
      this.#places.set(operation, { lastRow: row, stateRow: row, steps: trail.length });
      return;
    }
    if (place.steps < trail.length) {
      place.stateRow = isFrame && trail.at(-1)!.at === at ? row : place.lastRow;
      place.steps = trail.length;
    }
    place.lastRow = row;
  }

  /** The row that brought about its present state, or else its last before that. */
  stateRowOf(operation: Operation): number | undefined {
    const place = this.#places.get(operation);
    return place && (place.steps < operation.trail.length ? place.lastRow : place.stateRow);
  }
}
