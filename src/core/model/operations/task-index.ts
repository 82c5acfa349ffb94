import { countBefore } from '../../capture/count-before';

interface OfTask {
  taskId: string | undefined;
  firstRow: number | undefined;
}

/** Finds operations by their task's id. Searching them all for each poll would take time by the square of their number. */
export class TaskIndex<Operation extends OfTask> {
  /** In the order of their first rows. One stays listed when it starts again, as another task. */
  readonly #byId = new Map<string | undefined, Operation[]>();

  add(operation: Operation): void {
    const sharing = this.#byId.get(operation.taskId);
    if (!sharing) return void this.#byId.set(operation.taskId, [operation]);
    const place = countBefore(sharing, ({ firstRow = 0 }) => firstRow > (operation.firstRow ?? 0));
    if (sharing[place - 1] !== operation) sharing.splice(place, 0, operation);
  }

  /** The latest operation that is about this task, among those that are wanted. */
  latest(taskId: string | undefined, isWanted: (operation: Operation) => boolean): Operation | undefined {
    return this.#byId
      .get(taskId)
      ?.findLast((operation) => operation.taskId === taskId && isWanted(operation));
  }
}
